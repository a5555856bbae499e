import httpx
import pytest

from flisak_anon.errors import BadInputError
from flisak_anon.service import server
from flisak_anon.service.access import TOKEN_VARIABLE, check_address, read_token
from tests.service.support import serving

TOKEN = "0123456789abcdef"


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"host": "localhost:8080"}, 200),
        ({"host": "[::1]:8080", "origin": "http://[::1]:8080"}, 200),
        ({"origin": "https://proxy.example", "sec-fetch-site": "same-origin"}, 200),
        ({"host": "rebound.example", "origin": "http://rebound.example"}, 403),
        ({"host": "localhost.example"}, 403),
        ({"origin": "https://other.example"}, 403),
        ({"host": "localhost:8080", "origin": "http://localhost:3000"}, 403),
        ({"origin": "null"}, 403),
        ({"sec-fetch-site": "same-site"}, 403),
    ],
)
def test_only_this_machine_and_the_own_page_may_call(client, headers, status):
    answer = client.post("/v1/mask", json={"text": ""}, headers=headers)
    assert answer.status_code == status
    assert "access-control-allow-origin" not in answer.headers


def test_a_link_may_lead_to_the_page_which_loads_nothing_from_elsewhere(client):
    answer = client.get("/", headers={"sec-fetch-site": "cross-site"})
    policy = answer.headers["content-security-policy"]
    assert answer.status_code == 200
    assert policy.startswith("default-src 'none'")
    assert "unsafe" not in policy
    assert {client.get(path).status_code for path in ("/docs", "/redoc", "/page/x.js")} == {404}


def test_with_a_token_the_routes_need_it_and_health_does_not():
    with serving(token=TOKEN) as address, httpx.Client(base_url=address, trust_env=False) as client:
        for given, status in [
            (f"bearer {TOKEN}", 200), (f"Bearer {TOKEN}0", 401), (f"Basic {TOKEN}", 401),
            ("Bearer ż", 401), ("", 401),
        ]:  # fmt: skip
            headers = {"authorization": given.encode(), "host": "masking.example"}
            answer = client.post("/v1/mask", json={"text": ""}, headers=headers)
            assert answer.status_code == status
        assert answer.headers["www-authenticate"] == "Bearer"
        assert client.get("/healthz").json()["status"] == "ok"
        assert client.get("/openapi.json").json()["paths"]["/v1/mask"]["post"]["security"]


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.1", "localhost.example"])
def test_another_address_is_refused_before_anything_listens(cli, monkeypatch, host):
    monkeypatch.delenv(TOKEN_VARIABLE, raising=False)
    monkeypatch.setattr(server, "listen", lambda *_: pytest.fail("it would have listened"))
    outcome = cli("serve", "--host", host)
    assert (outcome.status, TOKEN_VARIABLE in outcome.err) == (2, True)
    check_address(host, TOKEN)


def test_the_token_comes_from_a_file_or_else_the_environment(tmp_path, monkeypatch):
    file = tmp_path / "token"
    monkeypatch.setenv(TOKEN_VARIABLE, TOKEN.upper())
    file.write_bytes(f"\ufeff{TOKEN}\r\n".encode())
    assert (read_token(file), read_token(None)) == (TOKEN, TOKEN.upper())
    for weak in ("", "hunter2"):
        file.write_text(weak)
        with pytest.raises(BadInputError, match="16 to") as refusal:
            read_token(file)
        assert "hunter2" not in str(refusal.value)
