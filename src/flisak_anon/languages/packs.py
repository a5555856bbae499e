"""Finds the language packs and reads their data files.

A pack is a folder here that is named by its language code, such as `de`. Nothing lists the
packs, so adding a language is adding a folder.
"""

import tomllib
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parent


def pack_folders() -> dict[str, Path]:
    """Return the folder of each pack by its language code, in alphabetical order."""
    return {
        folder.name: folder
        for folder in sorted(ROOT.iterdir())
        if folder.is_dir() and folder.name.isalpha()
    }


def read_tables(name: str) -> dict[str, dict[str, Any]]:
    """Return `NAME.toml` of every pack that has such a file, by language code."""
    paths = {code: folder / f"{name}.toml" for code, folder in pack_folders().items()}
    return {
        code: tomllib.loads(path.read_text(encoding="utf-8"))
        for code, path in paths.items()
        if path.is_file()
    }
