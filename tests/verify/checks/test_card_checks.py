import json
import shutil

import pytest

from flisak_anon.bundle.manifest import read_manifest, rehash
from flisak_anon.bundle.recipe.evaluation import Gate
from flisak_anon.model_card.attach import add_card
from flisak_anon.verify.runner import verify
from tests.assembled import add_measured_card, edit_json, redo_hashes, statuses


@pytest.fixture(scope="module")
def sound_card(sound_bundle, tmp_path_factory):
    scratch = tmp_path_factory.mktemp("carded")
    add_measured_card(shutil.copytree(sound_bundle, scratch / "bundle"), scratch)
    return scratch / "bundle"


@pytest.fixture
def carded(sound_card, tmp_path):
    return shutil.copytree(sound_card, tmp_path / "carded")


def edit_card(bundle, old, new):
    card = (bundle / "README.md").read_text("utf-8")
    assert old in card
    (bundle / "README.md").write_text(card.replace(old, new), "utf-8")
    redo_hashes(bundle)


def failed(bundle):
    return statuses(verify(bundle, quick=True), "failed")


def test_a_sound_release_passes_every_check(sound_card, standin):
    assert {check.status for check in verify(sound_card, base=standin.base).checks} == {"passed"}


def test_code_put_into_the_card_fails_it_and_is_never_run(carded, tmp_path):
    edit_card(carded, "import re\n", f"open({str(tmp_path / 'ran')!r}, 'w')\n")
    report = verify(carded)
    assert statuses(report, "failed") == {"card/rendering"}
    assert "card/snippet" in statuses(report, "passed")
    assert not (tmp_path / "ran").exists()


def test_a_card_that_promises_other_output_fails(carded, tmp_path):
    edit_json(
        shutil.copy(carded / "evaluation.json", tmp_path / "e.json"), masked_example="<PERSON_1>"
    )
    add_card(carded, tmp_path / "e.json")
    assert statuses(verify(carded), "failed") == {"card/snippet"}


def test_an_evaluation_of_other_weights_fails(carded):
    model = json.loads((carded / "evaluation.json").read_bytes())["model"]
    model["weights"]["sha256"] = "0" * 64
    edit_json(carded / "evaluation.json", model=model)
    redo_hashes(carded)
    assert "card/evaluation" in failed(carded)


@pytest.mark.parametrize(("gate_set", "result"), [("mail", "missed"), ("other", "not judged")])
def test_a_gate_that_is_not_met_fails_unless_it_was_accepted(carded, gate_set, result):
    manifest = read_manifest(carded)
    content = json.loads(manifest.model_dump_json())
    content["recipe"]["evaluation"]["sets"] = [{"name": gate_set, "source": "kpwr-test"}]
    content["recipe"]["gates"] = [Gate(name="f1", set=gate_set, metric="f1", bar=1).model_dump()]
    rehash(carded, manifest.parse(content, "the test"))
    (check,) = (each for each in verify(carded, quick=True).failed if each.name == "gates")
    assert f"the gate f1 is {result}" in check.detail
    rehash(carded, manifest.parse(content | {"accepted_misses": ["f1"]}, "the test"))
    assert "card/gates" not in failed(carded)


def test_under_another_version_wording_may_differ_but_figures_may_not(carded):
    rehash(carded, read_manifest(carded).model_copy(update={"versions": {"flisak-anon": "0.0.1"}}))
    edit_card(carded, "## Results", "## How well it does")
    assert not failed(carded)
    edit_card(carded, "| Texts with a leak | ", "| Texts with a leak | 7")
    assert failed(carded) == {"card/rendering"}
