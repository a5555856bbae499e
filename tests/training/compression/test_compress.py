import json
import shutil

import pytest

from flisak_anon import Anonymiser
from flisak_anon.bundle.compression_record import CompressionRecord
from flisak_anon.bundle.hashing import file_sha256
from flisak_anon.bundle.recipe import load_recipe
from flisak_anon.bundle.run_record import RunRecord
from flisak_anon.errors import BadInputError
from flisak_anon.training import loop
from flisak_anon.training.compression import student
from flisak_anon.training.compression.compress import compress, variants
from tests.training.small_runs import changed, small, write_recipe

ONNX = "onnx/model_quantized.onnx"


@pytest.fixture(scope="module")
def recipe(real_text, tmp_path_factory):
    teacher = small("flisak-anon", {"name": "small-teacher"})
    shrinking = {
        "compression.teacher": str(write_recipe(teacher, tmp_path_factory.mktemp("r") / "t.toml")),
        "compression.layers": 1,
        "compression.vocabulary": 240,
        "compression.schedule.epochs": 0.4,
        "compression.schedule.batch_size": 8,
        "compression.schedule.save_every": 2,
        "compression.schedule.bf16": False,
        "compression.masking": {"threshold": 0.25},
        "evaluation.sets": [{"name": "kpwr-test", "generated": {"split": "test", "count": 4}}],
    }
    return changed(load_recipe("flisak-anon-fast"), shrinking)


@pytest.fixture(scope="module")
def compressed(recipe, tiny_base, tmp_path_factory):
    return compress(recipe, base=tiny_base, out=tmp_path_factory.mktemp("compressed"))


def test_an_absent_teacher_is_trained_and_the_record_tells_all(compressed):
    record = CompressionRecord.read(compressed / "compression.json")
    teacher = RunRecord.read(compressed / "run.json")
    assert (record.corpus, record.teacher.tensor_digest) == (teacher.corpus, teacher.tensor_digest)
    assert record.onnx_sha256 == file_sha256(compressed / ONNX) != record.students[1].onnx_sha256
    assert [each.seed for each in record.students] == [0, 1]
    assert list(variants(compressed)) == ["teacher", "fp32", "seed-1"]


def test_the_student_loads_with_its_own_defaults(compressed):
    config = json.loads((compressed / "config.json").read_bytes())
    assert (config["num_hidden_layers"], config["vocab_size"]) == (1, 240)
    assert Anonymiser.load(compressed).tuning.threshold == 0.25


def test_an_interrupted_run_resumes_to_the_same_file_without_asking_the_teacher_again(
    recipe, compressed, tiny_base, tmp_path, monkeypatch, capsys
):
    def interrupt(_, args, state, control, **__):
        if state.global_step == 3:
            raise KeyboardInterrupt

    one_seed = changed(recipe, {"compression.seeds": [0]})
    with monkeypatch.context() as patch:
        patch.setattr(loop._StepCallback, "on_step_end", interrupt)
        with pytest.raises(KeyboardInterrupt):
            compress(one_seed, base=tiny_base, out=tmp_path)
    monkeypatch.delattr(student, "_read")
    resumed = compress(one_seed, base=tiny_base, out=tmp_path)
    assert "Resuming at step 2" in capsys.readouterr().err
    assert file_sha256(resumed / ONNX) == file_sha256(compressed / ONNX)


def test_a_share_of_the_corpus_is_all_that_is_taught(recipe, compressed, tmp_path):
    half = changed(recipe, {"compression.corpus_share": 0.5, "compression.seeds": [0]})
    halved = compress(half, teacher=compressed.parent / "teacher", out=tmp_path)
    part, whole = (CompressionRecord.read(run / "compression.json") for run in (halved, compressed))
    assert 0.3 < part.tokens / whole.tokens < 0.7
    assert part.corpus == whole.corpus


def test_more_sources_are_read_whole_and_recorded(recipe, compressed, tmp_path):
    row = {"text": "Dzwoni Ola.", "spans": [{"start": 7, "end": 10, "label": "PERSON"}]}
    (tmp_path / "more.jsonl").write_text(f"{json.dumps(row)}\n" * 40)
    changes = {"sources": [{"path": "more.jsonl"}], "corpus_share": 1e-6, "seeds": [0]}
    more = changed(recipe, {f"compression.{key}": value for key, value in changes.items()})
    folder = compress(
        more.in_folder(tmp_path), teacher=compressed.parent / "teacher", out=tmp_path / "run"
    )
    record = CompressionRecord.read(folder / "compression.json")
    assert [used.sha256 for used in record.data] == [file_sha256(tmp_path / "more.jsonl")]
    assert record.students[0].steps == 3  # 0.4 of an epoch of 41 windows, eight at a time


def test_changed_teaching_is_refused(recipe, compressed, tiny_base):
    with pytest.raises(BadInputError, match="vocabulary: 240 then, 250 now"):
        compress(changed(recipe, {"compression.vocabulary": 250}), out=compressed.parent)


def test_another_corpus_than_the_teachers_is_refused(recipe, compressed, tmp_path):
    other = write_recipe(small("flisak-anon", {"training.mail.seed": 7}), tmp_path / "other.toml")
    with pytest.raises(BadInputError, match=r"trained on 30 texts with sha256 .* now gives 30"):
        compress(
            changed(recipe, {"compression.teacher": str(other)}),
            teacher=compressed.parent / "teacher",
            out=tmp_path / "run",
        )


def test_a_teacher_needs_the_record_of_its_own_weights(recipe, compressed, tiny_base, tmp_path):
    teacher = shutil.copytree(tiny_base, tmp_path / "teacher")
    shutil.copy(compressed / "run.json", teacher)
    with pytest.raises(BadInputError, match=r"no run\.json that belongs to its weights"):
        compress(recipe, teacher=teacher, out=tmp_path / "run")
