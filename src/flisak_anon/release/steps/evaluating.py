"""A release's evaluation: a saved one that fits, or else a new one."""

from pathlib import Path

from flisak_anon.bundle import layout
from flisak_anon.bundle.base_model import pinned_base
from flisak_anon.bundle.downloads import fetch_model
from flisak_anon.bundle.hashing import describe_file, describe_files
from flisak_anon.bundle.loaded_files import files_to_load
from flisak_anon.bundle.manifest import Manifest
from flisak_anon.corpora.labelled import rows_sha256
from flisak_anon.errors import BadInputError
from flisak_anon.evaluation.gates import judge
from flisak_anon.evaluation.report import Evaluation
from flisak_anon.hub.downloads import ModelReference
from flisak_anon.progress import say
from flisak_anon.release.history import Release
from flisak_anon.release.records import record_folder, saved_evaluations, work_folder
from flisak_anon.release.steps.cache import StepCache, describe_code
from flisak_anon.release.steps.options import ReleaseOptions
from flisak_anon.release.steps.weights import Weights


def saved_evaluation(manifest: Manifest, weights: Weights, previous: Release | None) -> Path | None:
    """Return a saved evaluation that is of these weights, and has every figure that is needed."""
    candidates = [*saved_evaluations(manifest.recipe), *weights.evaluations]
    for path in dict.fromkeys(path for path in candidates if path.is_file()):
        if reason := _why_unusable(Evaluation.read(path), manifest, previous):
            say(f"Not using {path}: {reason}")
        else:
            say(f"Using the evaluation in {path}")
            return path
    return None


def measured_evaluation(
    options: ReleaseOptions,
    bundle: Path,
    weights: Weights,
    previous: Release | None,
    cache: StepCache,
) -> Path:
    """Evaluate the bundle on the recipe's sets, beside the base and the previous release."""
    from flisak_anon.evaluation.evaluate import evaluate
    from flisak_anon.training.datasets import load_set

    recipe = options.recipe
    if not recipe.evaluation.sets:
        raise BadInputError(
            f"The recipe {recipe.name} has no set to evaluate on, and no saved evaluation fits.",
            f"Add [[evaluation.sets]], or save one as {record_folder(recipe) / layout.EVALUATION}.",
        )
    corpora = [load_set(recipe, data_set) for data_set in recipe.evaluation.sets]
    # Only a base that the model replaces has a classifier to measure.
    baseline = None
    if recipe.model_kind.base == "replaced":
        baseline = options.base or str(pinned_base(recipe.required_base))
    path = work_folder(recipe) / layout.EVALUATION

    def measure() -> None:
        evaluation = evaluate(
            bundle,
            corpora,
            recipe.evaluation,
            baseline=baseline,
            previous=_as_model(previous) if previous else None,
            variants=weights.variants,
        )
        evaluation.write(path)

    models = {"model": bundle, "base": baseline, **weights.variants}
    inputs = [
        {name: _describe_model(model) for name, model in models.items()},
        previous and previous.revision.commit,
        {corpus.name: [corpus.sha256, rows_sha256(corpus.texts)] for corpus in corpora},
        recipe.evaluation.model_dump(exclude={"accepted_misses"}),
        describe_code("evaluation", "masking"),
    ]
    cache.run(
        "evaluate", inputs=inputs, do=measure, output=lambda: path.exists() and describe_file(path)
    )
    return path


def _why_unusable(
    evaluation: Evaluation, manifest: Manifest, previous: Release | None
) -> str | None:
    recipe, used = manifest.recipe, evaluation.model.pipeline
    if not manifest.holds(evaluation.weights):
        return "it is of other weights"
    wanted = recipe.evaluation
    if used.mode != wanted.mode or wanted.threshold not in (None, used.threshold):
        return "it was made with other settings than the recipe's"
    if unjudged := [r for r in judge(recipe.gates, evaluation) if r.status == "not judged"]:
        return f"for the gate {unjudged[0].name}, {unjudged[0].detail}"
    # Without a comparison a regression would be silent, so one is made wherever it can be.
    has_gate = any(gate.against == "previous" for gate in recipe.gates)
    if previous and (has_gate or recipe.evaluation.sets):
        compared = evaluation.previous and evaluation.previous.weights
        its_manifest = previous.manifest()
        if not compared or (its_manifest and not its_manifest.holds(compared)):
            return f"it makes no comparison with {previous.version}"
    return None


def _as_model(previous: Release) -> Path | str:
    say(f"The previous release is {previous.version}, {previous}")
    hub = previous.repository.hub
    if not hub.is_local:
        return str(previous)
    return fetch_model(
        ModelReference(None, previous.repository.name, previous.revision.commit), hub=hub
    )


def _describe_model(model: Path | str | None) -> object:
    if not isinstance(model, Path):
        return model
    return describe_files(model, files_to_load(layout.list_files(model)))
