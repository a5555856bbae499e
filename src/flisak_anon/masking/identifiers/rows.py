"""Reads the identifier rows and word lists of every pack. docs/identifiers.md explains the keys.

Nothing is compiled until a text needs it, which keeps start-up short.
"""

import re
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Literal

from flisak_anon.languages.packs import read_tables
from flisak_anon.masking.identifiers.checks import load_check

# What a scanner makes of 0 and 1, in Latin and Cyrillic letters.
MISREAD = {"O": "0", "o": "0", "О": "0", "l": "1", "I": "1"}
DIGIT = f"[0-9{''.join(MISREAD)}]"
# What may part two groups of a number: "601 234", "601-234", "(22) 621", "22/621", a line break.
SEPARATOR = r"(?: ?[–/-][ \n]?|\)[ \n]?[(-]?| ?\(|[ .]|\n{1,4}+ ?)"

# The "l" of a following word, and "o" or "I" as a word, are not misread digits.
_END_OF_NUMBER = r"(?![0-9])(?!(?<=[OolI])[^\W\d_])(?<![ \n][oI])"
_PART = re.compile(r"\{([a-z_]+)\}")  # {months}, but not the quantifier {2,4}
_CLASS_OR_TOKEN = re.compile(r"\[(?:\\.|[^\]\\])+\]|\\.| ")  # [A-Z ], \d or a space
_CONTINUED_LINE = re.compile(r"\\\n")


@dataclass(frozen=True, eq=False)
class Row:
    """One identifier of one country, or of all. Rows are compared by identity."""

    kind: str
    language: str = ""
    phone_regions: tuple[str, ...] = ()
    parts: Mapping[str, str] = field(default_factory=dict, repr=False)

    shape: str = ""
    loose: str = ""
    written: str = ""
    pattern: str = ""
    anchor: str = ""
    credential: bool = False
    check: str = ""
    needs_check: bool = False
    cues: str = ""
    cues_from: str = ""
    adjacent: bool = False
    names_field: bool = True
    alone: Literal["", "certain", "likely", "signature"] = ""
    unless: str = ""
    examples: tuple[str, ...] = ()

    @cached_property
    def shape_regex(self) -> re.Pattern[str]:
        """Matches the value with its separators taken out, in any letter case."""
        return _compile(self.expand(self.shape), re.IGNORECASE)

    @cached_property
    def loose_regex(self) -> re.Pattern[str]:
        """Like `shape_regex`, for a mistyped value or one of another country."""
        return _compile(self.expand(self.loose), re.IGNORECASE)

    @cached_property
    def written_regex(self) -> re.Pattern[str]:
        """Matches the value as people usually write it, and not from the middle of a number."""
        layouts = self.written or "(?!)"
        return _compile(self.expand(rf"(?<![0-9])(?:{layouts}){_END_OF_NUMBER}"), space=SEPARATOR)

    @cached_property
    def pattern_regex(self) -> re.Pattern[str]:
        """Matches a value that is made of words, such as an address."""
        return _compile(self.expand(self.pattern))

    @cached_property
    def anchor_regex(self) -> re.Pattern[str]:
        """Matches something that every value of `pattern` holds, and is quicker to look for."""
        return _compile(self.expand(self.anchor))

    @cached_property
    def is_valid(self) -> Callable[[str], bool]:
        """The row's validator."""
        return load_check(self.check, self.language, self.phone_regions)

    def expand(self, source: str) -> str:
        """Return an expression with its `{parts}` and word lists written out."""

        def part(match: re.Match[str]) -> str:
            name = match[1]
            return f"(?:{self.expand(self.parts[name])})" if name in self.parts else any_of(name)

        return _PART.sub(part, _CONTINUED_LINE.sub("", source))


@cache
def tables() -> dict[str, dict[str, Any]]:
    """Return each pack's `identifiers.toml` by language code, after the international one."""
    international = Path(__file__).with_name("international.toml").read_text(encoding="utf-8")
    return {"": tomllib.loads(international), **read_tables("identifiers")}


@cache
def all_rows() -> tuple[Row, ...]:
    """Return the rows of all packs. Mail mixes languages, so they all apply at once."""
    return tuple(
        Row(
            language=language,
            phone_regions=tuple(table.get("phone_regions", ())),
            parts=table.get("parts", {}),
            **{**row, "examples": tuple(row.get("examples", ()))},
        )
        for language, table in tables().items()
        for row in table.get("row", ())
    )


@cache
def any_shape(rows: tuple[Row, ...]) -> re.Pattern[str]:
    """Return one expression for the shapes of all these rows, to refuse most values at once."""
    shapes = dict.fromkeys(row.expand(shape) for row in rows for shape in (row.shape, row.loose))
    return _compile("|".join(filter(None, shapes)), re.IGNORECASE)


def _compile(source: str, flags: int = 0, space: str = " ") -> re.Pattern[str]:
    meanings = {r"\d": f"(?-i:{DIGIT})" if flags else DIGIT, " ": space}
    source = _CLASS_OR_TOKEN.sub(lambda token: meanings.get(token[0], token[0]), source)
    return re.compile(source or "(?!)", flags)


def phrases(listed: str) -> list[str]:
    """Split a comma-separated list."""
    return [phrase.strip() for phrase in listed.split(",") if phrase.strip()]


def listed_under(section: str, key: str) -> list[str]:
    """Return what all the packs list under one key of `[words]`, `[cues]` or `[hints]`."""
    lists = (table.get(section, {}).get(key, "") for table in tables().values())
    return list(dict.fromkeys(phrases(",".join(lists))))


@cache
def any_of(word_list: str) -> str:
    """Return a regular expression for any word of a list in `[words]`, in any letter case."""
    words = sorted(listed_under("words", word_list), key=len, reverse=True)
    escaped = (re.escape(word).replace(r"\*", r"[^\W\d_]{0,9}") for word in words)
    return f"(?i:{'|'.join(escaped) or '(?!)'})"
