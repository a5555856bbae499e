"""Skipping a step whose inputs are the same as last time, and whose output is still there."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from pydantic_core import to_json

import flisak_anon
from flisak_anon.atomic import write_atomically
from flisak_anon.bundle.hashing import describe_files
from flisak_anon.bundle.layout import list_files
from flisak_anon.bundle.versions import library_versions
from flisak_anon.progress import say

_NOT_CODE = {"__pycache__", "embedded", "_shipped"}


@dataclass(frozen=True, slots=True)
class StepCache:
    """A folder with one file for each finished step: a hash of its inputs and its output."""

    folder: Path

    def run(
        self, step: str, *, inputs: object, do: Callable[[], object], output: Callable[[], object]
    ) -> None:
        """Call `do`, unless it has finished with these `inputs` and left this `output()`."""
        marker = self.folder / step
        if marker.is_file() and marker.read_bytes() == _fingerprint(inputs, output()):
            say(f"{step.capitalize()}: done before, with the same inputs")
            return
        marker.unlink(missing_ok=True)
        do()
        write_atomically(marker, _fingerprint(inputs, output()))


def describe_code(*folders: Path | str) -> object:
    """Return the library versions and the hashes of the files in `folders`, as a step's input.

    A relative folder is in this package. Files are hashed because, in a checkout, code changes
    while the version number does not.
    """
    package = Path(flisak_anon.__file__).parent
    contents = []
    for folder in (package / folder for folder in folders):
        names = [name for name in list_files(folder) if not _NOT_CODE & {*name.split("/")}]
        contents.append(describe_files(folder, names))
    return [library_versions(), contents]


def _fingerprint(*parts: object) -> bytes:
    return hashlib.sha256(to_json(parts)).hexdigest().encode()
