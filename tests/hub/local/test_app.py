import base64
import hashlib
import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from huggingface_hub import CommitOperationAdd, CommitOperationDelete, constants
from huggingface_hub.errors import (
    EntryNotFoundError,
    HfHubHTTPError,
    RepositoryNotFoundError,
    RevisionNotFoundError,
)

from flisak_anon.errors import BadInputError
from flisak_anon.hub.local.history import History
from flisak_anon.hub.local.server import serving
from flisak_anon.hub.local.store import Store

REPO = "someone/model"
WEIGHTS = bytes(range(256)) * 40
WEIGHTS_SHA256 = hashlib.sha256(WEIGHTS).hexdigest()
LFS = f"/{REPO}.git/info/lfs/objects"
COMMIT = f"/api/models/{REPO}/commit/main"


def commit(hub, files, **options):
    operations = [
        CommitOperationDelete(name) if content is None else CommitOperationAdd(name, content)
        for name, content in files.items()
    ]
    return hub.api.create_commit(REPO, operations, commit_message="Change", **options).oid


def send(hub, method, path, body=None, headers=None):
    connection = HTTPConnection(urlsplit(hub.address).netloc, timeout=30)
    try:
        connection.request(method, path, body, headers or {})
        reply = connection.getresponse()
        return reply.status, reply.read()
    finally:
        connection.close()


def ndjson(key, **value):
    lines = [{"key": "header", "value": {"summary": "Change"}}, {"key": key, "value": value}]
    return "\n".join(map(json.dumps, lines))


@pytest.fixture
def repo(hub):
    hub.api.create_repo(REPO)


def test_the_client_creates_uploads_tags_lists_and_downloads(hub, repo, tmp_path):
    files = {"config.json": b"{}\r\n", "onnx/model.onnx": WEIGHTS, "zażółć gęślą.txt": b""}
    first = commit(hub, files)
    hub.api.create_tag(REPO, tag="v1.0.0", revision=first)
    second = commit(hub, {"config.json": b"[]", "onnx/": None}, parent_commit=first)

    assert ("PUT", f"{LFS}/{WEIGHTS_SHA256}") in hub.requests
    assert hub.api.model_info(REPO).sha == second
    assert hub.api.model_info(REPO, revision="v1.0.0").sha == first
    assert [c.commit_id for c in hub.api.list_repo_commits(REPO)][:2] == [second, first]
    assert [(t.name, t.target_commit) for t in hub.api.list_repo_refs(REPO).tags] == [
        ("v1.0.0", first)
    ]
    assert [model.id for model in hub.api.list_models()] == [REPO]
    assert "onnx/model.onnx" not in hub.api.list_repo_files(REPO)
    snapshot = Path(hub.api.snapshot_download(REPO, revision="v1.0.0", cache_dir=tmp_path / "c"))
    assert {name: (snapshot / name).read_bytes() for name in files} == files


def test_the_tree_gives_git_and_lfs_hashes_in_pages(hub, repo):
    commit(hub, {"hello.txt": b"hello\n", "deep/er/model.bin": WEIGHTS})
    hub.app.state.page_size = 2
    hub.forget()
    tree = {entry.path: entry for entry in hub.api.list_repo_tree(REPO, recursive=True)}

    assert list(tree) == [".gitattributes", "deep", "deep/er", "deep/er/model.bin", "hello.txt"]
    assert len(hub.requests) == 3
    assert tree["hello.txt"].blob_id == "ce013625030ba8dba906f756967f9e9ca394464a"
    assert tree["deep/er/model.bin"].lfs.sha256 == WEIGHTS_SHA256
    assert [entry.path for entry in hub.api.list_repo_tree(REPO, "deep")] == ["deep/er"]


def test_what_is_absent_raises_the_clients_own_errors(hub, repo):
    with pytest.raises(RepositoryNotFoundError):
        hub.api.model_info("someone/else")
    with pytest.raises(RevisionNotFoundError):
        hub.api.model_info(REPO, revision="v9.9.9")
    with pytest.raises(EntryNotFoundError):
        hub.api.hf_hub_download(REPO, "żaden.json")
    with pytest.raises(EntryNotFoundError):
        commit(hub, {"absent.txt": None})


def test_conflicts_are_refused_and_change_nothing(hub, repo):
    stale = hub.api.model_info(REPO).sha
    commit(hub, {"a.txt": b"1"})
    hub.api.create_tag(REPO, tag="v1")
    before = hub.store.read(REPO)

    with pytest.raises(HfHubHTTPError, match="412"):
        commit(hub, {"a.txt": b"2"}, parent_commit=stale)
    with pytest.raises(HfHubHTTPError, match="409"):
        hub.api.create_tag(REPO, tag="v1", revision=stale)
    with pytest.raises(HfHubHTTPError, match="409"):
        hub.api.create_repo(REPO)
    assert hub.api.create_repo(REPO, exist_ok=True).repo_id == REPO
    assert hub.store.read(REPO) == before


def test_a_tag_can_be_deleted(hub, repo):
    hub.api.create_tag(REPO, tag="v1")
    hub.api.delete_tag(REPO, tag="v1")
    assert hub.api.list_repo_refs(REPO).tags == []


