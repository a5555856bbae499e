import shutil
import subprocess
import sys

import numpy as np
import pytest
import torch

from flisak_anon import Anonymiser
from flisak_anon.bundle.hashing import file_sha256
from flisak_anon.bundle.tagger_record import TaggerRecord
from flisak_anon.errors import BadInputError
from flisak_anon.masking.models.tagger.classifier import WordTagger
from flisak_anon.masking.models.tagger.features import split_rows
from flisak_anon.training.finetune import train
from flisak_anon.training.mixture import Mixture
from flisak_anon.training.tagger.graph import read_network
from flisak_anon.training.tagger.training import train_tagger
from tests.training.small_runs import small, write_recipe
from tests.training.tagger.small_tagger import small_tagger

ONNX = "onnx/model_quantized.onnx"
SENTENCE = "Wczoraj Jan Nowak podpisał umowę numer 7."


def test_the_tagger_learns_its_text_and_its_record_tells_how(tagger):
    anonymiser = Anonymiser.load(tagger)
    assert anonymiser.mask(SENTENCE).text == "Wczoraj <PERSON_1> podpisał umowę numer 7."
    assert anonymiser.tuning.threshold == 0.45
    record = TaggerRecord.read(tagger / "tagger.json")
    (only_round,) = record.rounds
    assert record.onnx_sha256 == file_sha256(tagger / ONNX)
    assert only_round.epochs[-1].loss < only_round.epochs[0].loss
    assert only_round.validation["kpwr-train"].leak_rate == 0


@pytest.mark.parametrize(
    "arguments",
    [{"mode": "reference"}, {"tuning": {"pooling": "first", "window": 8, "overlap": 4}}],
)
def test_every_setting_of_a_transformer_is_accepted(tagger, arguments):
    assert "Nowak" not in Anonymiser.load(tagger, **arguments).mask(SENTENCE).text


def test_masking_imports_neither_torch_nor_a_tokenizer_and_needs_no_morfeusz(tagger):
    program = f"""
import sys
sys.modules["morfeusz2"] = None
from flisak_anon import Anonymiser
print(Anonymiser.load(sys.argv[1]).mask({SENTENCE!r}).text)
assert not {{"torch", "transformers", "tokenizers", "onnx"}} & set(sys.modules)
"""
    printed = subprocess.check_output([sys.executable, "-c", program, tagger], text=True)
    assert printed == "Wczoraj <PERSON_1> podpisał umowę numer 7.\n"


def test_a_texts_result_does_not_depend_on_its_batch(tagger):
    anonymiser = Anonymiser.load(tagger)
    texts = [SENTENCE, "", "Ola", "KOT " * 700 + SENTENCE]
    together = [result.spans for result in anonymiser.mask_many(texts)]
    assert together == [anonymiser.mask(text).spans for text in texts]


def test_the_graph_gives_its_network_back(tagger):
    served = WordTagger(tagger)
    rows = served.tokenise(SENTENCE).ids
    network = read_network(tagger / ONNX, small_tagger().tagger.network).eval()
    logits = network(*(torch.from_numpy(part)[None] for part in split_rows(rows)))[0]
    assert np.abs(logits.detach().numpy() - served.logits([rows])[0]).max() < 0.1 < logits.std()


def test_an_interrupted_run_ends_with_the_same_graph(tagger, piece_base, tmp_path, monkeypatch):
    draw = Mixture.epoch
    drawn = []

    def fail_once(self, number):
        drawn.append(number)
        if drawn == [0, 1]:
            raise KeyboardInterrupt
        return draw(self, number)

    monkeypatch.setattr(Mixture, "epoch", fail_once)
    with pytest.raises(KeyboardInterrupt):
        train_tagger(small_tagger(), base=piece_base, out=tmp_path)
    resumed = train_tagger(small_tagger(), base=piece_base, out=tmp_path)
    assert drawn == [0, 1, 1, 2]
    assert file_sha256(resumed / ONNX) == file_sha256(tagger / ONNX)


def test_a_new_threshold_trains_nothing_and_other_changes_are_refused(
    tagger, piece_base, tmp_path, monkeypatch
):
    run = shutil.copytree(tagger.parent, tmp_path / "run")
    monkeypatch.delattr(Mixture, "epoch")
    again = train_tagger(
        small_tagger({"tagger.masking": {"threshold": 0.2}}), base=piece_base, out=run
    )
    assert Anonymiser.load(again).tuning.threshold == 0.2
    with pytest.raises(BadInputError, match=r"first_round\.epochs: 3 then, 4 now"):
        train_tagger(small_tagger({"tagger.first_round.epochs": 4}), base=piece_base, out=run)


@pytest.fixture
def taught_recipe(real_text, tmp_path):
    lines = [SENTENCE.replace("7", str(n)) for n in range(9)] + [f"Nic {n}." for n in range(90)]
    (tmp_path / "text.txt").write_text("\n".join(lines), "utf-8")
    sources = [
        {"source": "kpwr-train"},
        {"path": "text.txt", "format": "sentences", "language": "pl"},
    ]
    teaching = {
        "teacher": str(write_recipe(small("flisak-anon"), tmp_path / "teacher.toml")),
        "characters": {"text.txt": 300},
        "averaged_languages": ["pl"],
        "round": {"epochs": 1},
    }
    return lambda **changes: small_tagger(
        {"tagger.sources": sources, "tagger.teaching": teaching | changes}
    ).in_folder(tmp_path)


def test_a_second_round_reads_what_the_teacher_labelled(
    taught_recipe, piece_base, tiny_base, tmp_path
):
    teacher = train(small("flisak-anon"), base=tiny_base, out=tmp_path / "teacher")
    folder = train_tagger(taught_recipe(), teacher=teacher, base=piece_base, out=tmp_path / "run")
    record = TaggerRecord.read(folder / "tagger.json")
    assert [len(each.epochs) for each in record.rounds] == [3, 1]
    assert 300 <= record.teacher.characters["text.txt"] < 400

    # The stored scores stand in for the teacher, and give the very same model.
    scores = (tmp_path / "run/teacher-scores").rename(tmp_path / "scores")
    shutil.rmtree(tmp_path / "teacher")
    again = train_tagger(taught_recipe(), teacher=scores, base=piece_base, out=tmp_path / "again")
    assert TaggerRecord.read(again / "tagger.json").onnx_sha256 == record.onnx_sha256
    assert TaggerRecord.read(again / "tagger.json").teacher == record.teacher


def test_each_unlabelled_source_needs_a_budget(taught_recipe, piece_base, tmp_path):
    with pytest.raises(BadInputError, match=r"a number for each of: text\.txt"):
        train_tagger(taught_recipe(characters={}), base=piece_base, out=tmp_path / "run")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("features/lexicon.npy", "", "Cannot load the word tagger"),
        ("features/pieces.json", "[]", "Cannot load the word tagger"),
        ("config.json", '{"features_version": 99}', "Upgrade flisak-anon"),
        (ONNX, "broken", "a whole ONNX file"),
    ],
)
def test_a_damaged_folder_is_refused(tagger, tmp_path, name, content, message):
    damaged = shutil.copytree(tagger, tmp_path / "damaged")
    (damaged / name).write_text(content)
    with pytest.raises(BadInputError, match=message):
        Anonymiser.load(damaged)
