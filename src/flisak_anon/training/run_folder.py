"""The folder of a resumable run, which remembers what the run was started with."""

import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from pydantic import JsonValue
from pydantic_core import to_jsonable_python

from flisak_anon.errors import BadInputError
from flisak_anon.resources import cache_folder
from flisak_anon.stored import Strict

_INPUTS_FILE = "inputs.json"


class RunInputs(Strict):
    """The settings and data hashes of a run, under keys such as `training.schedule.epochs`."""

    format_version: Literal[1] = 1
    inputs: dict[str, JsonValue]


class RunFolder:
    """Holds intermediate checkpoints in `saves`, and the final model in `checkpoint`."""

    def __init__(self, recipe_name: str, out: Path | None) -> None:
        self.path = (out or cache_folder() / "runs" / recipe_name).absolute()
        self.saves = self.path / "saves"
        self.checkpoint = self.path / "checkpoint"
        self._inputs = self.path / _INPUTS_FILE
        # Hidden files, such as .DS_Store or those of an interrupted write, do not count.
        if not self._inputs.is_file() and (self.path.is_file() or any(self.path.glob("[!.]*"))):
            raise BadInputError(
                f"{self.path} holds something other than a run.", "Give a new or empty folder."
            )

    def discard(self) -> None:
        """Delete the run, its finished checkpoint included."""
        if self._inputs.is_file():
            shutil.rmtree(self.path)

    def refuse_changes(self, inputs: Mapping[str, Any]) -> None:
        """Refuse inputs that differ from those that the run was started with."""
        if not self._inputs.is_file():
            return
        before = RunInputs.read(self._inputs).inputs
        # A key that only one side has is a setting that a later version added.
        changes = [
            f"  {key}: {before[key]} then, {now} now"
            for key, now in _flatten(to_jsonable_python(inputs)).items()
            if before.get(key, now) != now
        ]
        if changes:
            raise BadInputError(
                "\n".join([f"The run in {self.path} was started with other settings:", *changes]),
                "Put them back, give another --out, or delete that run with --restart.",
            )

    def start(self, inputs: Mapping[str, Any]) -> None:
        """Note what the run is started with."""
        RunInputs(inputs=_flatten(to_jsonable_python(inputs))).write(self._inputs)


def _flatten(table: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in table.items():
        if isinstance(value, dict):
            # The table gets a key too, so that adding or removing a whole table is noticed.
            flat |= {f"{prefix}{key}": "given", **_flatten(value, f"{prefix}{key}.")}
        else:
            flat[f"{prefix}{key}"] = value
    return flat
