"""What the routes share for the life of the server."""

from collections.abc import Callable
from typing import Annotated

from fastapi import Depends, Request

from normalizer import Normalizer

from .database import Database
from .lanes import Lanes


class Service:
    """Background processes call `load_normalizer` too, so it must be picklable."""

    def __init__(self, load_normalizer: Callable[[], Normalizer], database: Database) -> None:
        self.load_normalizer = load_normalizer
        self.normalizer = load_normalizer()
        self.database = database
        self.lanes = Lanes()


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


CurrentService = Annotated[Service, Depends(_service)]
