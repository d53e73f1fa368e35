"""Progress and the summary of a run, for a terminal or a log."""

from collections.abc import Sequence
from typing import Self, TextIO

from normalizer.bulk.plan import STANDARD_STREAM, Job
from normalizer.bulk.runner import Outcome
from normalizer.bulk.tally import Tally
from normalizer.cli.shared import printable


class RunReport:
    """On a terminal one status line is rewritten in place; a log gets a line for each step."""

    def __init__(self, jobs: Sequence[Job], stream: TextIO, *, brackets_undecided: bool) -> None:
        self.failures: list[str] = []
        self._stream = stream
        self._brackets_undecided = brackets_undecided
        self._total = len(jobs)
        self._written = self._up_to_date = 0
        self._tally = Tally()
        # Text that goes to the same terminal would run into a status line.
        self._quiet = stream.isatty() and any(job.output == STANDARD_STREAM for job in jobs)
        self._status_width = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        if error_type is KeyboardInterrupt:
            self.say("Interrupted. Finished files are kept; the same command does the rest.")
        elif error_type is None:
            self._summarize()
        else:
            self._show_status("")

    def say(self, message: str) -> None:
        self._show_status("")
        print(printable(message), file=self._stream, flush=True)

    def advance(self, job: Job, share: float) -> None:
        status = f"[{self._finished + 1}/{self._total}] {share:4.0%} "
        if self._stream.isatty() and not self._quiet:
            filled = round(20 * (self._finished + share) / self._total)
            self._show_status(f"{'#' * filled:.<20} {status}{printable(job.input.name)[-36:]}")
        elif share and not self._quiet:
            self.say(f"{status}{job.input}")

    def finish(self, outcome: Outcome) -> None:
        job = outcome.job
        if outcome.failure:
            self.failures.append(outcome.failure)
        self._written += not outcome.failure and not outcome.up_to_date
        self._up_to_date += outcome.up_to_date
        self._tally.add(outcome.tally)
        if self._total > 1:
            state = "up to date" if outcome.up_to_date else f"{outcome.tally.words:,} words"
            state = "failed" if outcome.failure else state
            self.say(f"[{self._finished}/{self._total}] {job.input}: {state}")
        for note in outcome.notes:
            self.say(f"{job.input}: {note}.")

    @property
    def _finished(self) -> int:
        return self._written + self._up_to_date + len(self.failures)

    def _summarize(self) -> None:
        for failure in self.failures:
            self.say(failure)
        if len(self.failures) == self._total == 1:
            return
        tally = self._tally
        self.say(
            f"{tally.words:,} words, {tally.doubtful / max(1, tally.words):.1%} doubtful. Files: "
            f"{self._written} written, {self._up_to_date} up to date, {len(self.failures)} failed."
        )
        if tally.bracketed and self._brackets_undecided:
            self.say(
                f"{tally.bracketed:,} of the doubtful words have editorial brackets. Say what "
                "those enclose with --brackets restored or --brackets deleted."
            )

    def _show_status(self, status: str) -> None:
        if status or self._status_width:
            self._stream.write(f"\r{status:<{self._status_width}}\r")
            self._stream.flush()
            self._status_width = len(status)
