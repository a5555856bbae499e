import mailbox
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from flisak_anon.documents import Settings, mask_paths, restore_paths
from flisak_anon.documents.batch.journal import Journal, JournalEntry
from flisak_anon.errors import BadInputError
from tests.documents.support import ANONYMISER, NAMES, fill, mailbox_of, tree
from tests.masking.known_names import knowing

FILES = {
    "Anna Nowak/CV_Jan_Kowalski.TXT": b"Pisze Jan Kowalski\r\n",
    "Anna Nowak/cv_jan-kowalski.txt": b"Pisze Anna Nowak\n",
    "dane.csv": "nazwisko;x\nMróz;1\n".encode(),
    "poczta/jan@example.com.mbox": mailbox_of(3),
}


@pytest.fixture
def source(tmp_path):
    return fill(tmp_path / "in", FILES)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def test_a_folder_is_mirrored_under_masked_unique_names(source, out):
    summary = mask_paths(source, out, ANONYMISER)
    assert list(tree(out)) == [
        "[PERSON_1]/CV_[PERSON_2].TXT",
        "[PERSON_1]/cv_[PERSON_2] (2).txt",
        "dane.csv",
        "poczta/[EMAIL_1].mbox",
    ]
    assert tree(out)["[PERSON_1]/CV_[PERSON_2].TXT"] == b"Pisze <PERSON_1>\r\n"
    assert tree(source) == FILES
    assert summary.lines() == [
        "Hidden: PERSON 12, EMAIL 4, PHONE 3",
        "Files: 4 written, 0 already done, 0 failed",
        "Messages: 3 written, 0 left out",
    ]


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot hold such inputs")
def test_names_become_legal_on_windows(tmp_path, out):
    names = ['a:b?"c.txt', "con.txt", "d./e.txt", "x" * 250 + ".txt"]
    mask_paths(fill(tmp_path / "in", dict.fromkeys(names, b"")), out, ANONYMISER)
    assert set(tree(out)) == {"a_b__c.txt", "_con.txt", "d_/e.txt", "x" * 200 + ".txt"}


def test_inputs_with_one_name_do_not_overwrite_each_other(tmp_path, out):
    fill(tmp_path, {"a/x.txt": b"1", "b/x.txt": b"2", "c/y.txt": b"3"})
    mask_paths([tmp_path / "a/x.txt", tmp_path / "b/x.txt", tmp_path / "c"], out, ANONYMISER)
    assert tree(out) == {"x.txt": b"1", "x (2).txt": b"2", "c/y.txt": b"3"}


def test_a_bad_file_gives_no_output_and_stops_nothing(source, out):
    bad = {"Jan Kowalski.PDF": b"", "a.jsonl": b"1\n" * 2000 + b"{", "b.txt": b"\xff", "c.png": b""}
    fill(source, bad | {".DS_Store": b"\0"})
    (source / "loop").symlink_to(source)
    summary = mask_paths(source, out, ANONYMISER)
    assert [failure.name for failure in summary.failures] == [
        "[PERSON_2].PDF", "a.jsonl", "b.txt", "c.png", "loop",
    ]  # fmt: skip
    assert len(tree(out)) == summary.files == len(FILES)


def test_a_rerun_does_only_what_is_new_changed_or_missing(source, out):
    mask_paths(source, out, ANONYMISER)
    assert mask_paths(source, out, ANONYMISER).files_done_before == 4
    fill(source, {"Anna Nowak/CV_Jan_Kowalski.TXT": b"nowe", "Anna Nowak/A.txt": b"a"})
    (out / "dane.csv").unlink()
    summary = mask_paths(source, out, ANONYMISER)
    assert (summary.files, summary.files_done_before, len(tree(out))) == (3, 2, 5)
    assert tree(out)["[PERSON_1]/CV_[PERSON_2].TXT"] == b"nowe"
    assert tree(out)["[PERSON_1]/A.txt"] == b"a"


def test_new_options_leave_nothing_of_the_old_output(tmp_path, out):
    source = fill(tmp_path / "in", {"Orzeł/Orzeł.txt": "Orzeł".encode()})
    mask_paths(source, out, ANONYMISER)
    mask_paths(source, out, knowing(*NAMES, always_hide=["Orzeł"]))
    assert tree(out) == {"[CUSTOM_1]/[CUSTOM_1].txt": b"<CUSTOM_1>"}
    assert [path.name for path in out.iterdir()] == ["[CUSTOM_1]"]


def test_the_output_of_a_deleted_input_is_not_overwritten(tmp_path, out):
    source = fill(tmp_path / "in", {"Jan Kowalski.txt": b"1"})
    mask_paths(source, out, ANONYMISER)
    (source / "Jan Kowalski.txt").unlink()
    mask_paths(fill(source, {"Anna Nowak.txt": b"2"}), out, ANONYMISER)
    assert tree(out) == {"[PERSON_1].txt": b"1", "[PERSON_1] (2).txt": b"2"}


