"""What the generator knows about a language: its pack's `templates/language.toml`."""

import re
import tomllib
from functools import cache
from pathlib import Path

from pydantic import BaseModel, ConfigDict

from flisak_anon.languages.packs import pack_folders


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Join(_Table):
    """A spelling that changes with the next word, as French "de" does in "d'Anne".

    Where the next word matches `before`, the `ending` of the text so far is replaced by `becomes`.
    """

    ending: re.Pattern[str]
    before: re.Pattern[str]
    becomes: str
    # How many letters the next word loses.
    drops: int = 0


class Names(_Table):
    """A language's own names. Those in a string are separated by spaces, and `_` is a space."""

    faker: tuple[str, ...] = ()
    male: str = ""
    female: str = ""
    surnames: str = ""
    # What the middle name is: a second "given" name, a "patronymic", or the "father"'s first name.
    middle: str = "given"
    # Shapes by weight, with `{}` for each listed name: "von {}", "{}-{}".
    surname_shapes: dict[str, float] = {"{}": 1}
    middle_shapes: dict[str, tuple[str, ...]] = {}
    # The ending of a man's surname, and what a woman's has in its place.
    feminine: dict[str, str] = {}
    # The short forms of each first name.
    short: dict[str, str] = {}
    # Ways to write the script in Latin letters. Each maps letters, or runs of them.
    romanisations: tuple[dict[str, str], ...] = ()


class Language(_Table):
    """The settings of one pack. docs/generator.md describes each key."""

    code: str
    folder: Path
    share: float = 4
    people: dict[str, float] = {"english": 2, "foreign": 2, "polish": 1}
    titles: dict[str, tuple[str, ...]] = {}
    title_share: float = 0.5
    styles: dict[str, float] = {}
    names: Names = Names()
    polish_declension: bool = False
    # By "male_first", "female_surname" and so on: an ending, and its six other cases.
    declension: dict[str, dict[str, str]] = {}
    # A module with `inflect(phrase, case, plural)` and `all_forms(word)`, for the word lists.
    inflector: str | None = None
    joins: tuple[Join, ...] = ()
    attached_prefixes: bool = False


def office_languages() -> dict[str, Language]:
    """Return every language whose pack has a folder of templates, by its code."""
    folders = {code: pack / "templates" for code, pack in pack_folders().items()}
    return {code: _read(code, folder) for code, folder in folders.items() if folder.is_dir()}


@cache
def _read(code: str, folder: Path) -> Language:
    path = folder / "language.toml"
    settings = tomllib.loads(path.read_text(encoding="utf-8")) if path.is_file() else {}
    return Language(code=code, folder=folder, **settings)
