"""Errors that a user can act on. Each message names the place, the cause and a remedy."""


class NormalizerError(Exception):
    """Base of every error that is reported to the user without a traceback.

    An interface in another language words its own message from the `code` and the `parameters`.
    """

    def __init__(self, message: str, code: str = "invalid", **parameters: object) -> None:
        super().__init__(message)
        self.code = code
        self.parameters = parameters


class InputError(NormalizerError, ValueError):
    """A text, file or option cannot be used as given."""


class LimitError(InputError):
    """The input is past a documented limit."""


class ModelError(NormalizerError):
    """A model folder is missing, damaged or from a newer version."""
