"""Scoring a model on validation text, choosing the best checkpoint, and early stopping."""

from collections.abc import Sequence

from flisak_anon.bundle.recipe.training import Selection
from flisak_anon.bundle.run_record import Scores, Validation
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
    """Return the F1 and the leak rate, for a progress line."""
    return f"F1 {scores.f1:.3f}, leak {scores.leak_rate:.2%}"


def is_eligible(rule: Selection, real: Scores | None, base: Scores | None) -> bool:
    """Tell whether a checkpoint's F1 on real text meets `lowest_f1` and `largest_f1_drop`."""
    minimums = [rule.lowest_f1 or 0.0]
    if base and rule.largest_f1_drop is not None:
        minimums.append(base.f1 - rule.largest_f1_drop)
    return real is None or real.f1 >= max(minimums)


def best(rule: Selection, validations: Sequence[Validation]) -> Validation | None:
    """Return the best eligible checkpoint. By default that is the one that leaks least."""

    def rank(validation: Validation) -> tuple[float, ...]:
        preferred = validation.real if rule.rank_on == "real" else validation.synthetic
        scores = preferred or validation.real or validation.synthetic
        assert scores is not None  # a recipe without any validation text is refused
        by_leak = (scores.leak_rate, scores.texts_with_leak, -scores.f1, validation.step)
        return (-scores.f1, *by_leak) if rule.rank_first_by == "f1" else by_leak

    return min((each for each in validations if each.eligible), key=rank, default=None)


def has_run_out_of_patience(rule: Selection, validations: Sequence[Validation]) -> bool:
    """Tell whether `patience` evaluations have passed since the best one."""
    best_so_far = best(rule, validations)
    if rule.patience is None or best_so_far is None:
        return False
    return sum(each.step > best_so_far.step for each in validations) >= rule.patience
