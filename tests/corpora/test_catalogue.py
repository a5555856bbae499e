import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from flisak_anon.bundle.recipe import load_recipe
from flisak_anon.corpora.catalogue import find_source
from flisak_anon.errors import BadInputError, RemoteError
from tests.training.small_runs import changed

CONTENT = b"Nazwisko aktualne,Liczba\r\nNOWAK,9\r\n"


class Publisher(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        self.send_response(404 if self.path == "/gone" else 200)
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()
        self.wfile.write(CONTENT[:9] if self.path == "/cut" else CONTENT)

    def log_message(self, *_):
        pass


@pytest.fixture
def publisher(tmp_path, monkeypatch):
    monkeypatch.setenv("FLISAK_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("FLISAK_DATA", str(tmp_path))
    with HTTPServer(("127.0.0.1", 0), Publisher) as server:
        server.requests = 0
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def recipe_for(server, path="/list"):
    editions = [
        {"name": name, "path": "list.csv", "sha256": hashlib.sha256(content).hexdigest()}
        for name, content in (("current", CONTENT), ("older", b"old"))
    ]
    url = f"http://127.0.0.1:{server.server_port}{path}"
    source = {"data.surnames-male.editions": editions, "data.surnames-male.url": url}
    return changed(load_recipe("open"), source)


def test_a_file_is_downloaded_once(publisher):
    found = [find_source(recipe_for(publisher), "surnames-male") for _ in range(2)]
    assert (found[1].path.read_bytes(), found[1].used.edition) == (CONTENT, "current")
    assert publisher.requests == 1


def test_the_data_folder_comes_first_and_its_edition_is_named(publisher, tmp_path):
    (tmp_path / "list.csv").write_bytes(b"old")
    assert find_source(recipe_for(publisher), "surnames-male").used.edition == "older"
    assert publisher.requests == 0


def test_a_wrong_hash_is_refused(publisher, tmp_path):
    (tmp_path / "list.csv").write_bytes(b"edited")
    with pytest.raises(BadInputError, match=r"list\.csv has sha256 .* no accepted edition"):
        find_source(recipe_for(publisher), "surnames-male")


@pytest.mark.parametrize("path", ["/gone", "/cut"])
def test_a_failed_download_names_the_file_and_its_address(publisher, tmp_path, path):
    with pytest.raises(RemoteError, match=rf"{path} as list\.csv in the folder that FLISAK_DATA"):
        find_source(recipe_for(publisher, path), "surnames-male")
    assert not [file for file in (tmp_path / "cache").rglob("*") if file.is_file()]


def test_a_missing_hub_file_is_named_with_its_data_set(publisher):
    with pytest.raises(
        BadInputError, match=r"n82-test\.iob of the Hub data set clarin-pl/kpwr-ner"
    ):
        find_source(load_recipe("open"), "kpwr-test", download=False)
