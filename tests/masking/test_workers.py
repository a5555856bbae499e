"""Large batches are shared with worker processes, and come out as they do in one process."""

import os
import subprocess
import sys
import threading
from dataclasses import astuple

import pytest

from flisak_anon import Anonymiser
from flisak_anon.documents import mask_paths
from flisak_anon.errors import BadInputError
from flisak_anon.masking import anonymiser as anonymiser_module
from flisak_anon.masking import workers
from tests.documents.support import mailbox_of, tree

CHOICES = {"kinds": ["EMAIL", "PHONE"], "always_hide": ["Kowalski"], "patterns": {"ID": r"E-\d+"}}


@pytest.fixture
def started(monkeypatch):
    """Return the workers that get started. The caller leaves the first job to one of them."""
    processes, has_taken = [], threading.Event()
    start, take = workers._start_worker, workers._take

    def start_and_note():
        processes.append(start())
        return processes[-1]

    def take_after_a_worker(waiting):
        if threading.current_thread() is threading.main_thread():
            assert has_taken.wait(120)
        taken = take(waiting)
        has_taken.set()
        return taken

    monkeypatch.setattr(workers, "_start_worker", start_and_note)
    monkeypatch.setattr(workers, "_take", take_after_a_worker)
    return processes


def test_a_workers_results_are_the_callers_own(started, monkeypatch):
    monkeypatch.setattr(workers, "CHARACTERS_FOR_A_PROCESS", 100)
    monkeypatch.setattr(anonymiser_module, "_CHARACTERS_IN_A_JOB", 100)
    texts = [f"Kowalskiego (E-{number}) łap pod tel. 601 234 5{number}" for number in range(10, 40)]
    alone = Anonymiser.load(threads=1, **CHOICES).mask_many(texts)
    assert not started
    shared = Anonymiser.load(threads=2, **CHOICES).mask_many(iter(texts))
    assert [process.poll() is not None for process in started] == [True]
    assert shared == alone
    assert list(map(astuple, shared[0].spans)) == list(map(astuple, alone[0].spans))
    assert shared[0].mapping.restore("<ID_1> i <PHONE_1>") == "E-10 i 601 234 510"


def test_files_and_mailboxes_come_out_as_in_one_process(started, monkeypatch, tmp_path):
    source = tmp_path / "in"
    source.mkdir()
    (source / "a.mbox").write_bytes(mailbox_of(150))
    (source / "bad.json").write_text("{" + " " * 2 * workers.CHARACTERS_FOR_A_PROCESS)
    (source / "c.txt").write_text("Pisze Kowalski")

    def run(threads):
        anonymiser, out = Anonymiser.load(threads=threads, **CHOICES), tmp_path / str(threads)
        summary = mask_paths(source, out, anonymiser, review_file=out.with_suffix(".html"))
        return summary, tree(out), out.with_suffix(".html").read_bytes()

    alone = run(threads=1)
    assert run(threads=2) == alone
    assert [process.poll() is not None for process in started] == [True]
    assert (alone[0].messages, len(alone[0].failures)) == (150, 1)


def test_a_small_batch_starts_no_worker(started):
    assert len(Anonymiser.load(threads=8, **CHOICES).mask_many(["tel. 601 234 567"] * 50)) == 50
    assert not started


def test_the_number_of_workers_follows_the_work_and_the_limit(monkeypatch):
    size = workers.CHARACTERS_FOR_A_PROCESS
    assert [workers.workers_worth_starting(n * size, 4) for n in (0, 1, 2, 3, 9)] == [0, 0, 1, 2, 3]
    monkeypatch.setattr(sys, "executable", "/opt/frozen/program")
    assert workers.workers_worth_starting(9 * size, 4) == 0


def double(place, job):
    if (place, job) == ("worker", "fatal"):
        os._exit(1)
    if job == "bad":
        raise BadInputError("This job is bad.")
    print("noise")
    return place, 2 * job


def in_worker():
    return "worker"


def test_results_keep_their_order_and_an_error_waits_for_its_turn(started):
    results = workers.map_in_workers(double, ["a", "b", "bad", "c"], "caller", in_worker, 1)
    assert next(results) == ("worker", "aa")
    assert next(results)[1] == "bb"
    with pytest.raises(BadInputError, match="This job is bad"):
        next(results)
    assert started[0].poll() is not None


def test_the_caller_repeats_the_job_of_a_worker_that_died(started, caplog):
    results = workers.map_in_workers(double, ["fatal", "b"], "caller", in_worker, 1)
    assert list(results) == [("caller", "fatalfatal"), ("caller", "bb")]
    assert "ended early" in caplog.text


def test_a_script_needs_no_main_guard(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import operator, threading\n"
        "from flisak_anon.masking import workers\n"
        "open(__file__ + '.runs', 'a').write('x')\n"
        "take = workers._take\n"
        "is_caller = lambda: threading.current_thread() is threading.main_thread()\n"
        "workers._take = lambda waiting: None if is_caller() else take(waiting)\n"
        "assert list(workers.map_in_workers(operator.add, [1, 2], 0, int, 1)) == [1, 2]\n"
    )
    subprocess.run([sys.executable, script], check=True, timeout=120)
    assert script.with_suffix(".py.runs").read_text() == "x"
