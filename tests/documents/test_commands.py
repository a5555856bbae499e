import io
import json
import os
import subprocess
import sys
from functools import partial

import pytest

from flisak_anon.documents import limits

TEXT = "Pisze Józef Górecki,\r\ntel. 601 234 567\r\n"
MASKED = "Pisze <PERSON_1>,\r\ntel. <PHONE_1>\r\n"


@pytest.fixture
def mask(cli, tiny_model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return partial(cli, "mask", "--model", tiny_model)


@pytest.fixture
def stdin(monkeypatch):
    return lambda text: monkeypatch.setattr(
        sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode()))
    )


def test_standard_input_goes_to_standard_output_and_nothing_is_saved(mask, stdin, tmp_path):
    stdin(TEXT)
    assert mask() == (0, MASKED, "Hidden: PERSON 1, PHONE 1\n")
    assert not list(tmp_path.iterdir())


def test_a_mapping_is_private_carries_on_and_restores(mask, cli, stdin, tmp_path):
    stdin("\ufeff" + TEXT)
    first = mask("--mapping", "map.json", "--review", "review.html").out
    assert (tmp_path / "map.json").stat().st_mode & 0o077 == 0
    assert "Górecki" in (tmp_path / "review.html").read_text()
    stdin("Anna Nowak, Józef Górecki")
    assert mask("-", "--mapping", "map.json").out == "<PERSON_2>, <PERSON_1>"
    stdin(first)
    assert cli("restore", "--mapping", "map.json").out == "\ufeff" + TEXT
    stdin('["<PERSON_2> i <PERSON_9>"]')
    assert cli("restore", "--mapping", "map.json", "--format", "json", "-q") == (
        0,
        '["Anna Nowak i <PERSON_9>"]',
        "Not in the mapping, so left as they are: <PERSON_9>\n",
    )


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (["--kinds", "phone,EMAIL"], "Pisze Józef Górecki,\r\ntel. <PHONE_1>\r\n"),
        (["--kinds", "default", "--mode", "reference"], MASKED),
        (["--always-hide", "pisze"], MASKED.replace("Pisze", "<CUSTOM_1>")),
        (["--pattern", r"verb=P\w+"], MASKED.replace("Pisze", "<VERB_1>")),
        (["--kinds", "strict"], MASKED),
        (["--never-hide-file", "list.txt"], TEXT),
    ],
)
def test_choices(mask, stdin, tmp_path, flags, expected):
    (tmp_path / "list.txt").write_bytes("\ufeffJózef Górecki\r\n\r\n601234567\r\n".encode())
    stdin(TEXT)
    assert mask(*flags).out == expected


@pytest.mark.parametrize(
    ("name", "content", "flags", "message"),
    [
        ("Jan Kowalski.txt", b"%PDF-1.7", ["--format", "text"], "a PDF file, not text"),
        ("Jan Kowalski.DOC", b"x", [], "save it as .docx"),
        ("a.txt", b"{\\rtf1", [], "save it as .docx"),
        ("a.csv", b"PK\x03\x04", [], "office file"),
        ("a.bin", b"x", [], "--format"),
        ("a.txt", b"a\0b", [], "NUL"),
        ("a.jsonl", b'"Jan Kowalski"\n' * 1200 + b"{", [], "Line 1201"),
        ("a.csv", b"x" * 101, [], "A line is larger"),
        ("a.txt", b"x", ["--encoding", "base64"], "no text encoding"),
        ("a.txt", b"x", ["--kinds", "default,location"], "no label for LOCATION"),
        ("a.txt", b"x", ["--out", "a.txt"], "never changed"),
        ("a.txt", b"x", ["a.txt"], "--out FOLDER"),
        ("a.txt", b"x", ["Jan Kowalski.txt"], "Input 2 of 2 does not exist"),
        ("a.txt", b"x", ["--scheduler", "nowhere"], "pass --out"),
    ],
    ids=range(14),
)
def test_refusals_output_nothing(mask, tmp_path, monkeypatch, name, content, flags, message):
    monkeypatch.setattr(limits, "DOCUMENT_BYTES", 100)
    (tmp_path / name).write_bytes(content)
    status, out, err = mask(name, *flags)
    assert (status, out) == (2, "")
    assert message in err
    assert "Kowalski" not in err


