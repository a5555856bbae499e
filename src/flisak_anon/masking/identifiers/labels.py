"""What the cue words and shapes of the rows say about a field: a column, a key or a form's box."""

import re
from functools import lru_cache

from flisak_anon.masking.identifiers.credentials import may_be_credential
from flisak_anon.masking.identifiers.cues import find_cues
from flisak_anon.masking.identifiers.rows import Row, all_rows
from flisak_anon.masking.identifiers.values import fit_of, readings_at

_LONGEST_LABEL = 80
_SCIENTIFIC = re.compile(r"[0-9][.,][0-9]+[Ee]\+?([0-9]{1,2})")  # a spreadsheet's 4,40514E+10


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
    readings = readings_at(value, int(value.startswith("(")))
    is_number = readings and readings[-1].end == len(value) and re.search("[0-9]", value)
    compact = readings[-1].compact if is_number else ""
    return any(_fits_row(row, value, compact) for row in all_rows() if row.kind == kind)


def _fits_row(row: Row, value: str, compact: str) -> bool:
    if row.credential:
        return may_be_credential(value, row)
    if row.pattern:
        return row.pattern_regex.fullmatch(value) is not None
    return bool(compact and fit_of(row, compact, value))
