"""The tables of names that ship with the package."""

import tomllib
from functools import cache
from importlib.resources import files


@cache
def sections(file: str) -> dict[str, dict[str, str]]:
    """Return a file in `data/`."""
    return tomllib.loads((files(__package__) / "data" / f"{file}.toml").read_text(encoding="utf-8"))


@cache
def table(file: str, section: str) -> dict[str, tuple[str, ...]]:
    """Return a section of a file in `data/`, each value split into its words."""
    return {key: tuple(words.split()) for key, words in sections(file)[section].items()}
