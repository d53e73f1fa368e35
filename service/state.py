"""What the routes share for the life of the server."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request

from normalizer import Normalizer

from .database import Database


@dataclass(frozen=True)
class Service:
    normalizer: Normalizer
    database: Database


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


CurrentService = Annotated[Service, Depends(_service)]
