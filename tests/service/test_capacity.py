import http.client
import signal
import subprocess
import sys
import threading
import urllib.error
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import httpx
import pytest

from flisak_anon.service.capacity import Limits
from tests.documents.support import write_tiny_model
from tests.service.support import anonymiser, serving

SMALL = Limits(text_characters=50, json_bytes=200, upload_bytes=500, passages=3, files_in_hand=1)


@pytest.fixture(scope="module")
def address():
    with serving(limits=SMALL) as served:
        yield served


def begin_request(address, route, headers, body=b""):
    """Send a request's headers and the start of its body, and leave it unfinished."""
    connection = http.client.HTTPConnection(address.removeprefix("http://"), timeout=60)
    connection.putrequest("POST", route)
    for header in headers.items():
        connection.putheader(*header)
    connection.endheaders(body)
    return closing(connection)


@pytest.mark.parametrize("route", ["/v1/mask", "/v1/restore", "/v1/documents"])
@pytest.mark.parametrize(
    ("headers", "body"),
    [({"Content-Length": "501"}, b""), ({"Transfer-Encoding": "chunked"}, b"fff\r\n" + b" " * 501)],
    ids=["declared", "streamed"],
)
def test_too_large_a_body_is_refused_before_it_ends(address, route, headers, body):
    with begin_request(address, route, headers, body) as connection:
        assert connection.getresponse().status == 413


def test_a_client_that_sends_all_before_it_reads_still_gets_the_refusal(address):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with pytest.raises(urllib.error.HTTPError, match="413"):
        opener.open(f"{address}/v1/mask", b" " * 2**23)


def test_too_long_a_text_is_refused(client):
    answers = [client.post("/v1/mask", json={"text": "a" * length}) for length in (50, 51)]
    assert [answer.status_code for answer in answers] == [200, 413]


@pytest.mark.parametrize(
    ("cells", "include", "status"),
    [(3, "spans", 200), (4, "spans", 413), (4, "labels", 413), (4, "mapping", 200)],
)
def test_too_many_passages_are_masked_but_not_reviewed(client, cells, include, status):
    files = {"file": ("a.jsonl", '"nic"\n' * cells)}
    answer = client.post("/v1/documents", data={"include": include}, files=files)
    assert answer.status_code == status


def test_a_stalled_request_gives_up_its_place():
    with serving(limits=Limits(seconds_to_send=0.05, texts_in_hand=1)) as address:
        for _ in range(2):
            with begin_request(address, "/v1/mask", {"Content-Length": "9"}) as connection:
                assert connection.getresponse().status == 408


def test_while_a_file_is_masked_health_and_texts_are_answered_and_a_full_queue_refuses():
    model, begun, may_end = anonymiser(), threading.Event(), threading.Event()
    tokenise = model.classifier.tokenise

    def slowly(text):
        if text == "wolno":
            begun.set()
            assert may_end.wait(60)
        return tokenise(text)

    model.classifier.tokenise = slowly
    files = {"file": ("a.txt", "wolno")}
    with (
        serving(model, limits=SMALL) as address,
        httpx.Client(base_url=address, trust_env=False, timeout=60) as client,
        ThreadPoolExecutor() as pool,
    ):
        slow = pool.submit(client.post, "/v1/documents", files=files)
        assert begun.wait(60)
        refused = client.post("/v1/documents", files=files)
        others = [client.get("/healthz"), client.post("/v1/mask", json={"text": "Asia"})]
        may_end.set()
        assert (refused.status_code, refused.headers["retry-after"]) == (503, "1")
        assert [answer.status_code for answer in [*others, slow.result()]] == [200] * 3
        assert client.post("/v1/documents", files=files).status_code == 200


def test_the_command_is_strict_finishes_its_requests_when_stopped_and_logs_no_text(tmp_path):
    model = write_tiny_model(tmp_path / "model")
    command = [sys.executable, "-m", "flisak_anon", "serve", "--port", "0", "--model", model]
    body = b'{"text": "Anna Nowak, data urodzenia: 12.03.1980"}'
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            address = process.stdout.readline().decode().strip()
            headers = {"Content-Length": str(len(body)), "Expect": "100-continue"}
            with begin_request(address, "/v1/mask?Nowak", headers) as connection:
                assert b"100 Continue" in connection.sock.recv(100)  # The request is in hand.
                process.send_signal(signal.SIGTERM)
                with pytest.raises(httpx.TransportError):  # noqa: PT012
                    while True:
                        httpx.get(f"{address}/healthz", trust_env=False, verify=False)
                connection.send(body)
                assert (
                    b"<PERSON_1>, data urodzenia: <DATE_TIME_1>" in connection.getresponse().read()
                )
            assert b"Nowak" not in b"".join(process.communicate(timeout=60))
            assert process.returncode == 0
        finally:
            process.kill()
