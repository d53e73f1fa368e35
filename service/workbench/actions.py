"""The steps that a client can ask for."""

import secrets
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from ..files import MAX_FILE_NAME_LENGTH
from ..messages import LARGEST_INTEGER, Body

MAX_FORM_LENGTH = 200
"""Characters in a normalized form or a transcription that an annotator gives."""
MAX_NOTE_LENGTH = 2_000
"""Characters in the note of a flagged word."""
MAX_ANNOTATOR_LENGTH = 100
"""Characters in an annotator's name."""
MAX_STEP_WORDS = 10_000
"""Words that one step lists. Applying to all and accepting list none."""
MAX_JOINED_WORDS = 20
"""Words joined in one step."""

PRINTABLE = r"^[^\x00-\x1f\x7f-\x9f]*$"


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("it must not be blank")
    return text.strip()


NotBlank = AfterValidator(_not_blank)
Offset = Annotated[int, Field(ge=0, le=LARGEST_INTEGER)]
Form = Annotated[str, Field(max_length=MAX_FORM_LENGTH, pattern=PRINTABLE)]
Name = Annotated[str, Field(max_length=MAX_FILE_NAME_LENGTH, pattern=PRINTABLE), NotBlank]
Annotator = Annotated[
    str, Field(min_length=1, max_length=MAX_ANNOTATOR_LENGTH, pattern=PRINTABLE), NotBlank
]
Key = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,64}$")]


class State(Body):
    end: Offset
    original: str
    form: str | None = Field(description="Null if nobody had checked the word.")
    note: str | None


class Seen(Body):
    """A word as the client last saw it. If its revision is another by now, the step conflicts."""

    start: Offset
    revision: str = Field(max_length=100)
    state: State | None = Field(
        None, description="If given, only a change to what the step depends on is a conflict."
    )


class Ticked(Seen):
    document: Offset | None = Field(None, description="Another one of the same collection.")


class Choice(Seen):
    form: Form
    status: Literal["confirmed", "edited"] | None = Field(
        None, description="By default `confirmed` if the form is the suggested one."
    )


class _Action(Body):
    annotator: Annotator
    key: Key = Field(
        default_factory=lambda: secrets.token_hex(10),
        description="Names the step and becomes the revision of its words. A step whose key is "
        "already in the history is not taken again, so a request can safely be repeated.",
    )


class Choose(_Action):
    """Check words."""

    action: Literal["choose"]
    words: list[Choice] = Field(min_length=1, max_length=MAX_STEP_WORDS)


class Apply(_Action):
    """Give a form to a word and to other occurrences of its spelling, each with its capitals."""

    action: Literal["apply"]
    word: Seen
    form: Form
    words: list[Ticked] | None = Field(
        None,
        max_length=MAX_STEP_WORDS,
        description="By default all in the `scope` that nobody has checked or flagged.",
    )
    scope: Literal["document", "collection"] = "document"


class Join(_Action):
    """Make one unchecked word of neighbouring ones."""

    action: Literal["join"]
    words: list[Seen] = Field(min_length=2, max_length=MAX_JOINED_WORDS)


class Split(_Action):
    """Make two unchecked words of one."""

    action: Literal["split"]
    word: Seen
    at: Offset = Field(description="The number of code points of `original` before the cut.")


class Recut(_Action):
    """Make the text from `start` to `end` one word, however it has been joined or split.
    If it is one already, no step is taken."""

    action: Literal["recut"]
    start: Offset
    end: Offset


class Flag(_Action):
    """Flag a word with a note, which may be empty. Null removes the flag."""

    action: Literal["flag"]
    word: Seen
    note: Annotated[str, Field(max_length=MAX_NOTE_LENGTH, pattern=PRINTABLE)] | None


class Transcribe(_Action):
    """Correct a word's transcription, which leaves it unchecked. The uploaded one is kept."""

    action: Literal["transcribe"]
    word: Seen
    original: Annotated[Form, NotBlank]


class Accept(_Action):
    """Mark as `automatic` every undecided, unflagged word of at least this confidence."""

    action: Literal["accept"]
    confidence: float = Field(ge=0, le=1)


class Revert(_Action):
    """Undo this annotator's latest step, or redo what they last undid."""

    action: Literal["undo", "redo"]
    step: Key | None = Field(
        None, description="The key of the step to undo, or of the undo to take back."
    )


Edit = Choose | Apply | Join | Split | Recut | Flag | Transcribe | Accept
Action = Edit | Revert
