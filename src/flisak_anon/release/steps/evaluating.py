"""A release's evaluation: the saved one if it will do, or else a new one."""

from pathlib import Path

from flisak_anon.bundle import layout
from flisak_anon.bundle.base import pinned_base
from flisak_anon.bundle.downloads import fetch_model, files_to_load
from flisak_anon.bundle.hashing import describe_file, describe_files
from flisak_anon.bundle.manifest import Manifest
from flisak_anon.corpora.labelled import rows_sha256
from flisak_anon.errors import BadInputError
from flisak_anon.evaluation.gates import judge
from flisak_anon.evaluation.report import Evaluation
from flisak_anon.progress import say
from flisak_anon.release.places import record_folder, work_folder
from flisak_anon.release.steps.previous import PreviousRelease
from flisak_anon.release.steps.request import Request
from flisak_anon.release.steps.reuse import Stamps, tooling
from flisak_anon.release.steps.weights import Weights
from flisak_anon.resources import shipped


def saved_evaluation(
    manifest: Manifest, weights: Weights, previous: PreviousRelease | None
) -> Path | None:
    """Return the committed evaluation, if it is of these weights and can answer every gate."""
    recipe = manifest.recipe
    folders = (record_folder(recipe), shipped("artifacts") / recipe.name / recipe.version)
    candidates = [*(folder / layout.EVALUATION for folder in folders), weights.evaluation]
    for path in dict.fromkeys(path for path in candidates if path and path.is_file()):
        if shortcoming := _shortcoming(Evaluation.read(path), manifest, previous):
            say(f"Not using {path}: {shortcoming}")
        else:
            say(f"Using the evaluation in {path}")
            return path
    return None


def measured_evaluation(
    request: Request,
    bundle: Path,
    weights: Weights,
    previous: PreviousRelease | None,
    stamps: Stamps,
) -> Path:
    """Evaluate the bundle on the recipe's sets, beside the base and the previous release."""
    from flisak_anon.evaluation.run import evaluate
    from flisak_anon.training.datasets import load_set

    recipe = request.recipe
    if not recipe.evaluation.sets:
        raise BadInputError(
            f"The recipe {recipe.name} has no set to evaluate on, and no saved evaluation fits.",
            f"Add [[evaluation.sets]], or save one as {record_folder(recipe) / layout.EVALUATION}.",
        )
    corpora = [load_set(recipe, data_set) for data_set in recipe.evaluation.sets]
    # Only a base that the model replaces has a classifier to measure.
    baseline = None
    if recipe.model_kind.base == "replaced":
        baseline = request.base or str(pinned_base(recipe.required_base))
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
        tooling("evaluation", "masking"),
    ]
    stamps.run(
        "evaluate", inputs=inputs, do=measure, output=lambda: path.exists() and describe_file(path)
    )
    return path


def _shortcoming(
    evaluation: Evaluation, manifest: Manifest, previous: PreviousRelease | None
) -> str | None:
    recipe, used = manifest.recipe, evaluation.model.pipeline
    if not manifest.holds(evaluation.weights):
        return "it is of other weights"
    wanted = recipe.evaluation
    if used.mode != wanted.mode or wanted.threshold not in (None, used.threshold):
        return "it was made with other settings than the recipe's"
    if unjudged := [r for r in judge(recipe.gates, evaluation) if r.status == "not judged"]:
        return f"for the gate {unjudged[0].name}, {unjudged[0].detail}"
    if previous and any(gate.against == "previous" for gate in recipe.gates):
        compared = evaluation.previous and evaluation.previous.weights
        its_manifest = previous.repository.manifest(previous.revision)
        if not compared or (its_manifest and not its_manifest.holds(compared)):
            return f"it makes no comparison with {previous.version}"
    return None


def _as_model(previous: PreviousRelease) -> Path | str:
    hub, reference = previous.repository.hub, previous.repository.at(previous.revision.commit)
    say(f"The previous release is {previous.version}, {reference}")
    if hub.is_local:
        return fetch_model(reference, endpoint=hub.endpoint, token=hub.token)
    return str(reference)


def _describe_model(model: Path | str | None) -> object:
    if not isinstance(model, Path):
        return model
    return describe_files(model, files_to_load(layout.list_files(model)))
