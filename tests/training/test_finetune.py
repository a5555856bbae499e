import os
import shlex
import shutil
import socket
import subprocess
import sys

import pytest
import torch
from safetensors.torch import load_file

from flisak_anon.bundle.recipe import load_recipe
from flisak_anon.bundle.run_record import RunRecord, Scores
from flisak_anon.bundle.weights import tensor_digest
from flisak_anon.errors import BadInputError, CheckFailedError
from flisak_anon.training import validation
from flisak_anon.training.finetune import train
from tests.training.small_runs import changed, small, write_recipe

pytestmark = pytest.mark.usefixtures("real_text")

# Only the last step is evaluated, so the checkpoint is the end of the run, dropout and all.
WHOLE_RUN = {"training.selection.every": 1000}
KILLED_AT_STEP_5 = """
import os, signal, sys
from flisak_anon.cli import main
from flisak_anon.training.validation import Validator
def die_at_step_5(_, history):
    return len(history.losses) < 5 or os.kill(os.getpid(), signal.SIGKILL)
Validator.should_continue = die_at_step_5
main(sys.argv[1:])
"""


@pytest.fixture(scope="module")
def finished(tiny_base, real_text, tmp_path_factory):
    return train(
        small("flisak-anon", WHOLE_RUN), base=tiny_base, out=tmp_path_factory.mktemp("run")
    )


def scripted_scores(monkeypatch, leaks):
    """Have each evaluation in turn report a leak rate, on both validation sets."""
    rates = (leak for leak in leaks for _ in range(2))

    def score(_, texts):
        return Scores(texts=len(texts), f1=0.9, leak_rate=next(rates), texts_with_leak=1)

    monkeypatch.setattr(validation.Validator, "_score", score)


def test_the_record_belongs_to_the_checkpoint(finished, tiny_base):
    record = RunRecord.read(finished / "run.json")
    assert record.tensor_digest == tensor_digest(finished) != tensor_digest(tiny_base)
    assert record.chosen_step == record.planned_steps > 5
    assert (record.corpus.mails, record.corpus.replayed) == (12, 2 * 9)
    assert [used.source for used in record.data] == ["kpwr-train"]
    assert record.base_was_local
    assert str(finished.parent) not in (finished / "run.json").read_text("utf-8")


def test_a_drop_in_keeps_the_bases_files_and_no_tokenizer_json(finished, tiny_base):
    for name in load_recipe("flisak-anon").inherited:
        assert (finished / name).read_bytes() == (tiny_base / name).read_bytes()
    assert not (finished / "tokenizer.json").exists()


def test_a_killed_run_resumes_to_the_same_weights(finished, tiny_base, tmp_path, cli):
    recipe = write_recipe(small("flisak-anon", WHOLE_RUN), tmp_path / "my recipe.toml")
    command = ["train", recipe, "--base", tiny_base, "--out", tmp_path / "run"]
    threads = {"OMP_NUM_THREADS": str(torch.get_num_threads())}
    killed = subprocess.run(
        [sys.executable, "-c", KILLED_AT_STEP_5, *command], env=os.environ | threads, check=False
    )
    assert killed.returncode == -9
    cut_short = tmp_path / "run/saves/checkpoint-6"
    cut_short.mkdir()
    (cut_short / "model.safetensors").write_bytes(b"half")

    outcome = cli(*command)

    assert "Resuming at step 3" in outcome.err
    assert tensor_digest(tmp_path / "run/checkpoint") == tensor_digest(finished)
    # 0.1.0 is pinned to the published weights, so the line offers the next version.
    assert shlex.split(outcome.out)[:5] == [
        "make", "release", f"RECIPE={recipe}", f"CHECKPOINT={tmp_path}/run/checkpoint",
        "VERSION=0.2.0",
    ]  # fmt: skip


def test_a_base_with_gamma_and_beta_resumes_whole(finished, tiny_base, tmp_path, monkeypatch):
    base = shutil.copytree(tiny_base, tmp_path / "base")
    weights = torch.load(base / "pytorch_model.bin", weights_only=True)
    old_names = {
        key.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta"): tensor
        for key, tensor in weights.items()
    }
    torch.save(old_names, base / "pytorch_model.bin")
    recipe = small("flisak-anon", WHOLE_RUN)
    with monkeypatch.context() as patch:
        patch.setattr(
            validation.Validator, "should_continue", lambda _, run: 1 / (5 - len(run.losses))
        )
        with pytest.raises(ZeroDivisionError):
            train(recipe, base=base, out=tmp_path / "run")
    assert tensor_digest(train(recipe, base=base, out=tmp_path / "run")) == tensor_digest(finished)


