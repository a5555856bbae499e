import base64
import io
import json
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import docx
import pytest

from flisak_anon import Mapping
from flisak_anon.documents import Settings, restore_bytes
from tests.service.support import SECRET

MAIL = "From: Jan Kowalski <jan@example.com>\nSubject: Umowa\n\nPisze Anna Nowak.\n"


def post(client, route, **request):
    return client.post(f"/v1/{route}", content=json.dumps(request))


def test_a_thread_is_masked_carried_on_and_restored(client):
    first = post(client, "mask", text="Pisze Anna Nowak, tel. 601 234 567.").json()
    second = post(client, "mask", text="Jan Kowalski i Anna Nowak", mapping=first["mapping"]).json()
    assert first["text"] == "Pisze <PERSON_1>, tel. <PHONE_1>."
    assert second["text"] == "<PERSON_2> i <PERSON_1>"
    reply = {"text": "Od <PERSON_1> dla <PERSON_7>.", "mapping": second["mapping"]}
    restored = post(client, "restore", **reply, inflect=True).json()
    assert restored == {"text": "Od Anny Nowak dla <PERSON_7>.", "unknown": ["<PERSON_7>"]}
    assert post(client, "mask", text="Jan Kowalski").json()["text"] == "<PERSON_1>"


def test_offsets_count_code_points_and_a_lone_surrogate_survives(client):
    text = "😀 \ud83d Anna Nowak i Grzmot"
    masked = post(client, "mask", text=text).json()
    (span,), (miss,) = masked["spans"], masked["near_misses"]
    assert (span["start"], span["end"], span["reason"]) == (4, 14, "model")
    assert text[miss["start"] : miss["end"]] == "Grzmot"
    restored = post(client, "restore", text=masked["text"], mapping=masked["mapping"])
    assert restored.json()["text"] == text


@pytest.mark.parametrize(
    ("choices", "expected"),
    [
        ({}, "Orlen, <PERSON_1>, data urodzenia: <DATE_TIME_1>"),
        ({"kinds": ["default"]}, "Orlen, <PERSON_1>, data urodzenia: 12.03.1980"),
        ({"kinds": ["organisation"]}, "<ORGANIZATION_1>, Anna Nowak, data urodzenia: 12.03.1980"),
        ({"grammar": True}, "Orlen, <PERSON_1:f:nom>, data urodzenia: <DATE_TIME_1>"),
    ],
)
def test_each_request_chooses_for_itself(client, choices, expected):
    text = "Orlen, Anna Nowak, data urodzenia: 12.03.1980"
    assert post(client, "mask", text=text, **choices).json()["text"] == expected


@pytest.mark.parametrize(
    "request_",
    [
        {"text": [SECRET]},
        {"text": "a", SECRET: 1},
        {"text": "a", f"{SECRET}\ud800": 1},
        {"text": "a", "kinds": [SECRET]},
        {"text": SECRET, "kinds": []},
        {"text": "a", "mapping": {SECRET: SECRET}},
        {"text": "a", "mapping": {"format_version": [SECRET]}},
        {"text": "a", "mapping": SECRET},
        {"text": "a", "corrections": [{"action": SECRET, "text": "a"}]},
        {"text": "a", "corrections": [{"action": "hide", "text": "a", "kind": SECRET}]},
        {"text": "a", "corrections": [{"action": "hide", "text": SECRET, "at": {"start": 0}}]},
        [SECRET],
        f'{{"text": "{SECRET}'.encode(),
        f'{{"text": "{SECRET}"}}'.encode("cp1250"),
        b"[" * 100_000,
    ],
    ids=lambda request_: ascii(request_)[:60],
)
def test_a_refusal_quotes_nothing(client, request_, capsys, caplog):
    body = request_ if isinstance(request_, bytes) else json.dumps(request_)
    answer = client.post("/v1/mask", content=body)
    assert answer.status_code == 422
    assert answer.json().keys() == {"error", "remedy"}
    assert "zdzis" not in (answer.text + caplog.text + capsys.readouterr().err).lower()


def test_a_bug_is_located_in_the_log_without_its_message(client, monkeypatch, capsys, caplog):
    monkeypatch.setattr(Mapping, "to_dict", lambda self: {}[SECRET])
    answer = post(client, "mask", text=SECRET)
    log = capsys.readouterr().err + caplog.text
    assert answer.status_code == 500
    assert "KeyError" in log
    assert "operations.py" in log
    assert SECRET not in log + answer.text


