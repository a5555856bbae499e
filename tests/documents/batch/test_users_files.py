"""A run replaces only what it wrote itself, says what it leaves behind, and waits for others."""

import os
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from flisak_anon.documents import mask_paths, restore_paths
from flisak_anon.documents.batch.journal import Journal, JournalEntry
from tests.documents.support import ANONYMISER, NAMES, fill, tree
from tests.masking.known_names import knowing

STRICTER = knowing(*NAMES, always_hide=["Orzeł"])


@pytest.fixture
def source(tmp_path):
    return fill(tmp_path / "in", {"a.txt": "Jan Kowalski, Orzeł".encode()})


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def failures(summary):
    assert all("--overwrite" in failure.remedy for failure in summary.failures)
    return [failure.name for failure in summary.failures]


def test_a_file_that_the_batch_did_not_write_is_replaced_only_on_request(source, out):
    fill(out, {"a.txt": b"mine"})
    for anonymiser in (ANONYMISER, ANONYMISER, STRICTER):
        assert failures(mask_paths(source, out, anonymiser)) == ["a.txt"]
        assert tree(out) == {"a.txt": b"mine"}
    assert failures(mask_paths(source, out, STRICTER, overwrite=True)) == []
    assert tree(out) == {"a.txt": b"<PERSON_1>, <CUSTOM_1>"}


@pytest.mark.parametrize("anonymiser", [ANONYMISER, STRICTER], ids=["same", "other options"])
def test_a_second_input_folder_spares_the_outputs_of_the_first(source, out, tmp_path, anonymiser):
    second = fill(tmp_path / "second", {"a.txt": b"x" * len(tree(source)["a.txt"]), "b.txt": b"b"})
    os.utime(second / "a.txt", ns=((source / "a.txt").stat().st_mtime_ns,) * 2)
    mask_paths(source, out, ANONYMISER)
    assert failures(mask_paths(second, out, anonymiser)) == ["a.txt"]
    assert tree(out) == {"a.txt": "<PERSON_1>, Orzeł".encode(), "b.txt": b"b"}
    assert mask_paths(source, out, ANONYMISER).files_done_before == 1


def test_an_output_that_the_user_has_corrected_is_not_lost(source, out):
    mask_paths(source, out, ANONYMISER)
    fill(out, {"a.txt": b"corrected"})
    assert mask_paths(source, out, ANONYMISER).files_done_before == 1
    summary = mask_paths(source, out, STRICTER)
    assert failures(summary) == summary.stale_outputs == ["a.txt"]
    assert tree(out) == {"a.txt": b"corrected"}


def test_a_rerun_that_gives_the_same_content_needs_no_journal(source, out):
    mask_paths(source, out, ANONYMISER)
    Journal(out).path.unlink()
    assert mask_paths(source.rename(source.with_name("moved")), out, ANONYMISER).files == 1


def test_outputs_listed_in_a_journal_of_version_1_are_the_batchs_own(source, out):
    mask_paths(source, out, ANONYMISER)
    entry = JournalEntry.model_validate_json(Journal(out).path.read_text().splitlines()[-1])
    old = entry.model_copy(update={"format_version": 1})
    Journal(out).path.write_text(old.model_dump_json(exclude={"origin", "content"}))
    assert mask_paths(source, out, STRICTER).files == 1


def test_a_journal_of_version_2_opens():
    frozen = Path(__file__).parents[2] / "fixtures" / "formats" / "batch-journal-v2.jsonl"
    assert JournalEntry.model_validate_json(frozen.read_bytes()).content.startswith("9f86d081")


def test_a_named_output_file_is_replaced(source, out):
    out.write_text("old")
    assert mask_paths(source / "a.txt", out, STRICTER).files == 1
    assert out.read_text() == "<PERSON_1>, <CUSTOM_1>"


def test_an_output_that_cannot_be_made_again_is_reported_as_stale(source, out):
    mask_paths(fill(source, {"Orzeł.txt": b"x"}), out, ANONYMISER)
    (source / "Orzeł.txt").unlink()
    assert mask_paths(source, out, ANONYMISER).stale_outputs == []
    for _ in range(2):
        assert mask_paths(source, out, STRICTER).stale_outputs == ["[CUSTOM_1].txt"]
    assert (out / "Orzeł.txt").exists()


def test_restoring_replaces_its_own_files_alone_and_records_no_name(source, out, tmp_path):
    mapping, back = tmp_path / "map.json", tmp_path / "back"
    mask_paths(fill(source, {"Anna Nowak.txt": b"b"}), out, ANONYMISER, mapping_file=mapping)
    restore_paths(out, back, mapping)
    fill(out, {"a.txt": b"Do: <PERSON_1>"})
    assert restore_paths(out, back, mapping).files == 2
    assert tree(back)["a.txt"] == b"Do: Anna Nowak"
    assert "Nowak" not in Journal(back).path.read_text()
    fill(back, {"a.txt": b"mine"})
    assert failures(restore_paths(out, back, mapping)) == ["a.txt"]
    assert failures(restore_paths(out, back, mapping, overwrite=True)) == []


def test_two_texts_that_mask_alike_get_their_own_spellings_back(tmp_path, out):
    files = {"a.txt": b"x Jan Kowalski", "b.txt": b"x Janem Kowalskim"}
    mask_paths(fill(tmp_path / "in", files), out, ANONYMISER, mapping_file=tmp_path / "map")
    assert set(tree(out).values()) == {b"x <PERSON_1>"}
    restore_paths(out, tmp_path / "back", tmp_path / "map")
    assert tree(tmp_path / "back") == files


def while_another_run_is_midway(monkeypatch, first, second):
    """Start `second` when `first` is reading. `first` goes on once `second` waits, or has ended."""
    reading, may_go_on = threading.Event(), threading.Event()
    slow = knowing(*NAMES)
    tokenise = slow.classifier.tokenise

    def paused(text):
        reading.set()
        assert may_go_on.wait(60)
        return tokenise(text)

    slow.classifier.tokenise = paused
    said = []
    monkeypatch.setattr(
        "flisak_anon.documents.batch.destinations.say",
        lambda line: (said.append(line), may_go_on.set()),
    )
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(first, slow)
        assert reading.wait(60)
        second(knowing(*NAMES))
        may_go_on.set()
        running.result()
    return said


def test_two_runs_with_one_mapping_take_turns(tmp_path, monkeypatch):
    files = {"a.txt": b"od Jan Kowalski", "b.txt": b"do Anna Nowak"}
    source, mapping = fill(tmp_path / "in", files), tmp_path / "map.json"

    def run(name):
        return lambda anonymiser: mask_paths(
            source / name, tmp_path / "out" / name, anonymiser, mapping_file=mapping
        )

    said = while_another_run_is_midway(monkeypatch, run("a.txt"), run("b.txt"))
    assert said == ["Waiting for another run that is using the mapping."]
    restore_paths(tmp_path / "out", tmp_path / "back", mapping)
    assert tree(tmp_path / "back") == files


def test_two_runs_into_one_folder_take_turns(tmp_path, out, monkeypatch):
    def run(name):
        source = fill(tmp_path / name, {f"{name}.txt": name.encode()})
        return lambda anonymiser: mask_paths(source, out, anonymiser)

    said = while_another_run_is_midway(monkeypatch, run("Jan Kowalski"), run("Anna Nowak"))
    assert said == ["Waiting for another run that is using the output folder."]
    assert sorted(tree(out)) == ["[PERSON_1] (2).txt", "[PERSON_1].txt"]
