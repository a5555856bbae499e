import pytest

from flisak_anon.bundle.base_model import mismatched_base_files
from flisak_anon.bundle.downloads import download_files, fetch_model, list_tree, resolve_commit
from flisak_anon.bundle.manifest import read_manifest
from flisak_anon.errors import BadInputError, CheckFailedError
from flisak_anon.hub.downloads import ModelReference
from flisak_anon.hub.errors import HubError
from flisak_anon.hub.repository import ChangedDownloadError
from tests.release.bundles import contents

FILES = {"config.json": b"{}", "model.safetensors": b"safe", "pytorch_model.bin": b"bin"}
MODEL = ModelReference(repository="some/model")


def test_a_reference_is_a_folder_or_a_repository(tmp_path):
    assert ModelReference.parse(str(tmp_path)).folder == tmp_path
    assert ModelReference.parse("a/b@v1.0") == ModelReference(None, "a/b", "v1.0")
    for wrong in ("", "name", "a/b/c", "a/b@", "a/b@x/../y", tmp_path / "gone"):
        with pytest.raises(BadInputError):
            ModelReference.parse(wrong)


def test_only_what_loads_is_fetched_and_a_damaged_cache_is_mended(hub):
    hub.put("some/model", FILES)
    (fetch_model(MODEL) / "model.safetensors").write_bytes(b"evil")
    assert contents(fetch_model(MODEL)) == {"config.json": b"{}", "model.safetensors": b"safe"}


def test_other_bytes_than_the_trees_are_refused(hub):
    hub.put("some/model", FILES)
    hub.stored("some/model", "model.safetensors").write_bytes(b"evil")
    with pytest.raises(ChangedDownloadError):
        fetch_model(MODEL)


def test_the_calls_of_0_1_0_take_an_endpoint_a_token_and_a_folder(hub, tmp_path):
    commit = hub.put("some/model", FILES)
    where = {"endpoint": hub.address, "token": "given"}
    pinned = resolve_commit(MODEL, **where)
    weights = {"model.safetensors": list_tree(pinned, **where)["model.safetensors"]}
    folder = download_files(pinned, weights, into=tmp_path / "out", **where)
    assert (pinned.revision, contents(folder)) == (commit, {"model.safetensors": b"safe"})
    assert hub.tokens == {"Bearer given"}

    hub.forget()
    fetch_model(MODEL, token=False)
    assert hub.tokens == {None}
    hub.stored("some/model", "model.safetensors").write_bytes(b"evil")
    with pytest.raises(ChangedDownloadError):
        download_files(pinned, weights, into=folder)
    with pytest.raises(CheckFailedError, match="leaves its folder"):
        download_files(pinned, {"../escaped": weights["model.safetensors"]}, into=folder)


def test_a_warm_cache_does_not_hide_a_missing_repository(hub, tmp_path):
    pinned = ModelReference(None, "some/model", hub.put("some/model", FILES))
    fetch_model(pinned)
    hub.start_afresh(tmp_path / "empty")
    with pytest.raises(HubError, match="HTTP 40"):
        fetch_model(pinned)


def test_a_stand_in_base_is_proven_only_by_the_pinned_files(hub, standin, sound_bundle):
    record = read_manifest(sound_bundle).base
    other = {"pytorch_model.bin": b"other", "vocab.json": b"{}"}
    for files, mismatched in ((contents(standin.base), []), (other, [*other])):
        pinned = record.model_copy(update={"revision": hub.put(record.repository, files)})
        assert mismatched_base_files(pinned) == mismatched
