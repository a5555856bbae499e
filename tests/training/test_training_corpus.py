import re
import shutil
from random import Random

import pytest

from flisak_anon.bundle.hashing import file_sha256
from flisak_anon.bundle.recipe import load_recipe
from flisak_anon.bundle.recipe.data import ReaderSettings
from flisak_anon.bundle.recipe.training import TrainingSource
from flisak_anon.corpora.reading import read_documents
from flisak_anon.errors import BadInputError
from flisak_anon.training.corpus import build_corpus
from flisak_anon.training.sampling import hold_out
from tests.training.small_runs import small


def sentence_numbers(texts):
    return {number for text in texts for number in re.findall(r"\d+", text.text)}


@pytest.mark.parametrize("name", ["flisak-anon", "open"])
def test_held_out_real_text_never_reaches_training(real_text, name):
    corpus = build_corpus(small(name))
    held_out = sentence_numbers(corpus.real_validation)
    assert len(held_out) == 15
    assert held_out.isdisjoint(sentence_numbers(corpus.texts[corpus.summary.mails :]))


def test_the_seed_decides_the_corpus(real_text):
    first, again = (build_corpus(small("open")).summary for _ in range(2))
    assert first == again
    assert first.swapped > 0
    assert build_corpus(small("open", {"training.seed": 1})).summary.sha256 != first.sha256


def test_thinning_keeps_every_sentence_with_a_person(real_text):
    thinned = {"training.replay.share_without_persons": 0, "training.replay.swapped_copies": 0}
    corpus = build_corpus(small("open", thinned))
    kept = sentence_numbers(corpus.texts[corpus.summary.mails :])
    assert kept == {str(n) for n in range(0, 150, 3)} - sentence_numbers(corpus.real_validation)


def test_document_marks_are_followed_where_a_file_has_them(tmp_path):
    file = tmp_path / "marked.iob"
    file.write_text("-DOCSTART FILE a\nRaz\tO\n\nDwa\tO\n\n-DOCSTART FILE b\nTrzy\tO\n")
    documents = read_documents(file, ReaderSettings())
    assert [[text.text for text in each.sentences] for each in documents] == [
        ["Raz", "Dwa"],
        ["Trzy"],
    ]
    with pytest.raises(BadInputError, match="cannot be held out of 2 documents"):
        hold_out(documents, TrainingSource(path="marked.iob", held_out=0.1), Random(0))


def test_a_test_split_is_refused_under_any_name(real_text):
    edition = {"name": "1", "path": "other.iob", "sha256": file_sha256(real_text / "real.iob")}
    with pytest.raises(BadInputError, match="is a test split"):
        build_corpus(small("open", {"data.kpwr-test.editions": [edition]}))


def test_kpwr_test_is_refused_though_renamed(data_folder, tmp_path, monkeypatch):
    shutil.copyfile(data_folder / "kpwr/kpwr-ner-n82-test.iob", tmp_path / "real.iob")
    monkeypatch.setenv("FLISAK_DATA", str(tmp_path))
    with pytest.raises(BadInputError, match="is a test split: KPWr"):
        build_corpus(small("open"))


@pytest.mark.parametrize("key", ["training.mail.split", "training.validation_mail.split"])
def test_generated_test_mail_is_refused(key):
    with pytest.raises(BadInputError, match="takes the train split"):
        small("open", {key: "test"})


def test_a_recipe_without_training_says_what_to_run():
    with pytest.raises(BadInputError, match="flisak-anon compress"):
        build_corpus(load_recipe("open-fast"))
