"""Where things are: the shipped data folders, the build folder and the user's cache."""

import os
from pathlib import Path
from typing import Literal

_PACKAGE = Path(__file__).parent


def shipped(folder: Literal["release", "model_card", "verify", "artifacts"]) -> Path:
    """Return one of the repository's top-level data folders, of which a wheel carries a copy."""
    in_wheel = _PACKAGE / "_shipped"
    return (in_wheel if in_wheel.is_dir() else _PACKAGE.parents[1]) / folder


def build_folder() -> Path:
    """Return the folder for bundles and all that a rehearsal writes, under the working folder."""
    return Path.cwd() / "artifacts" / "build"


def cache_folder() -> Path:
    """Return the folder for downloaded data and trained weights; `FLISAK_CACHE` moves it."""
    from platformdirs import user_cache_path

    return Path(os.environ.get("FLISAK_CACHE") or user_cache_path("flisak-anon"))
