import pytest

from flisak_anon.bundle.manifest import describe_bundle, read_manifest, rehash
from flisak_anon.bundle.recipe.evaluation import Gate
from flisak_anon.errors import BadInputError
from flisak_anon.model_card import attach
from flisak_anon.model_card.attach import add_card
from flisak_anon.model_card.inputs import read_card_inputs
from flisak_anon.model_card.render import render_card_files
from tests.model_card.examples import evaluation_of, manifest_of, recipe_of, run_record

GATE = Gate(name="high", set="synthetic-test", metric="f1", bar=0.9)


@pytest.fixture
def prepare(tmp_path):
    def write(**changes):
        recipe = recipe_of("rehearsal", **{"gates": (), **changes})
        bundle, file = tmp_path / "bundle", tmp_path / "measured.json"
        run_record("rehearsal").write(bundle / "run.json")
        (bundle / "model.safetensors").write_bytes(b"weights")
        rehash(bundle, manifest_of(recipe))
        evaluation_of(recipe, name="synthetic-test", base=True).write(file)
        return bundle, file

    return write


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_card_is_a_function_of_its_bundle(prepare, cli):
    bundle, file = prepare()
    assert cli("card", bundle, "--evaluation", file).status == 0
    manifest = read_manifest(bundle)
    assert manifest.files == describe_bundle(bundle)
    inputs = read_card_inputs(bundle, manifest)
    files = render_card_files(manifest, inputs.evaluation, inputs.record)
    assert len(files) == 3
    assert files == {name: (bundle / name).read_bytes() for name in files}


def test_a_signature_goes_only_when_the_card_changes(prepare):
    bundle, file = prepare()
    add_card(bundle, file)
    (bundle / "model.sig").write_text("signed")
    before = snapshot(bundle)
    add_card(bundle, bundle / "evaluation.json")
    assert snapshot(bundle) == before
    evaluation_of(recipe_of("rehearsal")).write(file)
    add_card(bundle, file)
    assert not (bundle / "model.sig").exists()


def test_a_missed_gate_stops_unless_it_is_accepted(prepare, cli):
    bundle, file = prepare(gates=(GATE,))
    before = snapshot(bundle)
    refused = cli("card", bundle, "--evaluation", file)
    assert (refused.status, snapshot(bundle)) == (1, before)
    assert "--accept high" in refused.err
    assert cli("card", bundle, "--evaluation", file, "--accept", "high").status == 0
    assert read_manifest(bundle).accepted_misses == ("high",)


@pytest.mark.parametrize(("version", "status"), [("0.1.0", 0), ("0.2.0", 1)])
def test_a_recipes_acceptance_binds_one_version(prepare, cli, version, status):
    accepted = {"accepted_misses": {"0.1.0": ("high",)}}
    settings = recipe_of("rehearsal").evaluation.model_copy(update=accepted)
    bundle, file = prepare(gates=(GATE,), version=version, evaluation=settings)
    assert cli("card", bundle, "--evaluation", file).status == status


def test_a_failure_leaves_everything_as_it_was(prepare, tmp_path, monkeypatch):
    bundle, file = prepare()
    add_card(bundle, file)
    evaluation_of(recipe_of("rehearsal")).write(file)
    before = snapshot(tmp_path)

    def fill_the_disk(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(attach, "describe_files", fill_the_disk)
    with pytest.raises(OSError, match="No space"):
        add_card(bundle, file)
    assert snapshot(tmp_path) == before


def test_changed_weights_are_not_hashed_into_the_manifest(prepare):
    bundle, file = prepare()
    listed = read_manifest(bundle).files["model.safetensors"]
    (bundle / "model.safetensors").write_bytes(b"changed")
    assert add_card(bundle, file).files["model.safetensors"] == listed


def test_another_model_cannot_pass_for_the_base(prepare):
    bundle, file = prepare()
    file.write_text(
        file.read_text("utf-8").replace('"reference": null', '"reference": "a/b@c"'), "utf-8"
    )
    with pytest.raises(BadInputError, match="baseline is a/b@c"):
        add_card(bundle, file)
