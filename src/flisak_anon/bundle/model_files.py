"""What a model's configuration and tokenizer files say, read without transformers."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from flisak_anon.bundle import layout
from flisak_anon.errors import BadInputError
from flisak_anon.stored import read_text

# A tokenizer.json that has these applies them silently for everyone who reads it directly.
BUILT_IN_SETTINGS = ("truncation", "padding")
# The name that transformers gives a label which was never named: LABEL_0.
_UNNAMED_LABEL = re.compile(r"LABEL_\d+")
# XLM-R's tokenizer.json, with its 250,002 pieces, takes 17 MiB.
_LARGEST_BYTES = 64 * 2**20


def read_json_object(path: Path) -> dict[str, Any]:
    """Return the object in a JSON file of bounded size."""
    remedy = "Restore it from the place where the model was saved."
    try:
        content = json.loads(read_text(path, _LARGEST_BYTES))
    except (ValueError, RecursionError) as error:
        raise BadInputError(f"{path} is not valid JSON: {error}.", remedy) from None
    if not isinstance(content, dict):
        raise BadInputError(f"{path} does not hold a JSON object.", remedy)
    return content


def read_labels(folder: Path) -> list[str]:
    """Return the labels of a folder's configuration, in the order of their ids."""
    path = folder / layout.CONFIG
    names = read_json_object(path).get("id2label")
    if isinstance(names, dict) and names:
        labels = [names.get(str(number)) for number in range(len(names))]
        if all(isinstance(label, str) for label in labels):
            return [str(label) for label in labels]
    raise BadInputError(
        f"{path} has no `id2label` that names each label from 0 on.",
        "Save a token classifier with `id2label` and `label2id` set.",
    )


def label_fault(labels: Sequence[str], entities: Sequence[str] = ()) -> str | None:
    """Say what is wrong with a model's labels, which must be the tags of `entities` if given."""
    if unnamed := [label for label in labels if _UNNAMED_LABEL.fullmatch(label)]:
        return f"{len(unnamed)} of its labels have no real name, such as {unnamed[0]}"
    if len(set(labels)) < len(labels):
        return "two of its labels have the same name"
    expected = {"O", *(f"{side}-{entity}" for entity in entities for side in "BI")}
    if entities and (differing := sorted(expected.symmetric_difference(labels))):
        return f"its labels are not the recipe's: they differ in {some_of(differing)}"
    return None


def read_vocabulary(folder: Path) -> dict[str, int] | None:
    """Return each piece's id, from the file that a tokenizer would be built from, if any."""
    pieces: Any
    if (path := folder / layout.TOKENIZER).is_file():
        match read_json_object(path).get("model"):
            # A Unigram model lists [piece, score] pairs. Other models map each piece to its id.
            case {"vocab": list(scored)} if all(isinstance(row, list) and row for row in scored):
                pieces = {str(row[0]): number for number, row in enumerate(scored)}
            case {"vocab": pieces}:
                pass
            case _:
                pieces = None
    elif (path := folder / "vocab.json").is_file():
        pieces = read_json_object(path)
    elif (path := folder / "vocab.txt").is_file():
        lines = read_text(path).removesuffix("\n").split("\n")
        pieces = {piece: number for number, piece in enumerate(lines)}
    else:
        return None
    if not (pieces and isinstance(pieces, dict) and all(type(n) is int for n in pieces.values())):
        raise BadInputError(f"{path} holds no vocabulary.", "Save the tokenizer again.")
    return pieces


def some_of(names: Sequence[str], shown: int = 4) -> str:
    """List the first few names, and count the rest."""
    rest = f" and {len(names) - shown:,} more" if len(names) > shown else ""
    return ", ".join(names[:shown]) + rest
