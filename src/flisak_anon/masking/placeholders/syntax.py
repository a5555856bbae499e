"""What a placeholder looks like."""

import re
from collections import Counter
from collections.abc import Sequence

from flisak_anon.masking import kinds
from flisak_anon.masking.findings import Finding
from flisak_anon.masking.rewriting import Rewritten

PLACEHOLDER = re.compile(rf"<(?:{'|'.join(kinds.ALL_KINDS)})_[0-9]++>")
# Also those of other tools, and those that a chat model makes up.
ANY_PLACEHOLDER = re.compile(r"<[A-Z][A-Z_]{0,40}_[0-9]++>")


def placeholder(kind: str, number: int) -> str:
    """Return, say, <PERSON_1>."""
    return f"<{kind}_{number}>"


def comparable(kind: str, value: str) -> str:
    """Return what two spellings of one value have in common."""
    value = value.casefold()
    if kind == kinds.EMAIL:
        return "".join(value.split()).replace("%40", "@")
    if kind == kinds.PHONE and (digits := re.sub("[^0-9]+", "", value.removeprefix("%2b"))):
        return re.sub(r"\A(?:00)?(?:48)?0?(?=[0-9]{9}\Z)|\A00", "", digits)
    if kind in kinds.PATTERN_KINDS and kind != kinds.IP:
        compact = re.sub(r"[\W_]+", "", value)
        return compact.removeprefix("pl") if kind in (kinds.IBAN, kinds.NIP) else compact
    return " ".join(value.split())


def with_placeholders(text: str, findings: Sequence[Finding]) -> Rewritten:
    """Replace findings for a model to read; equal values share a number."""
    taken = set(PLACEHOLDER.findall(text))
    counts: Counter[str] = Counter()
    known: dict[tuple[str, str], str] = {}
    edits = []
    for start, end, kind, *_ in findings:
        key = (kind, comparable(kind, text[start:end]))
        while key not in known:
            counts[kind] += 1
            if placeholder(kind, counts[kind]) not in taken:
                known[key] = placeholder(kind, counts[kind])
        edits.append((start, end, known[key]))
    return Rewritten(text, edits)
