"""Runs the application under uvicorn."""

import ctypes
import gc
import logging
import platform
import re
import secrets
import signal
import socket
import sys
from collections.abc import Callable

import uvicorn

from normalizer.errors import InputError

from .access import is_loopback
from .app import create_app
from .database import StorageError
from .state import Service

logger = logging.getLogger(__name__)

_M_ARENA_MAX = -8
_SWITCH_SECONDS = 0.0005
_SHUTDOWN_SECONDS = 8
"""For the requests in progress. Docker kills a container after ten."""


def serve(load: Callable[[], Service], *, host: str, port: int, token: str | None) -> None:
    """Serve until SIGTERM or Ctrl-C. The address is checked before the slow `load`."""
    if token is not None and not re.fullmatch(r"[!-~]+", token):
        raise InputError("A token travels in a header: use only ASCII characters, and no spaces.")
    # uvicorn shuts down on SIGTERM and then raises it again, for this handler.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with _bind(host, port) as listener:
        address, port = listener.getsockname()[:2]
        link = f"http://{_host_in_link(address)}:{port}/"
        if token is None and not is_loopback(address):
            token = secrets.token_urlsafe(24)
            print(f"Access token: {token}", flush=True)
            link += f"#token={token}"  # Browsers keep a fragment to themselves.

        _share_one_heap()
        service = load()
        service.normalizer.warm_up()
        try:
            with service.database.read():
                pass
        except StorageError as error:
            logger.warning("%s Until then, only normalizing works.", error)
        config = uvicorn.Config(
            create_app(service, token=token),
            access_log=False,  # A query string holds manuscript text.
            log_level="warning",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
            ws="none",
        )
        # A short request gives up the GIL at every kernel, and waits this long to get it back.
        sys.setswitchinterval(_SWITCH_SECONDS)
        gc.freeze()  # What is loaded by now stays, so no collection need walk it again.
        listener.listen(config.backlog)
        print(f"Ready at {link}", flush=True)
        uvicorn.Server(config).run([listener])


def _share_one_heap() -> None:
    """glibc gives threads heaps of their own, and each keeps the most that it ever held."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def _bind(host: str, port: int) -> socket.socket:
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
    try:
        if sys.platform != "win32":  # There it would let two servers share a port.
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind((host, port))
    except OSError as error:
        listener.close()
        raise InputError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. "
            "Choose another --host or --port."
        ) from error
    return listener


def _host_in_link(address: str) -> str:
    if address in ("0.0.0.0", "::"):
        return "localhost"
    return f"[{address}]" if ":" in address else address
