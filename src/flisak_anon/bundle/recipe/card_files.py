"""Finding the card's prose or templates that lie beside a recipe."""

import re
from pathlib import Path

from flisak_anon.bundle.layout import is_safe_path
from flisak_anon.stored import read_text

# A template that names another: {% include "limits.md.j2" %}, {%- extends 'house.md.j2' %}.
_REFERENCE = re.compile(r"""\{%[-+]?\s*(?:include|extends|import|from)\s+["']([^"']+)["']""")
_LARGEST_BYTES = 2**20


def read_card_files(folder: Path, card: str) -> dict[str, str]:
    """Return the file that a recipe's `card` names, first, and then those that it refers to.

    The result is empty if `folder` has no such file, as when `card` names a shipped template.
    """
    candidates = (card, f"{card}.md.j2", f"{card}.md")
    due = [name for name in candidates if _is_beside(folder, name)][:1]
    files: dict[str, str] = {}
    for name in due:  # The list grows as references are found.
        files[name] = read_text(folder / name, _LARGEST_BYTES)
        referred = dict.fromkeys(_REFERENCE.findall(files[name]) if name.endswith(".j2") else ())
        due += [other for other in referred if other not in due and _is_beside(folder, other)]
    return files


def _is_beside(folder: Path, name: str) -> bool:
    return is_safe_path(name) and name.endswith((".md", ".j2")) and (folder / name).is_file()
