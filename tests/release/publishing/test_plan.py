import shutil

import pytest

from flisak_anon.bundle.hashing import describe_file
from flisak_anon.bundle.recipe import load_recipe
from flisak_anon.bundle.recipe.schema import Pin
from flisak_anon.hub.local.history import StoredFile
from tests.release.bundles import FILES, REPO, small_bundle

OTHER_WEIGHTS = {**FILES, "model.safetensors": b"other weights"}
BOTH_FORMATS = {**FILES, "pytorch_model.bin": b"weights, pickled"}


@pytest.fixture
def refusal(hub, publish):
    """Publish, make sure that it is refused with nothing sent, and return the message."""

    def refused(bundle, status=1):
        hub.forget()
        outcome = publish(bundle)
        assert (outcome.status, hub.writes) == (status, [])
        return outcome.err

    return refused


def forget_receipts():
    shutil.rmtree("artifacts")


@pytest.mark.parametrize("witness", ["tag", "manifest on main", "receipt"])
def test_a_version_never_gets_other_bytes(hub, publish, refusal, bundle, tmp_path, witness):
    publish(bundle)
    if witness != "tag":
        hub.tag(REPO, "v0.1.0", None)
    if witness != "manifest on main":
        hub.put(REPO, {"release.json": None})
    if witness != "receipt":
        forget_receipts()
    assert "other bytes" in refusal(small_bundle(tmp_path / "other", OTHER_WEIGHTS))


def test_an_older_version_does_not_go_over_a_newer(hub, publish, refusal, tmp_path):
    publish(small_bundle(tmp_path / "new", version="0.10.0"))
    older = small_bundle(tmp_path / "old", version="0.9.0")
    assert "0.10.0, which is newer" in refusal(older)
    hub.put(REPO, {"release.json": None})
    assert "0.10.0, which is newer" in refusal(older)


def test_publishing_an_earlier_release_again_leaves_main_alone(hub, publish, bundle, tmp_path):
    first = publish(bundle)
    publish(small_bundle(tmp_path / "new", OTHER_WEIGHTS, version="0.2.0"))
    hub.forget()
    again = publish(bundle)
    assert (again.status, again.out, hub.writes) == (0, first.out, [])


def test_another_recipes_repository_is_refused(publish, refusal, bundle, tmp_path):
    publish(bundle)
    other = small_bundle(tmp_path / "other", version="0.2.0", name="other")
    assert "the recipe rehearsal, not other" in refusal(other)


def test_the_flagships_repository_is_known_without_a_manifest(hub, refusal, bundle):
    pin = load_recipe("flisak-anon").current_pins["pytorch_model.bin"]
    listed = {"pytorch_model.bin": StoredFile.large(pin.sha256, pin.size)}
    hub.store.update(REPO, lambda history: history.with_commit("By hand", "", listed))
    assert "the recipe flisak-anon, not rehearsal" in refusal(bundle)


def test_a_version_published_by_hand_keeps_both_weight_files(hub, publish, refusal, tmp_path):
    hub.put(REPO, {**BOTH_FORMATS, "README.md": b"The owner's card"})
    resaved = {**BOTH_FORMATS, "model.safetensors": b"the same tensors, saved again"}
    pinned = ["pytorch_model.bin"]
    message = refusal(small_bundle(tmp_path / "resaved", resaved, pinned=pinned))
    assert "other bytes in: model.safetensors." in message

    same = small_bundle(tmp_path / "same", BOTH_FORMATS, pinned=pinned)
    pins = {"0.1.0": {pinned[0]: Pin(**describe_file(same / pinned[0]).model_dump())}}
    older = small_bundle(tmp_path / "older", BOTH_FORMATS, version="0.0.9", pins=pins)
    assert "0.1.0, which is newer" in refusal(older)
    assert publish(same).status == 0


@pytest.mark.parametrize(
    "leftover", ["model.safetensors", "model.onnx", "tokenizer.json", "adapter_config.json"]
)
def test_a_leftover_that_would_shadow_the_release_is_refused(hub, refusal, tmp_path, leftover):
    hub.put(REPO, {leftover: b"old"})
    files = {"README.md": FILES["README.md"], "pytorch_model.bin": b"new"}
    assert leftover in refusal(small_bundle(tmp_path / "pickled", files))


def test_a_moved_tag_is_noticed_by_the_receipt(hub, publish, refusal, bundle):
    publish(bundle)
    hub.tag(REPO, "v0.1.0", hub.put(REPO, {"notes.txt": b"later"}))
    assert "has moved" in refusal(bundle)


@pytest.mark.parametrize(
    ("content", "status"),
    [(b"{", 2), (b'{"format_version": 2}', 2), (b" " * 2**21, 1)],
    ids=["broken", "later", "huge"],
)
def test_a_manifest_that_cannot_be_read_is_not_overwritten(hub, refusal, bundle, content, status):
    hub.put(REPO, {"release.json": content})
    assert "release.json" in refusal(bundle, status)
