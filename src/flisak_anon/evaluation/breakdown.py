"""One model's predictions on one set, scored and split by form, language, format and kind."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence

from flisak_anon.corpora.labelled import LabelledText
from flisak_anon.evaluation.counts import Counts
from flisak_anon.evaluation.metrics import NameOutcome, TextScore, score_text
from flisak_anon.evaluation.predictions import SetPredictions, TextPredictions
from flisak_anon.evaluation.results import FormFigures, Negatives, SetResult
from flisak_anon.masking.kinds import PERSON, kind_of

ANY_KIND = "ANY"
UNKNOWN_LANGUAGE = "unknown"


def break_down(
    texts: Sequence[LabelledText], predictions: SetPredictions, kinds: Collection[str]
) -> tuple[SetResult, list[Counts]]:
    """Return a set's result without its intervals, and each text's counts for the bootstrap."""
    pairs = list(zip(texts, predictions.texts, strict=True))
    scores = [score_text(text, found.hidden) for text, found in pairs]
    rows = [
        _with_identifier_counts(s.counts, found)
        for s, found in zip(scores, predictions.texts, strict=True)
    ]
    result = SetResult(
        counts=Counts.total(rows),
        timing=predictions.timing,
        by_form=_by_form(name for score in scores for name in score.names),
        by_language=_grouped((text.language or UNKNOWN_LANGUAGE for text in texts), rows),
        by_format=_grouped((text.format for text in texts), rows),
        by_kind=_by_kind(pairs, kinds),
        negatives=_negatives(texts, scores),
    )
    return result, rows


def _with_identifier_counts(counts: Counts, found: TextPredictions) -> Counts:
    return counts.model_copy(
        update={
            "identifier_characters": found.identifier_characters,
            "touched_characters": found.touched_characters,
        }
    )


def _grouped(keys: Iterable[str], rows: Sequence[Counts]) -> dict[str, Counts]:
    groups = defaultdict(list)
    for key, row in zip(keys, rows, strict=True):
        groups[key].append(row)
    return {key: Counts.total(groups[key]) for key in sorted(groups)}


def _by_form(names: Iterable[NameOutcome]) -> dict[str, FormFigures]:
    groups = defaultdict(list)
    for name in names:
        # Without a form, the label still separates nam_liv_person from nam_adj_person.
        groups[name.span.form or name.span.label].append(name)
    return {
        form: FormFigures(
            names=len(group),
            exact=sum(name.exact for name in group),
            name_characters=sum(name.characters for name in group),
            leaked_characters=sum(name.leaked_characters for name in group),
        )
        for form, group in sorted(groups.items())
    }


def _by_kind(
    pairs: Sequence[tuple[LabelledText, TextPredictions]], kinds: Collection[str]
) -> dict[str, Counts]:
    labelled = {kind_of(span.label) for text, _ in pairs for span in text.spans}
    shared = [kind for kind in kinds if kind in labelled]
    if shared in ([], [PERSON]):
        return {}
    selections = {**{kind: [kind] for kind in shared}, ANY_KIND: shared}
    return {
        name: Counts.total(score_text(text, found.entities, chosen).counts for text, found in pairs)
        for name, chosen in selections.items()
    }


def _negatives(texts: Sequence[LabelledText], scores: Sequence[TextScore]) -> dict[str, Negatives]:
    entities = Counter(span.label for text in texts for span in text.spans)
    touched = Counter(span.label for score in scores for span in score.touched)
    return {
        label: Negatives(entities=count, touched=touched[label])
        for label, count in sorted(entities.items())
        if kind_of(label) != PERSON
    }