def test_a_batch_with_a_bad_file_ends_with_status_2(mask, cli, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "Jan Kowalski.json").write_text("{")
    (tmp_path / "in" / "b.csv").write_text("imię;nazwisko\nEwa;Wilk\n")
    status, _, err = mask("in", "--out", "out", "--columns", "nazwisko", "--mapping", "map.json")
    assert status == 2
    assert "[PERSON_1].json: Line 1" in err
    assert "Files: 1 written, 0 already done, 1 failed" in err
    assert (tmp_path / "out" / "b.csv").read_text() == "imię;nazwisko\nEwa;<PERSON_2>\n"
    assert cli("restore", "out/b.csv", "--mapping", "map.json", "--out", "back/").status == 0
    assert (tmp_path / "back" / "b.csv").read_text() == "imię;nazwisko\nEwa;Wilk\n"


def test_the_threshold_reaches_the_model(mask, stdin):
    for threshold, expected in [("0.5", "to <PERSON_1>"), ("1", "to Górecki")]:
        stdin("to Górecki")
        assert mask("--threshold", threshold).out == expected


def test_spans_say_where_and_why_without_the_text(mask, stdin, tmp_path):
    stdin(TEXT)
    assert mask("--spans", "spans.jsonl").out == MASKED
    lines = (tmp_path / "spans.jsonl").read_text().splitlines()
    name, phone = map(json.loads, lines)
    assert TEXT[name["start"] : name["end"]] == "Józef Górecki"
    assert (name["placeholder"], name["reason"], phone["kind"]) == ("<PERSON_1>", "model", "PHONE")
    assert "Józef" not in "".join(lines)


def test_a_refused_document_leaves_the_mapping_and_the_old_output_as_they_were(mask, tmp_path):
    (tmp_path / "a.jsonl").write_bytes(b'"Jan Kowalski"\n' * 1200 + b"{")
    (tmp_path / "old").write_text("old")
    assert mask("a.jsonl", "--out", "old", "--mapping", "map.json").status == 2
    assert (tmp_path / "old").read_text() == "old"
    assert not (tmp_path / "map.json").exists()


def test_overwrite_and_the_word_about_a_stale_output(mask, tmp_path):
    for folder in ("in", "out"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "a.txt").write_text(folder)
    refused = mask("in", "--out", "out", "--quiet")
    assert (refused.status, (tmp_path / "out" / "a.txt").read_text()) == (2, "out")
    assert mask("in", "--out", "out", "--overwrite").status == 0
    (tmp_path / "in" / "a.txt").unlink()
    status, _, err = mask("in", "--out", "out", "--always-hide", "in", "--quiet")
    assert status == 0
    assert err.startswith("a.txt: ")
    assert "stale" in err


@pytest.mark.parametrize("stream", ["stdin", "stdout"])
def test_a_closed_standard_stream_is_a_plain_error(mask, stdin, monkeypatch, stream):
    stdin(TEXT)
    with monkeypatch.context() as patch:
        patch.setattr(sys, stream, None)  # What Python does when the descriptor is closed.
        status, _, err = mask()
    assert status == 2
    assert "is closed" in err


def test_a_named_pipe_is_read_like_standard_input(mask):
    reading, writing = os.pipe()
    os.write(writing, TEXT.encode("cp1250"))
    os.close(writing)
    assert mask(f"/dev/fd/{reading}", "--format", "csv").out == MASKED
    os.close(reading)


def test_one_mail_imports_nothing_heavy(tiny_model):
    script = (
        "import atexit, sys; from flisak_anon.cli import main;"
        "atexit.register(lambda: print(*sys.modules, file=sys.stderr)); main()"
    )
    command = [sys.executable, "-c", script, "mask", "--format", "eml", "--model", tiny_model]
    result = subprocess.run(command, input=b"Subject: Jan Kowalski\n\nx", capture_output=True)
    assert result.stdout.startswith(b"Subject: <PERSON_1>\n")
    heavy = {"torch", "transformers", "distributed", "html.parser", "flisak_anon.documents.review"}
    heavy |= {"lxml", "pypdfium2", "olefile", "chardet", "filelock"}
    assert not heavy.intersection(result.stderr.decode().split())
