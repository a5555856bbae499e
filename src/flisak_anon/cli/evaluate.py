"""`flisak-anon evaluate`."""

import os
from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from flisak_anon.errors import BadInputError

if TYPE_CHECKING:
    from flisak_anon.bundle.recipe import Recipe


class _Mode(StrEnum):
    DEFAULT = "default"
    REFERENCE = "reference"


def _option(metavar: str, text: str) -> object:
    return typer.Option(metavar=metavar, help=text)


def evaluate(
    model: Annotated[
        str, typer.Argument(help="A folder, owner/name@revision, embedded, or saved predictions.")
    ],
    # Click gives an option one value, so the rest of `--data A B` arrives here.
    more_data: Annotated[list[str] | None, typer.Argument(hidden=True, metavar="[SET]...")] = None,
    data: Annotated[
        list[str] | None, _option("SET...", "IOB or JSON Lines files, each FILE or NAME=FILE.")
    ] = None,
    out: Annotated[Path | None, _option("FILE", "Write the evaluation JSON.")] = None,
    recipe: Annotated[
        str | None, _option("NAME", "Use a recipe's settings and gates; without --data, its sets.")
    ] = None,
    baseline: Annotated[str | None, _option("M", "The base, to measure beside the model.")] = None,
    previous: Annotated[str | None, _option("M", "The previous release, to measure too.")] = None,
    variant: Annotated[list[str] | None, _option("NAME=M", "Any other model to measure.")] = None,
    mode: Annotated[
        _Mode | None, typer.Option(help="The pipeline. [default: the recipe's or bundle's]")
    ] = None,
    threshold: Annotated[float | None, _option("SCORE", "The score that a name needs.")] = None,
    batch_size: Annotated[int | None, _option("N", "Windows read at a time.")] = None,
    documents: Annotated[
        list[str] | None, _option("[NAME=]PREFIX", "Keep the documents with this id prefix.")
    ] = None,
    language: Annotated[
        list[str] | None, _option("[NAME=]CODE", "The language of texts that do not say.")
    ] = None,
    html: Annotated[
        Path | None, _option("FILE", "Write each miss and false alarm in its context.")
    ] = None,
    save_predictions: Annotated[
        Path | None, _option("FILE.json", "Keep the predictions, to give later in a model's place.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="Seed of the bootstrap.")] = 0,
    device: Annotated[str, typer.Option(help="cpu, cuda or cuda:N.")] = "cpu",
    threads: Annotated[int | None, typer.Option(min=1, help="Threads for the model.")] = None,
) -> None:
    """Measure how much a model leaks on labelled sets, beside any other models."""
    from flisak_anon.atomic import write_atomically
    from flisak_anon.bundle.recipe import load_recipe
    from flisak_anon.bundle.recipe.evaluation import EvaluationSettings
    from flisak_anon.evaluation.comparison import compare
    from flisak_anon.evaluation.error_page import render_error_page
    from flisak_anon.evaluation.evaluate import compared_models, predict
    from flisak_anon.evaluation.gates import judge
    from flisak_anon.evaluation.given_sets import read_given_sets
    from flisak_anon.evaluation.report import Bootstrap
    from flisak_anon.evaluation.terminal import print_evaluation
    from flisak_anon.masking.models.loading import EMBEDDED, is_embedded
    from flisak_anon.training.datasets import load_set

    given = [*(data or ()), *(more_data or ())]
    others = compared_models(baseline, previous, _variants(variant or ()))
    _check_outputs([out, html, save_predictions], [model, *given, *map(str, others.values())])
    folder = EMBEDDED if is_embedded(model) else Path(model)
    known = load_recipe(recipe) if recipe else _recipe_of_bundle(folder)
    chosen = {"mode": mode and mode.value, "threshold": threshold, "batch_size": batch_size}
    settings = EvaluationSettings.parse(
        (vars(known.evaluation) if known else {})
        | {key: value for key, value in chosen.items() if value is not None},
        "The command line",
    )
    corpora = read_given_sets(
        given, documents=documents or (), languages=language or (), recipe=known
    )
    if recipe and known and not given:
        corpora = [load_set(known, data_set) for data_set in settings.sets]

    models = [model, *others.values()]
    own, *beside = predict(models, corpora, settings, device=device, threads=threads)
    evaluation = compare(own, corpora, dict(zip(others, beside, strict=True)), Bootstrap(seed=seed))
    if out:
        evaluation.write(out)
    if save_predictions:
        write_atomically(save_predictions, own.model_dump_json() + "\n")
    if html:
        write_atomically(html, render_error_page(corpora, own), private=True)
    print_evaluation(evaluation, judge(known.gates, evaluation) if known else ())


def _recipe_of_bundle(folder: Path) -> "Recipe | None":
    from flisak_anon.bundle.layout import MANIFEST
    from flisak_anon.bundle.manifest import read_manifest

    return read_manifest(folder).recipe if (folder / MANIFEST).is_file() else None


def _variants(given: Sequence[str]) -> dict[str, str]:
    variants = {name: model for name, _, model in (one.partition("=") for one in given)}
    if len(variants) < len(given) or not all(name and model for name, model in variants.items()):
        raise BadInputError("Each --variant needs a name of its own.", "Write it as NAME=MODEL.")
    return variants


def _check_outputs(outputs: Sequence[Path | None], inputs: Sequence[str]) -> None:
    """Refuse now what would otherwise fail, or destroy an input, after the models have run."""
    taken = {Path(part).resolve() for one in inputs for part in (one, one.partition("=")[2])}
    for path in filter(None, outputs):
        folder = next(parent for parent in path.absolute().parents if parent.exists())
        if (
            path.is_dir()
            or not folder.is_dir()
            or not (path.exists() or os.access(folder, os.W_OK))
        ):
            raise BadInputError(f"Cannot write a file at {path}.", "Choose another path.")
        if path.resolve() in taken:
            raise BadInputError(
                f"{path} is also an input or another output.", "Choose another path."
            )
        taken.add(path.resolve())
