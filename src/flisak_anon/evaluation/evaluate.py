"""Evaluating a model, beside any others, on labelled sets."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from flisak_anon.bundle.recipe.evaluation import EvaluationSettings
from flisak_anon.corpora.labelled import Corpus
from flisak_anon.errors import BadInputError
from flisak_anon.evaluation.comparison import compare, predictions_for
from flisak_anon.evaluation.measuring import LocatedModel, locate, measure
from flisak_anon.evaluation.predictions import LARGEST_PREDICTIONS_BYTES, Predictions
from flisak_anon.evaluation.report import Bootstrap, Evaluation

# A folder, `owner/name@revision`, or predictions that were made before, in memory or in a file.
Model = str | Path | Predictions


def evaluate(
    model: Model,
    corpora: Sequence[Corpus],
    settings: EvaluationSettings,
    *,
    baseline: Model | None = None,
    previous: Model | None = None,
    variants: Mapping[str, Model] | None = None,
    bootstrap: Bootstrap | None = None,
) -> Evaluation:
    """Run each model over the sets, one model in memory at a time, and compare them."""
    others = compared_models(baseline, previous, variants or {})
    first, *rest = predict([model, *others.values()], corpora, settings)
    return compare(first, corpora, dict(zip(others, rest, strict=True)), bootstrap or Bootstrap())


def compared_models(
    baseline: Model | None, previous: Model | None, variants: Mapping[str, Model]
) -> dict[str, Model]:
    """Return the models to compare with, under the names that gates and cards know them by."""
    if taken := sorted({"base", "previous"} & variants.keys()):
        raise BadInputError(f"A variant cannot be called {taken[0]}.", "Give it another name.")
    named = {"base": baseline, "previous": previous, **variants}
    return {name: model for name, model in named.items() if model is not None}


def predict(
    models: Sequence[Model],
    corpora: Sequence[Corpus],
    settings: EvaluationSettings,
    *,
    device: str = "cpu",
    threads: int | None = None,
) -> list[Predictions]:
    """Return each model's predictions. All are found and checked before the first one runs."""
    if not corpora:
        raise BadInputError(
            "There is no set to evaluate on.", "Give --data, or sets in the recipe."
        )
    name, times = Counter(corpus.name for corpus in corpora).most_common(1)[0]
    if times > 1:
        raise BadInputError(f"Two sets are called {name}.", "Name them: --data NAME=FILE.")
    found = [_find(model, corpora, settings) for model in models]
    return [
        measure(model, corpora, settings, device=device, threads=threads)
        if isinstance(model, LocatedModel)
        else model
        for model in found
    ]


def _find(
    model: Model, corpora: Sequence[Corpus], settings: EvaluationSettings
) -> Predictions | LocatedModel:
    if not isinstance(model, Predictions):
        if not Path(model).is_file() or Path(model).suffix.lower() != ".json":
            return locate(model)
        model = Predictions.read(Path(model), largest_bytes=LARGEST_PREDICTIONS_BYTES)
    made = model.pipeline
    if made.mode != settings.mode or settings.threshold not in (None, made.threshold):
        raise BadInputError(
            f"The saved predictions are of the {made.mode} mode, at threshold {made.threshold}.",
            "Evaluate with those settings, or give the model itself.",
        )
    for corpus in corpora:
        predictions_for(model, corpus)  # This raises if they were made on other texts.
    return model
