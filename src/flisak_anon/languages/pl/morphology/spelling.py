"""What the spelling of a name says about it."""

import re

VOWELS = "aąeęioóuyáàâäãåéèêëěíìîïıôöõőøúùûüűůýă"
_SYLLABLE = re.compile(f"[{VOWELS}]+")
_NOT_POLISH = re.compile(r"[^a-pr-uwyząćęłńóśźż-]|^y|ii|[kstpzgl]h|[aeiou]h|ck$|oo|ee|ou")


def syllables(name: str) -> int:
    """Count the runs of vowels."""
    return len(_SYLLABLE.findall(name.lower()))


def is_spelt_in_polish(name: str) -> bool:
    """Say whether a name is free of foreign letters and of the marks of transliteration."""
    return not _NOT_POLISH.search(name.lower())
