"""What the user chooses, and what a model may choose for itself."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Literal, Self

from flisak_anon.errors import BadInputError
from flisak_anon.masking import kinds as known
from flisak_anon.masking.user_patterns import Patterns, check_patterns

Mode = Literal["default", "reference"]
STEPS = ("neighbours", "dictionary", "titles", "patrons", "mentions", "repeats")
_POOLINGS = ("max", "mean", "first")
_SYNONYMS = {
    "ORGANISATION": known.ORGANIZATION,
    "E_MAIL": known.EMAIL,
    "DRIVING_LICENSE": known.DRIVING_LICENCE,
}


@dataclass(frozen=True)
class Tuning:
    """How the default mode reads a model; docs/masking.md explains each setting."""

    threshold: float = 0.4
    neighbour_threshold: float = 0.15
    mention_threshold: float = 0.25
    window: int = 510
    overlap: int = 64
    pooling: str = "max"
    skip: tuple[str, ...] = ()

    @classmethod
    def of(cls, *tables: Mapping[str, Any]) -> Self:
        """Return the defaults changed by each table in turn."""
        names = [setting.name for setting in fields(cls)]
        if not all(isinstance(table, Mapping) and set(table) <= set(names) for table in tables):
            raise BadInputError(
                'The tuning, or the "flisak_anon" table of config.json, has an unknown setting.',
                f"Use only {', '.join(names)}; a newer model may need a newer flisak-anon.",
            )
        return cls(**{name: value for table in tables for name, value in table.items()})

    def __post_init__(self) -> None:
        for name in ("threshold", "neighbour_threshold", "mention_threshold"):
            _check_probability(name, getattr(self, name))
        check_count("window", self.window, least=4)
        check_count("overlap", self.overlap, least=0)
        _check_choices("pooling", [self.pooling], _POOLINGS)
        object.__setattr__(self, "skip", _strings("skip", self.skip))
        _check_choices("step", self.skip, STEPS)


@dataclass(frozen=True, init=False)
class Options:
    """The choices of `Anonymiser.load`. A `threshold` of None is the model's own."""

    mode: Mode
    kinds: tuple[str, ...]
    threshold: float | None
    always_hide: tuple[str, ...] = field(repr=False)
    never_hide: tuple[str, ...] = field(repr=False)
    batch_size: int
    tuning: Mapping[str, Any]
    patterns: tuple[tuple[str, str], ...] = field(repr=False)
    grammar: bool

    def __init__(
        self,
        mode: Mode = "default",
        kinds: Iterable[str] | None = None,
        threshold: float | None = None,
        always_hide: Iterable[str] = (),
        never_hide: Iterable[str] = (),
        batch_size: int | None = None,
        tuning: Mapping[str, Any] | None = None,
        patterns: Patterns = (),
        grammar: bool = False,
    ) -> None:
        _check_choices("mode", [mode], ("default", "reference"))
        if threshold is not None:
            _check_probability("threshold", threshold)
        if batch_size is not None:
            check_count("batch size", batch_size, least=1)
        Tuning.of(tuning or {})
        vars(self).update(
            mode=mode,
            kinds=_kinds(mode, kinds),
            threshold=threshold,
            always_hide=_strings("always_hide", always_hide),
            never_hide=_strings("never_hide", never_hide),
            batch_size=batch_size or 8,
            tuning=dict(tuning or {}),
            patterns=check_patterns(patterns),
            grammar=grammar,
        )
        if not (self.kinds or self.always_hide or self.patterns):
            raise BadInputError("No kind is chosen, so nothing would be hidden.", "Name a kind.")
        if {*map(str.casefold, self.always_hide)} & {*map(str.casefold, self.never_hide)}:
            raise BadInputError(
                "A term is on both the always-hide and the never-hide list.", "Remove it from one."
            )


def check_count(name: str, value: object, *, least: int) -> None:
    """Refuse anything but a whole number of at least `least`."""
    if not isinstance(value, int) or value < least:
        raise BadInputError(
            f"The {name} cannot be {value!r}.", f"Give a whole number from {least}."
        )


def _kinds(mode: Mode, chosen: Iterable[str] | None) -> tuple[str, ...]:
    default = known.REFERENCE_KINDS if mode == "reference" else known.DEFAULT_KINDS
    possible = known.REFERENCE_KINDS if mode == "reference" else known.ALL_KINDS
    sets = {"DEFAULT": default} | ({} if mode == "reference" else {"STRICT": known.STRICT_KINDS})
    if chosen is None:
        return default
    names = [re.sub("[ -]", "_", name.upper()) for name in _strings("kinds", chosen)]
    names = [_SYNONYMS.get(name, name) for name in names]
    _check_choices(f"kind for the {mode} mode", names, (*sets, *possible))
    wanted = {kind for name in names for kind in sets.get(name, [name])}
    return tuple(kind for kind in possible if kind in wanted)


def _strings(name: str, values: Iterable[str]) -> tuple[str, ...]:
    # One string is one item, not its letters.
    items = (
        list(values) if isinstance(values, Iterable) and not isinstance(values, str) else [values]
    )
    if not all(isinstance(item, str) for item in items):
        raise BadInputError(f"{name} holds something other than text.", "Give a list of strings.")
    return tuple(item.strip() for item in items if item.strip())


def _check_probability(name: str, value: object) -> None:
    if not isinstance(value, int | float) or not 0 <= value <= 1:
        raise BadInputError(f"The {name} cannot be {value!r}.", "Give a number from 0 to 1.")


def _check_choices(name: str, values: Iterable[str], choices: tuple[str, ...]) -> None:
    for value in values:
        if value not in choices:
            raise BadInputError(f"{value!r} is not a {name}.", f"Choose from {', '.join(choices)}.")
