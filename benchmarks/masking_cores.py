"""How much faster a large batch is masked on every core than on one.

    python benchmarks/masking_cores.py [--model M] [--mails N] [--threads N] [--repeats N]

Generated mails are masked as strings with `mask_many`, and as a mailbox with `mask_paths`. Each run
has a fresh process with cold caches, and its clock covers the workers' start. Times are wall-clock
times, so the machine must be idle. Even then they vary by a tenth, so the two settings take turns,
and the median ratio counts. The exit status is 1 if the outputs differ or the bar is missed.
"""

import argparse
import hashlib
import json
import sys
import tempfile
import time
from operator import truediv
from pathlib import Path
from statistics import median

from mailbox_scaling import WARM_UP, write_mail
from scaling import in_own_process

LEAST_SPEED_UP = 1.6


def measure(source, model, threads):
    from flisak_anon import Anonymiser
    from flisak_anon.documents import mask_paths

    anonymiser = Anonymiser.load(model, threads=threads)
    anonymiser.mask(WARM_UP)
    target = source.with_suffix(f".{threads}")
    started = time.perf_counter()
    if source.suffix == ".json":
        results = anonymiser.mask_many(json.loads(source.read_text()))
        seconds = time.perf_counter() - started
        output = repr([(result.text, result.spans) for result in results]).encode()
    else:
        mask_paths(source, target, anonymiser)
        seconds = time.perf_counter() - started
        output = target.read_bytes()
    return seconds, hashlib.sha256(output).digest()


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--model", help="default: the embedded model")
    parser.add_argument("--mails", type=int, default=3_000)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()

    met = True
    with tempfile.TemporaryDirectory() as folder:
        in_own_process(write_mail, Path(folder), (options.mails,))
        for name, file in (("mask_many", "strings.json"), ("mailbox", f"{options.mails}.mbox")):
            runs = [
                in_own_process(measure, Path(folder, file), options.model, threads)
                for threads in (1, options.threads) * options.repeats
            ]
            seconds, outputs = zip(*runs, strict=True)
            ratios = list(map(truediv, seconds[::2], seconds[1::2]))
            is_same = len(set(outputs)) == 1
            met &= is_same and median(ratios) >= LEAST_SPEED_UP
            print(
                f"{name}: {median(seconds[::2]):.1f} s on one core; {median(ratios):.2f} times as "
                f"fast on {options.threads} (at least {LEAST_SPEED_UP}), from {min(ratios):.2f} to "
                f"{max(ratios):.2f}; {'the same' if is_same else 'A DIFFERENT'} output",
                flush=True,
            )
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
