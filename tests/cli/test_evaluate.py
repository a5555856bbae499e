import shutil

import pytest

from flisak_anon.bundle.hashing import identify
from flisak_anon.bundle.manifest import rehash
from flisak_anon.evaluation import evaluate, measuring
from flisak_anon.evaluation.report import Evaluation
from tests.evaluation.guessing import guessing_models
from tests.evaluation.marked import gold
from tests.masking.known_names import KnownNames
from tests.model_card.examples import manifest_of, recipe_of


@pytest.fixture
def models(tmp_path_factory, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [gold("Cześć [Anno|PER|[red\x1b], tu [Jan]"), gold("[Ann] z [Orlen|ORG]", language="en")]
    (tmp_path / "mail.jsonl").write_text("".join(row.json_line() for row in rows), "utf-8")
    (tmp_path / "news.iob").write_text("Jan B-PER\npisze O\n")
    return guessing_models(tmp_path_factory)


def test_a_model_beside_its_baseline(cli, models, tmp_path):
    outcome = cli(
        "evaluate", models.onnx, "--data", "mail.jsonl", "prose=news.iob", "--language", "prose=pl",
        "--baseline", models.torch, "--threshold", 0.6, "--out", "e.json", "--html", "e.html",
    )  # fmt: skip
    assert outcome.status == 0, outcome.err
    evaluation = Evaluation.read(tmp_path / "e.json")
    assert (evaluation.weights, evaluation.baseline.weights) == tuple(map(identify, models[::-1]))
    assert evaluation.model.pipeline.threshold == 0.6
    assert evaluation.model.sets["prose"].by_language["pl"].names == 1
    assert evaluation.model.sets["mail"].counts == evaluation.baseline.sets["mail"].counts
    assert str(models.onnx.parent) not in (tmp_path / "e.json").read_text("utf-8")
    for shown in ("mail: 2 texts", "Averaged over the sets", "model minus base", r"[red\x1b"):
        assert shown in outcome.out
    assert (tmp_path / "e.html").stat().st_mode & 0o077 == 0


def test_saved_predictions_stand_in_for_a_model(cli, models, tmp_path, monkeypatch):
    given = ("--data", "mail.jsonl")
    cli("evaluate", models.onnx, *given, "--out", "a.json", "--save-predictions", "p.json")
    monkeypatch.setattr(evaluate, "measure", None)
    assert (
        cli("evaluate", "p.json", *given, "--variant", "twin=p.json", "--out", "b.json").status == 0
    )
    first, second = (Evaluation.read(tmp_path / name) for name in ("a.json", "b.json"))
    assert (second.model, list(second.variants)) == (first.model, ["twin"])
    assert "Anno" not in (tmp_path / "p.json").read_text("utf-8")
    assert "default mode" in cli("evaluate", "p.json", *given, "--mode", "reference").err


def test_a_bundle_is_measured_as_its_recipe_says(cli, models, tmp_path):
    bundle = shutil.copytree(models.torch, tmp_path / "bundle")
    rehash(bundle, manifest_of(recipe_of("rehearsal")))
    outcome = cli("evaluate", bundle, "--data", "synthetic-test=mail.jsonl", "--out", "e.json")
    assert Evaluation.read(tmp_path / "e.json").model.pipeline.mode == "reference"
    assert "Gate f1, missed" in outcome.out


def test_a_recipe_brings_its_sets(cli, models):
    count = recipe_of("rehearsal").evaluation.sets[0].generated.count
    assert (
        f"synthetic-test: {count} texts"
        in cli("evaluate", models.onnx, "--recipe", "rehearsal").out
    )


def test_kpwr_gets_its_published_counts_under_the_recipes_name(
    cli, models, data_folder, tmp_path, monkeypatch
):
    monkeypatch.setattr(measuring, "load_classifier", lambda *_, **__: KnownNames("Jan"))
    file = data_folder / "kpwr/kpwr-ner-n82-test.iob"
    cli("evaluate", models.onnx, "--data", file, "--recipe", "flisak-anon", "--out", "e.json")
    result = Evaluation.read(tmp_path / "e.json").model.sets["kpwr-test"]
    counts = result.counts
    assert (counts.texts, counts.names) == (304, 1002)
    assert (counts.name_characters, counts.other_entities) == (10443, 3428)
    assert (result.by_language["pl"], result.by_form["nam_adj_person"].names) == (counts, 18)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("", "no set to evaluate on"),
        ("--data absent.iob", "Cannot read absent.iob"),
        ("--data news.iob news.iob", "Two sets are called news"),
        ("--data news.iob --threshold 2", "threshold"),
        ("--data news.iob --html news.iob", "also an input"),
        ("--data news.iob --html .", "Cannot write"),
        ("--data news.iob --html news.iob/page.html", "Cannot write"),
        ("--data news.iob --variant nameless", "NAME=MODEL"),
        ("--data news.iob --variant base=x", "cannot be called base"),
        ("--data news.iob --documents other=a", "No set is called other"),
        ("--data news.iob --baseline absent", "neither a folder"),
    ],
)
def test_bad_input_is_refused_before_a_model_runs(
    cli, models, tmp_path, monkeypatch, arguments, complaint
):
    monkeypatch.setattr(evaluate, "measure", None)
    outcome = cli("evaluate", models.onnx, "--out", "e.json", *arguments.split())
    assert (outcome.status, outcome.out) == (2, "")
    assert complaint in outcome.err
    assert not (tmp_path / "e.json").exists()


def test_the_embedded_model_is_evaluated_by_name(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    row = '{"text": "Dzwonił Jan Nowak.", "spans": [{"start": 8, "end": 17, "label": "PER"}]}'
    (tmp_path / "mail.jsonl").write_text(row, "utf-8")
    assert cli("evaluate", "embedded", "--data", "mail.jsonl", "--out", "e.json").status == 0
    assert Evaluation.read(tmp_path / "e.json").model.sets["mail"].figures.leak_rate == 0
