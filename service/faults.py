"""Logs unexpected errors without the text that they were working on."""

import logging
import traceback

logger = logging.getLogger(__name__)

_INNERMOST_FRAMES = 10


def log_fault(error: BaseException) -> None:
    """Log where a fault arose, but not its message, which may quote a manuscript."""
    if error.__cause__ is not None:
        log_fault(error.__cause__)
    frames = "".join(traceback.format_tb(error.__traceback__, limit=-_INNERMOST_FRAMES))
    logger.error("Unexpected %s at:\n%s", type(error).__name__, frames)
