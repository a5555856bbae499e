"""The tables of names that ship with the package."""

import tomllib
from functools import cache
from importlib.resources import files


@cache
def table(file: str, section: str) -> dict[str, tuple[str, ...]]:
    """Return a section of a file in `data/`, each value split into its words."""
    text = (files(__package__) / "data" / f"{file}.toml").read_text(encoding="utf-8")
    return {key: tuple(words.split()) for key, words in tomllib.loads(text)[section].items()}
