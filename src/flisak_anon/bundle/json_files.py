"""Reading the JSON files that other libraries own, such as a model's configuration."""

import json
from pathlib import Path
from typing import Any

from flisak_anon.errors import BadInputError
from flisak_anon.stored import read_text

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
