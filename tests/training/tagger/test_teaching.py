import re

import numpy as np
import pytest

from flisak_anon.corpora.labelled import CorpusDocument, LabelledText
from flisak_anon.errors import BadInputError
from flisak_anon.masking.models.classifier import Tokens
from flisak_anon.training.tagger.teaching import (
    choose_passages,
    cut_passages,
    label_passages,
    score_passages,
)


class Listed:
    """A model whose tokens match `token`, and that gives each listed one a probability."""

    labels = ("O", "B-PERSON", "I-PERSON")
    longest_window = 510

    def __init__(self, probabilities, token=r"\w+|\S"):
        self._probabilities, self._token = probabilities, token

    def tokenise(self, text):
        found = list(re.finditer(self._token, text))
        rows = np.array([self._probabilities.get(each[0], (0, 0)) for each in found], float)
        starts, ends = np.array([each.span() for each in found]).T
        return Tokens(rows, starts, ends)

    def logits(self, windows):
        return [np.log(np.column_stack([1 - w.sum(axis=1), w]) + 1e-9) for w in windows]


@pytest.mark.parametrize(
    ("tagger_share", "expected"),
    [
        (0, [("Ola Wilczek", "PERSON"), ("Ewa", "PERSON"), ("Róża", "unsure")]),
        (0.5, [("Ola Wilczek", "unsure"), ("Ewa", "unsure"), ("Róża", "PERSON")]),
    ],
)
def test_words_are_labelled_by_the_mean_and_doubt_is_marked(tmp_path, tagger_share, expected):
    pieces = {"Ola": (0.9, 0), "Wilc": (0, 0.9), "zek": (0, 0.7), "Ewa": (0.9, 0), "Róża": (0.3, 0)}
    teacher, tagger = Listed(pieces, r"\w{1,4}|\S"), Listed({"Róża": (0.9, 0)})
    text = "Ola Wilczek Ewa i Róża"
    score_passages([text, "Ewa."], teacher, tagger, tmp_path / "scores.npz")
    (labelled,) = label_passages(["Unread.", text], tmp_path / "scores.npz", tagger, tagger_share)
    assert [(text[span.start : span.end], span.label) for span in labelled.spans] == expected


def test_damaged_scores_are_refused(tmp_path):
    (tmp_path / "scores.npz").write_bytes(b"PK\3\4 cut short")
    with pytest.raises(BadInputError, match="Cannot read the teacher's scores"):
        label_passages(["Ewa."], tmp_path / "scores.npz", Listed({}), 0)


def test_the_teachers_time_goes_to_new_names():
    lines = [f"Pisze Ola {n}." for n in range(50)] + [f"Nic nowego {n}." for n in range(50)]
    lines += ["Pisze Ewa.", "Pisze Iga."]
    documents = [CorpusDocument("", (LabelledText(line, ()),)) for line in lines]
    tagger = Listed(dict.fromkeys(("Ola", "Ewa", "Iga"), (0.6, 0)))
    chosen = choose_passages(cut_passages(documents), tagger, 40)
    assert {"Pisze Ewa.", "Pisze Iga."} < set(chosen)
    assert len(chosen) <= 5


def test_a_long_document_is_cut_between_sentences_and_loses_nothing():
    text = " ".join(f"To jest zdanie {n}." for n in range(200))
    chosen = cut_passages([CorpusDocument("", (LabelledText(text, ()),))])
    assert all(len(each) <= 700 and each.endswith(".") for each in chosen)
    assert " ".join(sorted(chosen, key=text.index)) == text
