"""Finds identifiers by their shape, their checksum or the cue word beside them.

Each identifier is a row of data, in `international.toml` or in a pack's `identifiers.toml`. This
package is the one engine that reads them all. docs/identifiers.md describes both.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache

from flisak_anon.masking.findings import Bounds, Finding, Reason
from flisak_anon.masking.identifiers import without_cue
from flisak_anon.masking.identifiers.context import is_in_table
from flisak_anon.masking.identifiers.credentials import find_credentials, may_be_credential
from flisak_anon.masking.identifiers.cues import find_cues
from flisak_anon.masking.identifiers.emails import find_emails
from flisak_anon.masking.identifiers.rows import Row, all_rows
from flisak_anon.masking.identifiers.values import Fit, Value, candidates_at, fit_of, with_bracket
from flisak_anon.masking.identifiers.with_cue import find_cued, further_items
from flisak_anon.masking.kinds import ADDRESS, EMAIL, IP, PATTERN_KINDS, STRICT_ONLY_KINDS

__all__ = ["find_identifiers", "fits", "kinds_named_by"]

_DIGIT = re.compile("[0-9]")
# The search replaces this with "+ (", which keeps every offset and is read as a plus.
_ENCODED_PLUS = re.compile("%2[Bb](?=[0-9]{8})")  # in a link: ?phone=%2B48601234567
_WITHIN_ADDRESS = re.compile(",?[ \n]")  # what parts "Polna 3" from "00-950 Warszawa"
_LONGEST_LABEL = 80
_SCIENTIFIC = re.compile(r"[0-9][.,][0-9]+[Ee]\+?([0-9]{1,2})")  # a spreadsheet's 4,40514E+10


def find_identifiers(text: str, *, reference: bool = False) -> list[Finding]:
    """Return the identifiers of a normalised text, in order and without overlaps.

    Home addresses and birth dates are among them. With `reference`, the text is taken as it is and
    only the six kinds of model 0.1.0 are found.
    """
    if reference:
        from flisak_anon.languages.pl.reference import find_reference_identifiers

        return [Finding(*found) for found in find_reference_identifiers(text)]
    search = _Search(text)
    search.find_text_values()
    if _DIGIT.search(search.text):
        search.find_numbers()
        search.find_addresses_and_dates()
    return _joined_addresses(text, sorted(search.findings))


@lru_cache(maxsize=4096)
def kinds_named_by(label: str) -> tuple[str, ...]:
    """Return the kinds whose cue words stand in a label, such as PESEL for "nrpesel"."""
    cues = find_cues(label[:_LONGEST_LABEL])
    rows = (row for cue in cues for row in cue.meaning.rows if row.names_field)
    return tuple(dict.fromkeys(row.kind for row in rows))


def fits(kind: str, value: str) -> bool:
    """Say whether a whole value has at least the loose shape of some row of this kind."""
    value = value.strip()
    if scientific := _SCIENTIFIC.fullmatch(value):
        value = "1" * (int(scientific[1]) + 1)
    candidates = candidates_at(value, int(value.startswith("(")))
    is_number = candidates and candidates[-1].end == len(value) and re.search("[0-9]", value)
    compact = candidates[-1].compact if is_number else ""
    return any(_fits_row(row, value, compact) for row in all_rows() if row.kind == kind)


def _fits_row(row: Row, value: str, compact: str) -> bool:
    if row.credential:
        return may_be_credential(value, row)
    if row.pattern:
        return row.pattern_regex.fullmatch(value) is not None
    return bool(compact and fit_of(row, compact, value))


class _Search:
    """Runs the steps, the surest first. Each sees the text with earlier findings blanked out."""

    def __init__(self, text: str) -> None:
        self.text = _ENCODED_PLUS.sub("+ (", text)
        self._original = text
        self.cues = find_cues(text)
        self.findings: list[Finding] = []

    def find_text_values(self) -> None:
        self._find_by_patterns("certain", PATTERN_KINDS)
        self._take(find_credentials(self.text, self.cues), "cue")
        self._add([Finding(*span, EMAIL) for span in find_emails(self.text, self.cues)])

    def find_numbers(self) -> None:
        self._find_as_written("certain", without_cue.number_spans(self.text))
        # A label vouches for an address that is broken inside a part, so labelled ones go first.
        self._take(find_cued(self.text, self.cues, (IP,)), "cue")
        self._find_by_patterns("likely", PATTERN_KINDS)
        self._take(find_cued(self.text, self.cues, PATTERN_KINDS), "cue")
        self._find_unlabelled()

    def _find_unlabelled(self) -> None:
        numbers = without_cue.number_spans(self.text)
        if not numbers:
            return
        before = len(self.findings)
        # Part of a damaged account may pass for a phone, so the rows with a strong check go first.
        self._take(
            without_cue.find_damaged(self.text, numbers, _rows_without_cue(True), self.cues),
            "checksum",
        )
        self._find_as_written("likely", numbers)
        self._take(self._list_items(sorted(self.findings[before:])), "checksum")
        self._take(
            without_cue.find_damaged(self.text, numbers, _rows_without_cue(False), self.cues),
            "checksum",
        )
        # Only now is it known which of a number's neighbours are identifiers too.
        self.findings[before:] = [
            found
            for found in self.findings[before:]
            if not is_in_table(self._original[found.start : found.end], self.text, found.start)
        ]

    def find_addresses_and_dates(self) -> None:
        # These kinds are off by default, so they come last and take nothing from the others.
        self._find_by_patterns("likely", STRICT_ONLY_KINDS)
        self._take(find_cued(self.text, self.cues, STRICT_ONLY_KINDS), "cue")

    def _find_by_patterns(self, alone: str, kinds: tuple[str, ...]) -> None:
        for row in _rows(alone, "pattern"):
            if row.kind in kinds and row.anchor_regex.search(self.text):
                self._take(without_cue.find_by_pattern(self.text, row, self.cues), "checksum")

    def _find_as_written(self, alone: str, numbers: list[Bounds]) -> None:
        areas = without_cue.with_margins(numbers)
        excerpt = "\0".join([self.text[start:end] for start, end in areas])
        for row in _rows(alone, "written") if areas else ():
            if row.written_regex.search(excerpt):
                self._take(
                    without_cue.find_as_written(self.text, areas, row, self.cues), "checksum"
                )

    def _list_items(self, findings: list[Finding]) -> Iterator[Value]:
        """Yield valid values in any layout that continue a list after one of these findings."""
        for found in findings:
            rows = (row for row in _rows("likely", "written") if row.kind == found.kind)
            yield from further_items(self.text, found.end, rows, Fit.VALID)

    def _take(self, values: Iterable[Value], reason: Reason) -> None:
        text = self.text
        self._add(
            [
                Finding(with_bracket(text, start, end), end, row.kind, reason=reason)
                for _, start, end, row in values
            ]
        )

    def _add(self, findings: list[Finding]) -> None:
        pieces, copied = [], 0
        for finding in findings:
            if finding.start >= copied:
                self.findings.append(finding)
                pieces += [self.text[copied : finding.start], "\0" * (finding.end - finding.start)]
                copied = finding.end
        if pieces:
            self.text = "".join([*pieces, self.text[copied:]])


@cache
def _rows(alone: str, having: str) -> tuple[Row, ...]:
    """Return the rows that are found without a cue, by their `pattern` or their `written`."""
    return tuple(row for row in all_rows() if row.alone == alone and getattr(row, having))


@cache
def _rows_without_cue(is_strong: bool) -> tuple[Row, ...]:
    """Return the rows that weak context cannot hold back, or else those that it can."""
    rows = (row for row in all_rows() if row.alone and row.shape)
    return tuple(row for row in rows if is_strong != bool(row.unless or row.alone == "signature"))


def _joined_addresses(text: str, findings: list[Finding]) -> list[Finding]:
    """Join a street and the town after it, which different rows may have found."""
    joined: list[Finding] = []
    for finding in findings:
        last = joined[-1] if joined else None
        if (
            last
            and last.kind == finding.kind == ADDRESS
            and _WITHIN_ADDRESS.fullmatch(text, last.end, finding.start)
        ):
            joined[-1] = last._replace(end=finding.end)
        else:
            joined.append(finding)
    return joined