def test_a_reply_cannot_multiply_a_long_value_without_limit(client):
    mapping = post(client, "mask", text="tel. 601 234 567").json()["mapping"]
    mapping["values"]["<PHONE_1>"]["base_form"] = "6" * 100_000
    assert post(client, "restore", text="<PHONE_1> " * 99, mapping=mapping).status_code == 413


def test_a_file_comes_back_masked_under_a_name_that_is_nobodys(client):
    answer = client.post("/v1/documents", files={"file": (f"{SECRET}.EML", MAIL)})
    assert answer.headers["content-type"] == "message/rfc822"
    assert answer.headers["content-disposition"] == 'attachment; filename="masked.eml"'
    assert answer.text.endswith("Pisze <PERSON_2>.\n")


def test_a_word_file_comes_with_its_spans_and_a_mapping_that_restores_it(client):
    document, content = docx.Document(), io.BytesIO()
    document.add_paragraph("Pisze Anna Nowak, tel. 601 234 567.")
    document.save(content)
    earlier = post(client, "mask", text="Jan Kowalski").json()["mapping"]
    form = {"kinds": "person, email", "include": ["spans", "mapping"]}
    files = {"file": ("a.docx", content.getvalue()), "mapping": ("m.json", json.dumps(earlier))}
    answer = client.post("/v1/documents", data=form, files=files).json()
    masked = base64.b64decode(answer["content"])
    restored = restore_bytes(masked, Mapping.from_dict(answer["mapping"]), Settings()).content
    texts = [docx.Document(io.BytesIO(one)).paragraphs[0].text for one in (masked, restored)]
    assert texts == ["Pisze <PERSON_2>, tel. 601 234 567.", document.paragraphs[0].text]
    (paragraph,) = [one for one in answer["passages"] if one["text"] == texts[1]]
    assert [span["start"] for span in paragraph["spans"]] == [6]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_an_upload_never_touches_the_disk(client, monkeypatch, encoding):
    monkeypatch.setattr(tempfile, "tempdir", "/no/such/folder")
    picture = "Content-Type: image/png\nContent-Transfer-Encoding: base64\n\n" + "AAAA\n" * 250_000
    mail = f"From: Anna Nowak <a@example.com>\n{picture}".encode(encoding)
    answer = client.post("/v1/documents", files={"file": ("a.eml", mail)})
    assert (answer.status_code, answer.headers["attachments-removed"]) == (200, "1")


def test_bad_forms_are_refused(client, caplog):
    part = '--b\r\nContent-Disposition: form-data; name="{}"; filename="a.txt"\r\n\r\n{}\r\n'
    file = part.format("file", "a")
    headers = {"content-type": "multipart/form-data; boundary=b"}
    for body, status in [
        (f"{file}--b--\r\n", 200),
        (file + part.format("corrections", "[]"), 422),
        (f"{file}{file}--b--\r\n", 422),
        (f"{file}{part.format(SECRET, 'a')}--b--\r\n", 422),
        (f"--b\r\n{SECRET} x\r\n\r\n", 422),
        ("--b--\r\n", 422),
    ]:
        answer = client.post("/v1/documents", content=body, headers=headers)
        assert (answer.status_code, SECRET in answer.text) == (status, False)
    assert not caplog.text
    assert client.post("/v1/documents", json={}).status_code == 415


@pytest.mark.parametrize("extension", [SECRET, "docx", "pdf", "json", "xml", "eml"])
def test_the_refusal_of_a_file_quotes_neither_its_name_nor_its_content(client, extension):
    files = {"file": (f"{SECRET}.{extension}", f"{{<{SECRET} {SECRET}")}
    answer = client.post("/v1/documents", files=files)
    assert (answer.status_code, SECRET.lower() in answer.text.lower()) == (422, False)


def test_the_node_client_of_the_manual_prints_what_the_manual_says(address, tmp_path):
    if not shutil.which("node"):
        pytest.skip("no node on PATH")
    manual = (Path(__file__).parents[2] / "docs/service.md").read_text("utf-8")
    program, printed = re.search(r"```js\n(.*?)```.*?```text\n(.*?)```", manual, re.DOTALL).groups()
    (tmp_path / "client.mjs").write_text(program.replace("http://127.0.0.1:8080", address), "utf-8")
    run = subprocess.run(["node", tmp_path / "client.mjs"], capture_output=True, encoding="utf-8")
    assert (run.stdout, run.stderr) == (printed, "")
