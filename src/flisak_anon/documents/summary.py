"""What a run did, in counts. Nothing here holds personal data."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple


class Failure(NamedTuple):
    """A file that gave no output, or a message left out of one. `name` is the masked name."""

    name: str
    cause: str
    remedy: str


@dataclass
class Summary:
    """Counts for one document or a whole batch."""

    replaced: Counter[str] = field(default_factory=Counter)
    """Values hidden, or placeholders restored, by kind."""
    files: int = 0
    files_done_before: int = 0
    messages: int = 0
    attachments_removed: int = 0
    attachments_kept: int = 0
    unknown_placeholders: set[str] = field(default_factory=set)
    failures: list[Failure] = field(default_factory=list)
    messages_left_out: list[Failure] = field(default_factory=list)
    left_readable: Counter[str] = field(default_factory=Counter)
    """Home addresses and birth dates that were found, but were not among the kinds to hide."""
    stale_outputs: list[str] = field(default_factory=list)
    """Files in the output folder that this run could not write anew, so they may hide less."""
    details_removed: int = 0
    """Account ids, cached copies and unknown markup that were dropped from Office files."""

    def add(self, other: "Summary") -> None:
        """Add the counts of another file, or of a piece of a mailbox."""
        self.replaced += other.replaced
        self.files += other.files
        self.files_done_before += other.files_done_before
        self.messages += other.messages
        self.attachments_removed += other.attachments_removed
        self.attachments_kept += other.attachments_kept
        self.unknown_placeholders |= other.unknown_placeholders
        self.failures += other.failures
        self.messages_left_out += other.messages_left_out
        self.details_removed += other.details_removed
        self.left_readable += other.left_readable
        self.stale_outputs += other.stale_outputs

    def lines(self, verb: str = "Hidden") -> list[str]:
        """Return the closing summary."""
        kinds = sorted(self.replaced.items(), key=lambda item: (-item[1], item[0]))
        lines = [f"{verb}: {', '.join(f'{kind} {count:,}' for kind, count in kinds) or 'nothing'}"]
        if self.files or self.files_done_before or self.failures:
            lines.append(
                f"Files: {self.files:,} written, {self.files_done_before:,} already done, "
                f"{len(self.failures):,} failed"
            )
        if self.messages > 1 or self.messages_left_out:
            lines.append(
                f"Messages: {self.messages:,} written, {len(self.messages_left_out):,} left out"
            )
        if self.attachments_removed or self.attachments_kept:
            lines.append(
                f"Attachments that cannot be read: {self.attachments_removed:,} removed, "
                f"{self.attachments_kept:,} kept unmasked"
            )
        if self.details_removed:
            lines.append(f"Hidden details removed: {self.details_removed:,}")
        if left := +self.left_readable:
            counts = (f"{left[kind]:,} {_nouns(kind)[left[kind] > 1]}" for kind in sorted(left))
            lines.append(f"Left readable: {', '.join(counts)}. Pass --kinds strict to hide them.")
        if self.unknown_placeholders:
            unknown = ", ".join(sorted(self.unknown_placeholders))
            lines.append(f"Not in the mapping, so left as they are: {unknown}")
        return lines


def _nouns(kind: str) -> tuple[str, str]:
    nouns = {
        "ADDRESS": ("home address", "home addresses"),
        "DATE_TIME": ("birth date", "birth dates"),
    }
    return nouns.get(kind, (kind, kind))
