"""Scoring several models' predictions on the same sets. No model runs here."""

from collections.abc import Mapping, Sequence

from flisak_anon.corpora.labelled import Corpus, rows_sha256
from flisak_anon.errors import BadInputError
from flisak_anon.evaluation import intervals
from flisak_anon.evaluation.breakdown import break_down
from flisak_anon.evaluation.predictions import Predictions, SetPredictions
from flisak_anon.evaluation.report import Bootstrap, EvaluatedSet, Evaluation, ModelResults
from flisak_anon.evaluation.results import Uncertainty

_PREDICT_AGAIN = "Give the model itself, and save its predictions again."


def compare(
    model: Predictions,
    corpora: Sequence[Corpus],
    others: Mapping[str, Predictions],
    bootstrap: Bootstrap,
) -> Evaluation:
    """Score `model` and the others, which are named "base", "previous", or as variants."""
    results, resampled = _results(model, corpora, bootstrap, None)
    other_results = {
        name: _results(other, corpora, bootstrap, resampled)[0] for name, other in others.items()
    }
    return Evaluation(
        source="measured",
        sets={
            corpus.name: EvaluatedSet(sha256=corpus.sha256, rows_sha256=rows_sha256(corpus.texts))
            for corpus in corpora
        },
        bootstrap=bootstrap,
        masked_example=model.masked_example,
        model=results,
        baseline=other_results.pop("base", None),
        previous=other_results.pop("previous", None),
        variants=other_results,
    )


def predictions_for(predictions: Predictions, corpus: Corpus) -> SetPredictions:
    """Return the predictions made for exactly these texts, whatever the set was called then."""
    digest = rows_sha256(corpus.texts)
    found = next((s for s in predictions.sets.values() if s.rows_sha256 == digest), None)
    if found is None:
        raise BadInputError(
            f"The saved predictions were not made on the texts of {corpus.name}.", _PREDICT_AGAIN
        )
    if len(found.texts) != len(corpus.texts) or any(
        span.end > len(text.text)
        for text, row in zip(corpus.texts, found.texts, strict=True)
        for span in row.hidden + row.entities
    ):
        raise BadInputError(f"The saved predictions for {corpus.name} are damaged.", _PREDICT_AGAIN)
    return found


def _results(
    predictions: Predictions,
    corpora: Sequence[Corpus],
    bootstrap: Bootstrap,
    evaluated: Mapping[str, intervals.ResampledRates] | None,
) -> tuple[ModelResults, dict[str, intervals.ResampledRates]]:
    sets, resampled = {}, {}
    for corpus in corpora:
        name = corpus.name
        result, rows = break_down(
            corpus.texts, predictions_for(predictions, corpus), predictions.kinds
        )
        resampled[name] = intervals.resample(rows, name, bootstrap)
        uncertainty = _uncertainty(resampled[name], evaluated[name] if evaluated else None)
        sets[name] = result.model_copy(update=vars(uncertainty))
    results = ModelResults(
        reference=predictions.reference,
        weights=predictions.weights,
        pipeline=predictions.pipeline,
        environment=predictions.environment,
        sets=sets,
        averaged=_uncertainty(
            intervals.averaged(list(resampled.values())),
            intervals.averaged(list(evaluated.values())) if evaluated else None,
        ),
    )
    return results, resampled


def _uncertainty(
    own: intervals.ResampledRates, evaluated: intervals.ResampledRates | None
) -> Uncertainty:
    return Uncertainty(
        intervals=intervals.intervals(own),
        differences=intervals.intervals(intervals.difference(evaluated, own)) if evaluated else {},
    )