def test_two_processes_share_a_run(finished, tiny_base, tmp_path):
    recipe = write_recipe(small("flisak-anon"), tmp_path / "recipe.toml")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2"]
    loopback = ["--master-addr=127.0.0.1", f"--master-port={port}"]
    command = ["-m", "flisak_anon", "train", recipe, "--base", tiny_base, "--out", tmp_path / "run"]
    interface = "lo0" if sys.platform == "darwin" else "lo"
    environment = os.environ | {"GLOO_SOCKET_IFNAME": interface, "CUDA_VISIBLE_DEVICES": ""}
    done = subprocess.run(
        [*torchrun, *loopback, *command],
        env=environment,
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("make release") == 1
    record = RunRecord.read(tmp_path / "run/checkpoint/run.json")
    assert record.hardware.processes == 2
    assert record.planned_steps == RunRecord.read(finished / "run.json").planned_steps


def test_changed_settings_are_refused_by_name_and_nothing_is_lost(finished, tiny_base):
    other = small("flisak-anon", WHOLE_RUN | {"training.schedule.learning_rate": 0.5})
    with pytest.raises(BadInputError, match=r"learning_rate: 0.003 then, 0.5 now"):
        train(other, base=tiny_base, out=finished.parent)
    assert (finished / "model.safetensors").is_file()


def test_a_folder_that_is_not_a_run_is_never_deleted(tiny_base, tmp_path):
    (tmp_path / "thesis.tex").write_text("years of work")
    with pytest.raises(BadInputError, match="something other than a run"):
        train(small("flisak-anon"), base=tiny_base, out=tmp_path, restart=True)
    assert (tmp_path / "thesis.tex").is_file()


def test_the_best_step_is_kept_and_patience_ends_the_run(tiny_base, tmp_path, monkeypatch):
    rule = {"training.selection.every": 1, "training.selection.patience": 2}
    scripted_scores(monkeypatch, [0.3, 0.1, 0.2, 0.1])
    saved = {}
    save = validation.Trainable.save

    def save_and_note(trainable, folder):
        save(trainable, folder)
        saved[len(saved) + 1] = tensor_digest(folder)

    monkeypatch.setattr(validation.Trainable, "save", save_and_note)
    checkpoint = train(small("flisak-anon", rule), base=tiny_base, out=tmp_path)
    record = RunRecord.read(checkpoint / "run.json")
    assert [each.step for each in record.validations] == [1, 2, 3, 4]
    assert (record.chosen_step, record.tensor_digest) == (2, saved[2])


def test_a_run_with_no_eligible_step_gives_no_checkpoint(tiny_base, tmp_path, monkeypatch):
    scripted_scores(monkeypatch, [0.0])
    recipe = small("flisak-anon", WHOLE_RUN | {"training.selection.lowest_f1": 0.95})
    with pytest.raises(CheckFailedError, match="No checkpoint"):
        train(recipe, base=tiny_base, out=tmp_path)
    assert not (tmp_path / "checkpoint").exists()

    # The run is not lost: under a guard that its last step clears, nothing is trained again.
    relaxed = changed(recipe, {"training.selection.lowest_f1": 0.85})
    record = RunRecord.read(train(relaxed, base=tiny_base, out=tmp_path) / "run.json")
    assert (record.chosen_step, record.validations[-1].eligible) == (record.planned_steps, True)


def test_a_loss_that_is_not_a_number_stops_the_run(tiny_base, tmp_path):
    recipe = small("flisak-anon", WHOLE_RUN | {"training.schedule.learning_rate": 1e30})
    with pytest.raises(CheckFailedError, match="stopped being a number"):
        train(recipe, base=tiny_base, out=tmp_path)


def test_a_new_head_has_the_recipes_labels_and_frozen_parts_stay(tiny_base, tmp_path):
    recipe = small("open", {"training.exit_layer": 1, "training.schedule.frozen_layers": 1})
    checkpoint = train(recipe, base=tiny_base, out=tmp_path)
    after = load_file(checkpoint / "model.safetensors")
    before = torch.load(tiny_base / "pytorch_model.bin", weights_only=True)
    assert len(after["classifier.bias"]) == 1 + 2 * len(recipe.labels)
    moved = [key for key in after if "classifier" not in key and not after[key].equal(before[key])]
    assert {key.split(".")[3] for key in moved} == {"1"}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"labels": ["PERSON"]}, "which the model lacks"),
        ({"training.exit_layer": 2}, "the model has 2 layers"),
        ({"training.window": 4000}, "reads at most 512"),
    ],
)
def test_what_the_model_cannot_do_is_refused_before_training(tiny_base, tmp_path, changes, message):
    recipe = changed(small("open", {"training.exit_layer": 1}), changes)
    with pytest.raises(BadInputError, match=message):
        train(recipe, base=tiny_base, out=tmp_path / "run")
    assert not (tmp_path / "run").exists()
