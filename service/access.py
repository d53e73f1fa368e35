"""Who may use the service.

Without a token it listens on loopback only, where the threat is a website open in the user's own
browser: the Origin check stops its requests, and the Host check stops DNS rebinding. With a token
any host name may lead here, since a rebound page does not know the token.
"""

import ipaddress
import re
import secrets

from fastapi import Response
from starlette.datastructures import Headers

from .errors import problem

_HOST = re.compile(r"(?:\[(?P<ipv6>[^\]]+)\]|(?P<name>[^:]+))(?::\d*)?")


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def refusal(headers: Headers, *, token: str | None, public: bool) -> Response | None:
    """Why a request may not go on, if it may not. A `public` path holds nobody's data."""
    host = headers.get("host", "")
    if token is None and not _names_loopback(host):
        return problem(
            403,
            "The Host header does not name this machine. Use localhost or 127.0.0.1, "
            "or start the service with --token to allow other names.",
        )
    if public:
        return None
    if _from_another_site(headers, host):
        return problem(403, "The request's Origin is another website, which may not use this API.")
    if token is not None and not _bears(headers, token):
        return problem(
            401,
            "This service needs its access token, in the header `Authorization: Bearer TOKEN`.",
            {"WWW-Authenticate": "Bearer"},
        )
    return None


def _names_loopback(host: str) -> bool:
    match = _HOST.fullmatch(host)
    return match is not None and is_loopback(match["ipv6"] or match["name"])


def _from_another_site(headers: Headers, host: str) -> bool:
    # Browsers send no Origin with a plain GET, such as that of an image, but do say who asked.
    if headers.get("sec-fetch-site") in ("cross-site", "same-site"):
        return True
    origin = headers.get("origin")
    return origin is not None and origin.partition("://")[2].lower() != host.lower()


def _bears(headers: Headers, token: str) -> bool:
    scheme, _, given = headers.get("authorization", "").partition(" ")
    return scheme.lower() == "bearer" and secrets.compare_digest(
        given.strip().encode("latin-1"), token.encode()
    )
