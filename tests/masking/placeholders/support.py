"""Numbering without detection: the people are marked in the text, as in "dla ⟦Anny Nowak⟧"."""

import re

from flisak_anon import Mapping
from flisak_anon.masking.findings import Finding
from flisak_anon.masking.replacing import replace_document

_MARKED = re.compile("⟦(?:([A-Z_0-9]+)=)?(.*?)⟧", re.DOTALL)  # ⟦PHONE=601 234 567⟧ is a phone.


def plain(marked):
    return _MARKED.sub(r"\2", marked)


def findings(marked):
    found = []
    for match in _MARKED.finditer(marked):
        start = len(plain(marked[: match.start()]))
        found.append(Finding(start, start + len(match[2]), match[1] or "PERSON"))
    return found


def mask_fields(texts, mapping=None, **options):
    fields = [(plain(marked), findings(marked)) for marked in texts]
    return replace_document(fields, mapping or Mapping(), **options)


def mask(marked, mapping=None, **options):
    return mask_fields([marked], mapping, **options)[0]


def numbers(result):
    return "".join(re.findall(r"<PERSON_(\d+)", result.text))
