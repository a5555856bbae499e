"""The user's own regular expressions, such as one for an employee number, on a time budget."""

import math
import time
from collections.abc import Iterable, Iterator, Mapping

import regex

from flisak_anon.errors import BadInputError
from flisak_anon.masking.findings import Finding
from flisak_anon.masking.placeholders.syntax import is_kind_name

Patterns = Mapping[str, str | Iterable[str]] | Iterable[tuple[str, str]]
"""Regular expressions by kind, or (kind, expression) pairs."""

# On one document, a pattern may take this much processor time. A sound one needs a hundredth.
SECONDS_FOR_ANY_DOCUMENT = 1.0
SECONDS_PER_CHARACTER = 2e-6
_SECONDS_PER_TEXT = 1e-4  # so that a table of very many short cells is no worse off
_LONGEST_PATTERN = 10_000
# Compiling writes out a counted repeat that many times, so (a{1000}){1000} would fill the memory.
_MOST_REPEATS = 100_000
_COUNTED_REPEAT = regex.compile(r"(\)?)\s*\{([0-9]+)")  # "{3" in "a{3}", "){2" in "(ab){2,5}"
_EXAMPLE = r"EMPLOYEE_ID=EMP-\d{5}"


def parse_patterns(arguments: Iterable[str]) -> list[tuple[str, str]]:
    """Read the command line's KIND=REGEX."""
    parts = [argument.partition("=") for argument in arguments]
    if not all(equals for _, equals, _ in parts):
        raise BadInputError("A pattern has no kind.", f"Write KIND=REGEX, such as '{_EXAMPLE}'.")
    return [(kind, pattern) for kind, _, pattern in parts]


def check_patterns(patterns: Patterns) -> tuple[tuple[str, str], ...]:
    """Return (KIND, expression) pairs. An error quotes no pattern, which may hold a name."""
    pairs: list[object] = []
    if isinstance(patterns, Mapping):
        for kind, own in patterns.items():
            is_several = isinstance(own, Iterable) and not isinstance(own, str)
            pairs += [(kind, pattern) for pattern in (own if is_several else [own])]
    else:
        pairs += patterns if isinstance(patterns, Iterable) else [patterns]
    return tuple(map(_checked, pairs))


def _checked(pair: object) -> tuple[str, str]:
    match pair:
        case (str(kind), str(pattern)):
            kind = kind.strip().upper().replace("-", "_").replace(" ", "_")
        case _:
            raise BadInputError(
                "The patterns are not strings by kind.",
                r'Pass them as {"EMPLOYEE_ID": r"EMP-\d{5}"}, with any flag inside: (?i).',
            )
    if not is_kind_name(kind):
        raise BadInputError(
            "A pattern's kind cannot stand in a placeholder.",
            f"Use up to 40 ASCII letters, digits and underscores, as in '{_EXAMPLE}'.",
        )
    _compile(kind, pattern)
    return kind, pattern


def _compile(kind: str, pattern: str) -> regex.Pattern[str]:
    remedy = "Correct it; the syntax is that of Python's regular expressions."
    if not pattern:
        raise BadInputError(f"The pattern for {kind} is empty.", remedy)
    if len(pattern) > _LONGEST_PATTERN or _most_repeats(pattern) > _MOST_REPEATS:
        raise BadInputError(
            f"The pattern for {kind} is too long, or repeats something too many times.",
            f"Keep it under {_LONGEST_PATTERN:,} characters and {_MOST_REPEATS:,} counted repeats.",
        )
    try:
        return regex.compile(pattern, regex.MULTILINE)
    except (regex.error, RecursionError, ValueError, KeyError) as error:
        cause = getattr(error, "msg", "it cannot be compiled")
        raise BadInputError(f"The pattern for {kind} is not valid: {cause}.", remedy) from None


def _most_repeats(pattern: str) -> int:
    """Return how often a part could be repeated if all the counted groups were nested."""
    repeats = [(bracket, int(count[:9])) for bracket, count in _COUNTED_REPEAT.findall(pattern)]
    of_groups = math.prod(max(count, 1) for bracket, count in repeats if bracket)
    return of_groups * max([1, *(count for bracket, count in repeats if not bracket)])


class PatternSearch:
    """Searches the texts of one document. A pattern that runs out of time stops the masking."""

    def __init__(self, patterns: Iterable[tuple[str, str]]) -> None:
        self._patterns = [(kind, _compile(kind, pattern)) for kind, pattern in patterns]
        self._seconds_left = [SECONDS_FOR_ANY_DOCUMENT] * len(self._patterns)

    def find(self, text: str) -> Iterator[Finding]:
        """Yield each match, or only its group named `value` if the pattern has one."""
        for index, (kind, pattern) in enumerate(self._patterns):
            seconds = max(self._seconds_left[index], 0)
            seconds += _SECONDS_PER_TEXT + SECONDS_PER_CHARACTER * len(text)
            group: str | int = "value" if "value" in pattern.groupindex else 0
            started = time.thread_time()
            try:
                spans = [match.span(group) for match in pattern.finditer(text, timeout=seconds)]
            except (TimeoutError, MemoryError):
                raise BadInputError(
                    f"The pattern for {kind} ran out of time, so nothing was masked.",
                    "Simplify it. A repeat inside a repeat, as in (a+)+, is the usual cause.",
                ) from None
            self._seconds_left[index] = seconds - (time.thread_time() - started)
            yield from (
                Finding(start, end, kind, 1.0, "list") for start, end in spans if start < end
            )
