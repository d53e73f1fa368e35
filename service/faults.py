"""Logs unexpected errors without the text that they were working on."""

import logging
import traceback

logger = logging.getLogger(__name__)


def log_fault(error: BaseException) -> None:
    """Log where a fault arose, but not its message, which may quote a manuscript."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    logger.error("Unexpected %s at:\n%s", type(error).__name__, frames)
