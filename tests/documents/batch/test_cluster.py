import os
import signal
import socket
import sys
from functools import partial

import pytest

from flisak_anon import Anonymiser
from flisak_anon.documents import Cluster, mask_paths
from flisak_anon.documents.batch import cluster as cluster_module
from flisak_anon.errors import BadInputError, RemoteError
from tests.documents.support import ANONYMISER, mailbox_of, tree

distributed = pytest.importorskip("distributed")
LOOPBACK = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}


def local_cluster(workers):
    # Even with no dashboard, a scheduler serves its health over HTTP, by default on a fixed port.
    scheduler = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    return distributed.LocalCluster(
        n_workers=workers, threads_per_worker=1, scheduler_kwargs=scheduler, **LOOPBACK
    )


def load_and_log(model, log, fatal_text=None):
    """Load the model in a worker. The first worker to meet `fatal_text` is killed."""
    with (log / "loads").open("a") as loads:
        loads.write(f"{os.getpid()}\n")
    anonymiser = Anonymiser.load(model, threads=1)
    read = anonymiser.classifier.tokenise

    def tokenise(text):
        if text == fatal_text and not (log / "killed").exists():
            (log / "killed").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return read(text)

    anonymiser.classifier.tokenise = tokenise
    return anonymiser


@pytest.fixture(scope="module")
def address():
    with local_cluster(2) as cluster:
        yield cluster.scheduler_address


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    folder = tmp_path_factory.mktemp("in")
    (folder / "Anna Nowak.mbox").write_bytes(mailbox_of(200))
    (folder / "bad.json").write_text("{")
    for number in range(4):
        (folder / f"{number}.txt").write_text(f"Pisze Jan Kowalski, {number}")
    return folder


@pytest.mark.parametrize("fatal_text", [None, "Sprawa 100"])
def test_two_workers_give_the_output_of_one_process(
    address, source, tiny_model, tmp_path, monkeypatch, fatal_text
):
    monkeypatch.setattr(cluster_module, "_PIECE_MESSAGES", 64)
    anonymiser = Anonymiser.load(tiny_model, threads=1)
    cluster = Cluster(address, partial(load_and_log, tiny_model, tmp_path, fatal_text))
    alone = mask_paths(source, tmp_path / "alone", anonymiser, review_file=tmp_path / "a.html")
    together = mask_paths(
        source, tmp_path / "together", anonymiser, review_file=tmp_path / "b.html", cluster=cluster
    )
    assert tree(tmp_path / "together") == tree(tmp_path / "alone")
    assert together == alone
    assert (together.messages, len(together.failures)) == (200, 1)
    assert (tmp_path / "b.html").read_bytes() == (tmp_path / "a.html").read_bytes()
    assert (tmp_path / "killed").exists() == bool(fatal_text)
    loads = (tmp_path / "loads").read_text().split()
    assert len(loads) == len(set(loads))


def test_a_users_pattern_reaches_the_workers(cli, address, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.txt").write_text("EMP-00417")
    flags = ["--kinds", "email", "--pattern", r"EMPLOYEE=EMP-\d+", "--scheduler", address]
    cli("mask", tmp_path / "in", "--out", tmp_path / "out", *flags)
    assert (tmp_path / "out/a.txt").read_text() == "<EMPLOYEE_1>"


def test_the_command_splits_one_mailbox_and_names_its_bad_message(
    cli, address, tiny_model, tmp_path
):
    bad = b"From x Mon Apr  1 07:55:00 2019\nContent-Transfer-Encoding: rot13\n\nx\n"
    (tmp_path / "a.mbox").write_bytes(mailbox_of(300) + bad)
    command = ["mask", tmp_path / "a.mbox", "--model", tiny_model, "--out", tmp_path / "b.mbox"]
    refused = cli(*command, "--scheduler", address)
    assert refused.status == 2
    assert "Message 301" in refused.err
    assert [path.name for path in tmp_path.iterdir()] == ["a.mbox"]
    assert cli(*command, "--scheduler", address, "--skip-bad-messages").status == 0
    assert (tmp_path / "b.mbox").read_bytes().count(b"Pisze <PERSON_2>") == 300


def test_what_cannot_work_is_refused(source, tmp_path, monkeypatch):
    def run(address, **options):
        mask_paths(source, tmp_path / "out", ANONYMISER, cluster=Cluster(address, list), **options)

    monkeypatch.setattr(cluster_module, "_SECONDS_TO_CONNECT", 0.2)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(RemoteError, match="No Dask scheduler"):
            run(address)
        with pytest.raises(BadInputError, match="Leave out --mapping"):
            run(address, mapping_file=tmp_path / "map")
        with monkeypatch.context() as patch:
            patch.setitem(sys.modules, "distributed", None)
            with pytest.raises(BadInputError, match=r"pip install '\.\[cluster\]'"):
                run(address)
    monkeypatch.setattr(cluster_module, "_SECONDS_TO_CONNECT", 15)
    monkeypatch.setattr(cluster_module, "_SECONDS_FOR_A_WORKER", 0.2)
    with local_cluster(0) as empty, pytest.raises(RemoteError, match="no workers"):
        run(empty.scheduler_address)
    assert not (tmp_path / "out").exists()
