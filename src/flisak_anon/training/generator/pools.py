"""The pools of templates and word lists in `templates/`, and which entries a split may use."""

import hashlib
import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

_HEADING = re.compile(r"== (\w+)(?: (nam_\w+|address|birth_date))?( held-out| shared)?")
_LIST_FILE = "lists.txt"
_HELD_OUT_OF_A_LIST = 0.3
_TEST_ONLY_TEMPLATES = 0.2


@dataclass(frozen=True, slots=True)
class Pool:
    """Entries to draw from. One with a label makes each entry a whole entity."""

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


@cache
def load_pools(language: str) -> dict[str, Pool]:
    """Read a language's pools, by name."""
    pools = {}
    folder = files("flisak_anon.training.generator") / "templates" / language
    for file in sorted(folder.iterdir(), key=lambda file: file.name):
        if file.name.endswith(".txt"):
            lines = file.read_text(encoding="utf-8").splitlines()
            pools.update(_read_sections(lines, is_list=file.name == _LIST_FILE))
    return pools


def _read_sections(lines: list[str], *, is_list: bool) -> dict[str, Pool]:
    sections: list[tuple[re.Match[str], list[str]]] = []
    for line in lines:
        if heading := _HEADING.fullmatch(line):
            sections.append((heading, []))
        elif line and not line.startswith("# "):
            sections[-1][1].extend(line.split("; ") if is_list else [line])

    pools = {}
    for heading, entries in sections:
        name, label, flag = heading.groups()
        if is_list:
            share = _HELD_OUT_OF_A_LIST if flag == " held-out" else 0
        else:
            share = 0 if flag == " shared" else _TEST_ONLY_TEMPLATES
        # Ordered by hash, the held-out part depends on neither the seed nor the order in the file.
        ordered = sorted(set(entries), key=lambda entry: hashlib.sha256(entry.encode()).digest())
        cut = round(len(ordered) * share)
        pools[name] = Pool(label, is_list, tuple(ordered[cut:]), tuple(ordered[:cut]))
    return pools
