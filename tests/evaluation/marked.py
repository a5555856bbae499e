"""Labelled texts and predictions written as marked-up strings: "Pan [Jan Nowak] z [Orlenu|ORG]"."""

import re

from flisak_anon.bundle.hashing import WeightsIdentity
from flisak_anon.corpora.labelled import Corpus, LabelledSpan, LabelledText, rows_sha256
from flisak_anon.evaluation.comparison import compare
from flisak_anon.evaluation.predictions import (
    PredictedSpan,
    Predictions,
    SetPredictions,
    TextPredictions,
)
from flisak_anon.evaluation.report import Bootstrap, Environment, Pipeline
from flisak_anon.evaluation.results import Timing

_MARK = re.compile(r"\[([^\]|]*)(?:\|([^\]|]*))?(?:\|([^\]]*))?\]")
WEIGHTS = WeightsIdentity(by="tensor_digest", sha256="a" * 64)


def gold(marked, **attributes):
    """A mark is [text], [text|label] or [text|label|form]; the label defaults to PERSON."""
    spans, removed = [], 0
    for mark in _MARK.finditer(marked):
        start = mark.start() - removed
        spans.append(LabelledSpan(start, start + len(mark[1]), mark[2] or "PERSON", mark[3]))
        removed += len(mark[0]) - len(mark[1])
    return LabelledText(_MARK.sub(r"\1", marked), tuple(spans), **attributes)


def found(marked):
    return tuple(PredictedSpan(span.start, span.end, span.label) for span in gold(marked).spans)


def corpus(texts, name="mail"):
    texts = tuple(gold(text) if isinstance(text, str) else text for text in texts)
    return Corpus(name, texts, rows_sha256(texts))


def predictions(*answers, weights=WEIGHTS, mode="reference"):
    """Each answer is a corpus, and its texts marked as a model would mark them."""
    return Predictions(
        weights=weights,
        pipeline=Pipeline(mode=mode, threshold=0.4, batch_size=8),
        environment=Environment(
            hardware="a test host",
            versions={"tokenizers": "0.22.2", "transformers": "5.12.0", "onnxruntime": "1.22.0"},
        ),
        kinds=("PERSON", "ORGANIZATION"),
        masked_example="Cześć <PERSON_1>",
        sets={
            data.name: SetPredictions(
                rows_sha256=rows_sha256(data.texts),
                timing=Timing(wall_ms=120, cpu_ms=230),
                texts=tuple(TextPredictions(hidden=found(m), entities=found(m)) for m in marked),
            )
            for data, marked in answers
        },
    )


def evaluated(data, marked, *, weights=WEIGHTS, mode="reference", **others):
    """Return the evaluation of one set; `others` are base=, previous= or variants."""
    return compare(
        predictions((data, marked), weights=weights, mode=mode),
        [data],
        {name: predictions((data, theirs), mode=mode) for name, theirs in others.items()},
        Bootstrap(resamples=200),
    )
