"""Wall time and peak memory of `assemble` and `verify`, as ratios to plain_release.py.

    FLISAK_DATA=... python benchmarks/release_speed.py [--standin DIR] [--rounds 3]

Each command is a process of its own, and the commands take turns, so that load falls on all alike.
Memory is peak resident size, in which mapped pages count. It needs about 4 GB of disk.
"""

import argparse
import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
TOOL = [sys.executable, "-m", "flisak_anon"]
PLAIN, ONE_PASS = "plain_release.py", "one sha256 pass"
# What each is compared with, and the largest ratios of wall time and of peak memory.
TARGETS = {
    "assemble": (PLAIN, 0.6, 0.7),
    "verify": (PLAIN, 1.0, 0.7),
    "verify --quick": (ONE_PASS, 3.0, None),
    "verify, with a card": (PLAIN, 1.0, 0.7),
    "verify --quick, with a card": (ONE_PASS, 3.0, None),
    "verify, with a card and the data": (PLAIN, 1.0, 0.7),
}


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def run(*command, with_data=False):
    hidden = () if with_data else ("FLISAK_DATA",)
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    with tempfile.TemporaryFile() as log:
        started = time.perf_counter()
        process = subprocess.Popen(command, stdout=log, stderr=log, env=environment, cwd=ROOT)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        if status:
            log.seek(0)
            sys.exit(f"{command} failed:\n{log.read().decode()}")
    # Linux counts kibibytes, and macOS bytes.
    megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    return Cost(seconds, usage.ru_utime + usage.ru_stime, megabytes)


def hash_once(bundle):
    started, cpu_started = time.perf_counter(), time.process_time()
    for path in filter(Path.is_file, bundle.rglob("*")):
        with path.open("rb") as stream:
            hashlib.file_digest(stream, "sha256")
    return Cost(time.perf_counter() - started, time.process_time() - cpu_started, 0)


def make_standin(folder):
    if not os.environ.get("FLISAK_DATA"):
        sys.exit("Set FLISAK_DATA, which holds FastPDN's tokenizer, or give --standin.")
    # In another process, since a child's peak memory starts from its parent's.
    program = (
        "import sys; from pathlib import Path; from tests.standin import make_standin; "
        "make_standin(*map(Path, sys.argv[1:]), tiny=False)"
    )
    run(sys.executable, "-c", program, folder, Path(os.environ["FLISAK_DATA"]).resolve())
    return folder


def add_card(bundle, work):
    from flisak_anon.bundle.manifest import read_manifest

    evaluation = work / "evaluation.json"
    if not evaluation.exists():
        run(*TOOL, "generate", "--split", "test", "--count", "2", "--out", work / "mail.jsonl")
        run(*TOOL, "evaluate", bundle, "--data", work / "mail.jsonl", "--out", evaluation)
    # Random weights clear no bar.
    accepted = [f"--accept={gate.name}" for gate in read_manifest(bundle).recipe.gates]
    run(*TOOL, "card", bundle, "--evaluation", evaluation, *accepted)


def one_round(standin, work):
    base, checkpoint, bundle = standin / "base", standin / "checkpoint", work / "bundle"
    verify = (*TOOL, "verify", bundle, "--base", base)
    yield PLAIN, run(sys.executable, ROOT / "benchmarks" / PLAIN, base, checkpoint, work / "plain")
    shutil.rmtree(work / "plain")
    sources = ("--base", base, "--checkpoint", checkpoint)
    yield "assemble", run(*TOOL, "assemble", "flisak-anon", *sources, "--out", bundle)
    os.sync()
    yield "verify", run(*verify)
    yield ONE_PASS, hash_once(bundle)
    yield "verify --quick", run(*verify, "--quick")
    add_card(bundle, work)
    yield "verify, with a card", run(*verify)
    yield "verify --quick, with a card", run(*verify, "--quick")
    if os.environ.get("FLISAK_DATA"):
        yield "verify, with a card and the data", run(*verify, with_data=True)
    shutil.rmtree(bundle)


def ratio(value, baseline, target):
    if target is None:
        return ""
    verdict = "met" if value / baseline <= target else "MISSED"
    return f"{value / baseline:.2f} (at most {target}: {verdict})"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--standin", type=Path, help="a folder with base/ and checkpoint/")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()

    runs = defaultdict(list)
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        standin = (arguments.standin or make_standin(work / "standin")).resolve()
        for number in range(arguments.rounds):
            print(f"Round {number + 1} of {arguments.rounds}", file=sys.stderr)
            for step, cost in one_round(standin, work):
                runs[step].append(cost)

    costs = {step: Cost(*map(median, zip(*found, strict=True))) for step, found in runs.items()}
    print(f"Medians of {arguments.rounds}; {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}\n")
    print(
        "| Step | Wall s | CPU s | Peak MB | Time ratio | Memory ratio |\n|---|--:|--:|--:|---|---|"
    )
    for step, cost in costs.items():
        against, most_time, most_memory = TARGETS.get(step, (step, None, None))
        print(
            f"| {step} | {cost.seconds:.2f} | {cost.cpu_seconds:.2f} | {cost.megabytes:,.0f} "
            f"| {ratio(cost.seconds, costs[against].seconds, most_time)} "
            f"| {ratio(cost.megabytes, costs[against].megabytes, most_memory)} |"
        )


if __name__ == "__main__":
    main()
