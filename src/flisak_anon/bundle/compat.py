"""The result of `make compat`: what the card's snippet did under each set of library versions."""

from typing import Literal

from flisak_anon.resources import shipped
from flisak_anon.stored import Strict

RESULT_FILE = "compat.json"
# `stopped` means that the snippet's assert failed, as it should under a tokenizer that loses text.
SnippetOutcome = Literal["works", "stopped", "failed"]


class Trial(Strict):
    """One environment. `versions` are those that were really installed."""

    name: str
    versions: dict[str, str]
    expected: SnippetOutcome
    snippet: SnippetOutcome
    # Whether each weight file loaded alone and whole, and gave the expected logits.
    weight_files: dict[str, bool]
    detail: str = ""

    @property
    def as_expected(self) -> bool:
        """Tell whether the snippet did what it should, and every weight file loaded."""
        return self.snippet == self.expected and all(self.weight_files.values())


class Compatibility(Strict):
    """Stored as `artifacts/compat.json`. `model` says what the trials were run on."""

    format_version: Literal[1] = 1
    model: str
    python: str
    trials: tuple[Trial, ...]


def read_compatibility() -> Compatibility | None:
    """Return the committed result, if there is one."""
    path = shipped("artifacts") / RESULT_FILE
    return Compatibility.read(path) if path.is_file() else None
