"""Run as a script inside a consumer's environment, so it imports nothing of this package.

Its arguments are a model's folder, a snippet's file, and the JSON file to write its findings to.
"""

import io
import json
import runpy
import sys
from contextlib import redirect_stdout
from importlib.metadata import version
from pathlib import Path
from typing import Any


def run_snippet(snippet: str) -> dict[str, Any]:
    """Return what a snippet printed, and what it raised."""
    with redirect_stdout(io.StringIO()) as output:
        try:
            runpy.run_path(snippet)
        except Exception as error:  # noqa: BLE001 - any failure is this trial's finding.
            return {
                "printed": output.getvalue(),
                "raised": type(error).__name__,
                "said": str(error),
            }
    return {"printed": output.getvalue(), "raised": None, "said": ""}


def logits_from(folder: str, *, use_safetensors: bool) -> list[float] | None:
    """Return some logits of the model in one weight file; None unless it loads whole."""
    import torch
    from transformers import AutoModelForTokenClassification

    try:
        model, loaded = AutoModelForTokenClassification.from_pretrained(
            folder,
            use_safetensors=use_safetensors,
            output_loading_info=True,
            trust_remote_code=False,
        )
        with torch.no_grad():
            logits: list[float] = model(torch.arange(5, 21)[None]).logits.flatten().tolist()
    except Exception:  # noqa: BLE001 - as above.
        return None
    return None if loaded["missing_keys"] or loaded["mismatched_keys"] else logits


def main(folder: str, snippet: str, out: str) -> None:
    """Write the findings."""
    findings = run_snippet(snippet) | {
        "versions": {name: version(name) for name in ("transformers", "tokenizers", "torch")},
        "logits": {
            "model.safetensors": logits_from(folder, use_safetensors=True),
            "pytorch_model.bin": logits_from(folder, use_safetensors=False),
        },
    }
    Path(out).write_text(json.dumps(findings), "utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
