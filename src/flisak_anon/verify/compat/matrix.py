"""Running the trial in every environment, and comparing each result with this environment's."""

import json
import math
import platform
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from flisak_anon.bundle import layout
from flisak_anon.bundle.compat import Compatibility, SnippetOutcome, Trial
from flisak_anon.bundle.kinds import DROP_IN
from flisak_anon.bundle.manifest import read_manifest
from flisak_anon.bundle.recipe.loading import load_recipe, shipped_recipes
from flisak_anon.errors import BadInputError, CheckFailedError
from flisak_anon.model_card.templates import render_snippet
from flisak_anon.progress import say
from flisak_anon.verify.compat import sample, trial
from flisak_anon.verify.compat.environments import (
    ConsumerEnvironment,
    build_environment,
    read_environments,
)
from flisak_anon.verify.runner import verify

Findings = dict[str, Any]
_LOGIT_TOLERANCE = 1e-3


def try_environments(bundle: Path | None = None) -> Compatibility:
    """Try a bundle, or else a sample model, in each environment of the table."""
    environments = read_environments()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        model, description = _prepare(bundle, scratch)
        reference = run_trial(Path(sys.executable), model, scratch)
        if reference["raised"] or None in reference["logits"].values():
            raise CheckFailedError(
                "The model fails with the versions that are installed here.",
                "Run `flisak-anon verify` on it.",
            )
        trials = []
        for number, environment in enumerate(environments):
            say(f"Trying {environment.name}: {' '.join(environment.install)}")
            python = build_environment(environment, scratch / f"environment-{number}")
            trials.append(judge_trial(environment, run_trial(python, model, scratch), reference))
    return Compatibility(model=description, python=platform.python_version(), trials=tuple(trials))


def run_trial(python: Path, model: Path, scratch: Path) -> Findings:
    """Run `scratch`/snippet.py and load both weight files, under the given Python."""
    out = scratch / "findings.json"
    out.unlink(missing_ok=True)
    arguments = [python, "-I", trial.__file__, model, scratch / "snippet.py", out]
    ran = subprocess.run(list(map(str, arguments)), capture_output=True, text=True)
    if ran.returncode:
        reason = (ran.stderr.strip().splitlines() or [f"status {ran.returncode}"])[-1]
        raise CheckFailedError(f"The trial crashed: {reason}", "Check verify/consumers.toml.")
    findings: Findings = json.loads(out.read_bytes())
    return findings


def judge_trial(environment: ConsumerEnvironment, found: Findings, reference: Findings) -> Trial:
    """Say what the snippet did, and whether each weight file gave the reference's logits."""
    outcome: SnippetOutcome = "failed"
    if found["raised"] == "AssertionError" and "tokenizers" in found["said"]:
        outcome, detail = "stopped", found["said"]
    elif found["raised"]:
        # The message is left out of the result, which is published: it may name local paths.
        say(f"  {found['raised']}: {found['said']}")
        detail = f"The snippet raised {found['raised']}."
    elif found["printed"] != reference["printed"]:
        detail = "The snippet masked the example mail differently."
    else:
        outcome, detail = "works", ""
    expected = reference["logits"][layout.SAFETENSORS]
    return Trial(
        name=environment.name,
        versions=found["versions"],
        expected=environment.expected,
        snippet=outcome,
        weight_files={name: _agree(logits, expected) for name, logits in found["logits"].items()},
        detail=detail,
    )


def _agree(logits: list[float] | None, expected: list[float]) -> bool:
    return (
        logits is not None
        and len(logits) == len(expected)
        and all(
            math.isclose(ours, theirs, abs_tol=_LOGIT_TOLERANCE)
            for ours, theirs in zip(logits, expected, strict=True)
        )
    )


def _prepare(bundle: Path | None, scratch: Path) -> tuple[Path, str]:
    if bundle is None:
        model, description = scratch / "model", sample.DESCRIPTION
        sample.write_sample(model)
        recipes = map(load_recipe, shipped_recipes())
        recipe = next(recipe for recipe in recipes if recipe.model_kind is DROP_IN)
    else:
        recipe = read_manifest(bundle).recipe
        if not recipe.model_kind.uses_transformers:
            raise BadInputError(f"{bundle} does not use transformers.", "Give another bundle.")
        verify(bundle, quick=True).raise_if_failed()
        model, description = bundle.absolute(), f"{recipe.name} {recipe.version}"
    (scratch / "snippet.py").write_text(render_snippet(recipe, str(model)), "utf-8")
    return model, description