def test_an_unchanged_file_is_neither_uploaded_nor_committed(hub, repo):
    first = commit(hub, {"model.bin": WEIGHTS, "a.txt": b"1"})
    hub.forget()
    assert commit(hub, {"model.bin": WEIGHTS, "a.txt": b"1"}) == first
    assert not [request for request in hub.requests if request[0] == "PUT"]


def test_ignored_files_are_dropped_as_on_the_hub(hub, repo):
    commit(hub, {".gitignore": b"# weights\n*.bin\n!kept.bin\nlogs/\n/top.txt\n"})
    names = ["a/b.bin", "kept.bin", "logs/x.txt", "top.txt", "a/top.txt", "logs.txt"]
    commit(hub, dict.fromkeys(names, b"1"))
    assert set(names) & set(hub.files(REPO)) == {"kept.bin", "a/top.txt", "logs.txt"}


def test_a_card_with_broken_metadata_is_refused(hub, repo):
    with pytest.raises(ValueError, match="Invalid metadata"):
        commit(hub, {"README.md": b"---\nlicense: [\n---\n"})


def test_an_upload_with_another_hash_is_not_stored(hub, repo):
    assert send(hub, "PUT", f"{LFS}/{WEIGHTS_SHA256}", WEIGHTS[:-1])[0] == 400
    pointer = ndjson("lfsFile", path="model.bin", oid=WEIGHTS_SHA256, size=len(WEIGHTS))
    assert send(hub, "POST", COMMIT, pointer)[0] == 400

    assert send(hub, "PUT", f"{LFS}/{WEIGHTS_SHA256}", WEIGHTS)[0] == 200
    wrong_size = ndjson("lfsFile", path="model.bin", oid=WEIGHTS_SHA256, size=1)
    assert send(hub, "POST", COMMIT, wrong_size)[0] == 400
    assert send(hub, "POST", COMMIT, pointer)[0] == 200


@pytest.mark.parametrize("path", ["../x", "/x", "a/../../x", "a\\..\\x", ".git/config", "a\0", ""])
def test_a_commit_cannot_name_a_path_outside_its_repository(hub, repo, path):
    content = base64.b64encode(b"1").decode()
    assert send(hub, "POST", COMMIT, ndjson("file", path=path, content=content))[0] == 400
    assert list(hub.files(REPO)) == [".gitattributes"]


def test_no_request_reaches_outside_the_folder(hub, repo, tmp_path):
    (tmp_path / "outside.txt").write_text("private")
    before = sorted(tmp_path.rglob("*"))
    attempts = [
        ("GET", f"/{REPO}/resolve/main/..%2F..%2Foutside.txt", None),
        ("GET", "/api/models/../../tree/main", None),
        ("PUT", f"{LFS}/..%2F..%2Fwritten", b"1"),
        ("POST", "/api/repos/create", json.dumps({"organization": "../..", "name": "written"})),
        ("POST", COMMIT, ndjson("lfsFile", path="copy.bin", oid="../../outside.txt")),
    ]
    for method, path, body in attempts:
        status, reply = send(hub, method, path, body)
        assert 400 <= status < 500
        assert b"private" not in reply
    assert sorted(tmp_path.rglob("*")) == before


@pytest.mark.parametrize("body", ["", "{", "[]", '{"key": "file", "value": {"path": "a"}}'])
def test_a_malformed_commit_is_a_bad_request(hub, repo, body):
    assert send(hub, "POST", COMMIT, body)[0] == 400


@pytest.mark.parametrize("header", [{"Origin": "null"}, {"Host": "elsewhere.invalid"}])
def test_a_web_page_cannot_use_the_hub(hub, header):
    status, _ = send(hub, "POST", "/api/repos/create", json.dumps({"name": "x"}), header)
    assert status in (400, 403)
    assert hub.store.repositories() == []


def test_a_client_that_asks_for_xet_is_told_what_to_set(hub, repo):
    hub.xet = hub.app
    status, reply = send(hub, "GET", f"/api/models/{REPO}/xet-write-token/main")
    assert (status, b"HF_HUB_DISABLE_XET=1" in reply) == (400, True)


def test_downloads_work_with_xet_on(hub, repo, monkeypatch):
    commit(hub, {"model.bin": WEIGHTS})
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_XET", False)
    assert Path(hub.api.hf_hub_download(REPO, "model.bin")).read_bytes() == WEIGHTS


def test_writers_to_one_folder_lose_nothing(tmp_path):
    Store(tmp_path).create(REPO)

    def tag(number):
        Store(tmp_path).update(REPO, lambda history: history.with_tag(f"v{number}", "main"))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(tag, range(24)))
    assert len(Store(tmp_path).read(REPO).tags) == 24


def test_a_port_in_use_is_bad_input(hub):
    with pytest.raises(BadInputError, match="--port"), serving(hub, urlsplit(hub.address).port):
        pass


def test_the_first_stored_format_still_opens(tmp_path):
    fixture = Path(__file__).parents[2] / "fixtures" / "formats" / "local-hub-history-v1.json"
    (tmp_path / "repositories" / "someone").mkdir(parents=True)
    shutil.copy(fixture, tmp_path / "repositories" / "someone" / "model.json")
    history = Store(tmp_path).read(REPO)
    assert history == History.read(fixture)
    assert history.resolve("v0.1.0").files["model.safetensors"].lfs
