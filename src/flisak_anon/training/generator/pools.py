"""The pools of templates and word lists in the language packs, and which entries a split may use.

The profiles `0.1.0` and `extended` read only a pack's `templates/extended/`, which must never
change. The profile `office` adds the rest of `templates/`, and the templates that all languages
have in common.
"""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path

from flisak_anon.languages.packs import pack_folders

_COMMON_TEMPLATES = Path(__file__).parent / "common_templates"
# "== greeting", "== city nam_loc_gpe_city", "== brand nam_pro_brand held-out"
_HEADING = re.compile(r"== (\w+)(?: (nam_\w+|address|birth_date))?( held-out| shared)?")
# "<faker job.pl_PL.jobs>", or "<faker lorem.pl_PL.word_list without-names>"
_FAKER_LIST = re.compile(r"<faker (\w+\.\w+)\.(\w+)( without-names)?>")
# Words with spaces, hyphens or apostrophes between them: "Villeneuve-d'Ascq", but no "Chef (m/f)".
_PLAIN_WORDS = re.compile(r"[^\W\d_]{2,}(?:[ '’-][^\W\d_]+)*")
_LIST_FILE_ENDING = "lists.txt"
_HELD_OUT_OF_A_LIST = 0.3
_TEST_ONLY_TEMPLATES = 0.2


@dataclass(frozen=True, slots=True)
class Pool:
    """The templates or list entries under one heading. With a label, each is a whole entity.

    `held_out` are those that training never sees, and `common` the rest.
    """

    label: str | None
    is_list: bool
    common: tuple[str, ...]
    held_out: tuple[str, ...]

    def entries(self, split: str) -> tuple[str, ...]:
        """Return what a split draws from.

        Validation and test take only the unseen part of a list; the test alone adds the unseen
        templates to the others.
        """
        if self.is_list:
            return self.common if split == "train" else self.held_out or self.common
        return self.common + self.held_out if split == "test" else self.common

    def extended_by(self, other: "Pool") -> "Pool":
        """Return one pool with the entries of both. One in both is held out as here."""
        known = {*self.common, *self.held_out}
        return Pool(
            self.label or other.label,
            self.is_list,
            self.common + tuple(entry for entry in other.common if entry not in known),
            self.held_out + tuple(entry for entry in other.held_out if entry not in known),
        )


@cache
def load_pools(language: str) -> dict[str, Pool]:
    """Read the pools of the profiles `0.1.0` and `extended`, by name."""
    return _read_folders([pack_folders()[language] / "templates" / "extended"])


@cache
def load_office_pools(templates: Path) -> dict[str, Pool]:
    """Read the pools of the profile `office` for the pack with this folder of templates."""
    return _read_folders([templates / "extended", templates, _COMMON_TEMPLATES])


def _read_folders(folders: Iterable[Path]) -> dict[str, Pool]:
    pools: dict[str, Pool] = {}
    for file in (file for folder in folders for file in sorted(folder.glob("*.txt"))):
        for name, pool in _read_file(file):
            pools[name] = pools[name].extended_by(pool) if name in pools else pool
    return pools


def _read_file(file: Path) -> list[tuple[str, Pool]]:
    is_list = file.name.endswith(_LIST_FILE_ENDING)
    sections: list[tuple[re.Match[str], list[str]]] = []
    for line in file.read_text(encoding="utf-8").splitlines():
        if heading := _HEADING.fullmatch(line):
            sections.append((heading, []))
        elif faker_list := _FAKER_LIST.fullmatch(line):
            sections[-1][1].extend(_faker_entries(*faker_list.groups()))
        elif line and not line.startswith("# "):
            sections[-1][1].extend(line.split("; ") if is_list else [line])

    pools = []
    for heading, entries in sections:
        name, label, flag = heading.groups()
        if is_list:
            share = _HELD_OUT_OF_A_LIST if flag == " held-out" else 0
        else:
            share = 0 if flag == " shared" else _TEST_ONLY_TEMPLATES
        # Ordered by hash, the held-out part depends on neither the seed nor the order in the file.
        ordered = sorted(set(entries), key=lambda entry: hashlib.sha256(entry.encode()).digest())
        cut = round(len(ordered) * share)
        pools.append((name, Pool(label, is_list, tuple(ordered[cut:]), tuple(ordered[:cut]))))
    return pools


def _faker_entries(provider: str, attribute: str, without_names: str | None) -> list[str]:
    """Return a list of Faker's, without the entries that have digits or punctuation."""
    listed = getattr(import_module(f"faker.providers.{provider}").Provider, attribute)
    entries = [entry for entry in listed if _PLAIN_WORDS.fullmatch(entry)]
    if not without_names:
        return entries
    # Capitalised and alone, "mark" is a name, and must not be left unlabelled as a word.
    locale = provider.partition(".")[2]
    first_names = set(import_module(f"faker.providers.person.{locale}").Provider.first_names)
    return [
        entry for entry in entries if entry == entry.lower() and entry.title() not in first_names
    ]
