"""The scores by which a model is judged while it is being trained or tuned."""

from collections.abc import Sequence

from flisak_anon.bundle.run_record import Scores
from flisak_anon.corpora.labelled import LabelledText
from flisak_anon.evaluation.metrics import score
from flisak_anon.masking.anonymiser import Anonymiser


def person_scores(anonymiser: Anonymiser, texts: Sequence[LabelledText]) -> Scores:
    """Mask the texts with the whole pipeline, and score the persons."""
    results = anonymiser.mask_many([text.text for text in texts])
    counts = score(texts, [result.spans for result in results])
    return Scores(
        texts=counts.texts,
        f1=counts.f1,
        leak_rate=counts.leak_rate,
        texts_with_leak=counts.texts_with_leak,
    )


def describe(scores: Scores) -> str:
    """Return the two figures that matter most, for a progress line."""
    return f"F1 {scores.f1:.3f}, leak {scores.leak_rate:.2%}"
