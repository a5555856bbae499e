"""The outcome of every check, as a table for people or as JSON for programs."""

import json
import textwrap
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

from flisak_anon.errors import CheckFailedError
from flisak_anon.progress import printable

Status = Literal["passed", "failed", "skipped"]
_WIDTH = 100
_LONGEST_DETAIL = 2000


@dataclass(frozen=True, slots=True)
class Check:
    """`detail` is the evidence of a pass, the cause and remedy of a failure, or why it skipped."""

    subject: str
    name: str
    status: Status
    detail: str
    # Whether it was skipped only because the base was not available.
    lacked_base: bool = False
    # Whether it passed with a warning, which `detail` then gives.
    warns: bool = False


@dataclass(frozen=True, slots=True)
class Report:
    """Checks, in the order that they are shown."""

    checks: Sequence[Check]

    @property
    def failed(self) -> list[Check]:
        """The checks that failed."""
        return [check for check in self.checks if check.status == "failed"]

    def skipped_among(
        self, subjects: Collection[str], *, without_base: bool = False
    ) -> list[Check]:
        """Return the skipped checks of `subjects`. `without_base` excuses those that needed it."""
        return [
            check
            for check in self.checks
            if check.status == "skipped"
            and check.subject in subjects
            and not (without_base and check.lacked_base)
        ]

    def raise_if_failed(self, *, with_details: bool = True) -> None:
        """Raise one error for all the failures, with each one's remedy unless already shown."""
        if not (failed := self.failed):
            return
        count = f"{len(failed)} of {len(self.checks)} checks failed"
        if with_details:
            lines = [f"  {c.subject}, {c.name}: {_as_text(c.detail)}" for c in failed]
            raise CheckFailedError("\n".join([f"{count}:", *lines]))
        raise CheckFailedError(f"{count}: {'; '.join(f'{c.subject}, {c.name}' for c in failed)}.")

    def as_json(self) -> str:
        """Return `{"checks": [{"subject", "name", "status", "detail"}]}`, in ASCII."""
        rows = [
            {"subject": c.subject, "name": c.name, "status": c.status, "detail": c.detail}
            for c in self.checks
        ]
        return json.dumps({"checks": rows}, indent=2)

    def as_table(self) -> str:
        """Return a row for each check, and the totals."""
        titles = [_as_text(f"{check.subject}, {check.name}") for check in self.checks]
        width = max(map(len, titles), default=0)
        lines = []
        for check, title in zip(self.checks, titles, strict=True):
            status: str = "FAILED" if check.status == "failed" else check.status
            status = "WARNING" if check.warns else status
            opening = f"{status:<9}{title:<{width}}  "
            detail = textwrap.wrap(
                _as_text(check.detail),
                max(_WIDTH - len(opening), 40),
                break_long_words=False,
                break_on_hyphens=False,
            )
            lines.append(opening + ("\n" + " " * len(opening)).join(detail))
        counts = Counter(check.status for check in self.checks)
        totals = (
            f"{counts['passed']} passed, {counts['failed']} failed, {counts['skipped']} skipped"
        )
        return "\n".join([*lines, "", totals])


def _as_text(text: str) -> str:
    # Details quote a stranger's files, which must neither control the terminal nor forge a row.
    line = " ".join(text.split())
    line = line if len(line) <= _LONGEST_DETAIL else line[:_LONGEST_DETAIL] + "…"
    return printable(line)