def test_an_output_folder_inside_the_input_is_not_masked_again(source):
    for _ in range(2):
        mask_paths(source, source / "masked", ANONYMISER)
    assert len(tree(source / "masked")) == len(FILES)


def test_a_maildir_stays_a_maildir(tmp_path, out):
    box = mailbox.Maildir(tmp_path / "in")
    fill(tmp_path / "in", {
        "cur/1554098100.M1P2.laptop-kowalski:2,RS": b"Subject: Jan Kowalski\n\nx",
        "tmp/half": b"Subj",
        "dovecot.index": b"\0",
    })  # fmt: skip
    box.add_folder("Anna Nowak").add(b"Subject: Anna Nowak\n\nx")
    assert not mask_paths(tmp_path / "in", out, ANONYMISER).failures
    result = mailbox.Maildir(out, create=False)
    assert [(mail["Subject"], mail.get_flags()) for mail in result] == [("<PERSON_1>", "RS")]
    assert [mail["Subject"] for mail in result.get_folder("[PERSON_1]")] == ["<PERSON_1>"]
    assert "kowalski" not in "".join(tree(out))


def test_a_mapping_restores_the_folder(tmp_path, out):
    files = {"Anna Nowak/a.txt": b"z Janem Kowalskim", "b.csv": b"x;y\nJan Kowalski;1\n"}
    mapping = tmp_path / "map.json"
    mask_paths(fill(tmp_path / "in", files), out, ANONYMISER, mapping_file=mapping)
    assert tree(out) == {"[PERSON_1]/a.txt": b"z <PERSON_2>", "b.csv": b"x;y\n<PERSON_2>;1\n"}
    restore_paths(out, tmp_path / "back", mapping)
    assert tree(tmp_path / "back") == files
    mapping.unlink()
    assert mask_paths(tmp_path / "in", out, ANONYMISER, mapping_file=mapping).files == 2


@pytest.mark.parametrize(
    ("out", "options", "message"),
    [
        ("in", {}, "never changed"),
        ("in/dane.csv", {}, "need a folder"),
        (".", {}, "replace an input"),
        ("out", {"mapping_file": "out/map.json"}, "holds originals"),
        ("out", {"review_file": "out/a/review.html"}, "holds originals"),
        ("out", {"mapping_file": "x", "review_file": "x"}, "are the same"),
        ("out", {"review_file": "in/poczta"}, "names a folder"),
        ("out", {"review_file": "in/dane.csv"}, "among the inputs"),
    ],
)
def test_dangerous_destinations_are_refused(source, monkeypatch, out, options, message):
    monkeypatch.chdir(source.parent)
    before = tree(fill(source, {"in/dane.csv": b"x"}))
    with pytest.raises(BadInputError, match=message):
        mask_paths("in", out, ANONYMISER, **options)
    assert tree(source) == before


def test_a_cache_that_cannot_be_written_is_named(source, out, monkeypatch):
    monkeypatch.setenv("FLISAK_CACHE", str(source / "dane.csv"))
    with pytest.raises(BadInputError, match="FLISAK_CACHE"):
        mask_paths(source, out, ANONYMISER)


KILLED_MIDWAY = """
import os, signal, sys
from flisak_anon.documents import mask_paths
from tests.documents.support import ANONYMISER
read = ANONYMISER.classifier.tokenise
ANONYMISER.classifier.tokenise = lambda text: (
    os.kill(os.getpid(), signal.SIGKILL) if "Sprawa 40" in text else read(text)
)
mask_paths(sys.argv[1], sys.argv[2], ANONYMISER, mapping_file=sys.argv[3] or None)
"""


@pytest.mark.parametrize("with_mapping", [False, True])
def test_a_killed_batch_resumes_with_nothing_lost_or_doubled(source, out, tmp_path, with_mapping):
    fill(source, {"e.mbox": mailbox_of(50)})
    mapping, whole = (str(tmp_path / name) * with_mapping for name in ("map", "whole-map"))
    command = [sys.executable, "-c", KILLED_MIDWAY, source, out, mapping]
    killed = subprocess.run(command, cwd=Path(__file__).parents[3], check=False)
    assert killed.returncode == -signal.SIGKILL
    assert not (out / "e.mbox").exists()
    with Journal(out).path.open("ab") as journal:
        journal.write(b'{"format_ver')

    summary = mask_paths(source, out, ANONYMISER, Settings(), mapping_file=mapping or None)
    mask_paths(source, tmp_path / "whole", ANONYMISER, mapping_file=whole or None)
    assert summary.files_done_before >= (1 if with_mapping else 3)
    assert tree(out) == tree(tmp_path / "whole")
    if with_mapping:
        assert not restore_paths(out, tmp_path / "back", mapping).unknown_placeholders


def test_the_journal_holds_no_name_and_version_1_opens(source, out):
    mask_paths(source, out, ANONYMISER)
    assert "owalski" not in Journal(out).path.read_text()
    frozen = Path(__file__).parents[2] / "fixtures" / "formats" / "batch-journal-v1.jsonl"
    assert JournalEntry.model_validate_json(frozen.read_bytes()).done == (20, 1554098100000000000)
