"""How masking a mailbox grows with its size, and what it costs beside masking plain strings.

    python benchmarks/mailbox_scaling.py [SMALL LARGE] [--model M] [--threads N]

The strings are the smaller mailbox's messages as a reader sees them: sender, recipient, subject
and body. Each run has a process of its own, and loads the model before its clock starts. The bars
are judged on CPU time, which with more than one thread includes starting the worker processes.
The exit status is 1 if one is missed.
"""

import argparse
import json
import sys
import tempfile
import time
from pathlib import Path

from scaling import cpu_seconds, in_own_process, peak_bytes

MOST_TIME_BEYOND_LINEAR = 1.1
MOST_MEMORY_GROWTH = 1.2
LEAST_THROUGHPUT = 0.8
WARM_UP = "Dzień dobry, pisze Jan Kowalski, tel. +48 601 234 567, jan@example.com."


def write_mail(folder, counts):
    from email.message import EmailMessage

    from faker import Faker

    from flisak_anon.bundle.recipe.data import GeneratedMail
    from flisak_anon.training.generator.mail import generate

    fake = Faker("pl_PL")
    fake.seed_instance(0)
    mails = generate(GeneratedMail(split="validation", count=max(counts)))
    entries, strings = [], []
    for number, mail in enumerate(mails):
        headers = {
            "From": f"{fake.first_name()} {fake.last_name()} <{fake.email()}>",
            "To": f"{fake.first_name()} {fake.last_name()} <{fake.email()}>",
            "Subject": f"Re: zamówienie {number}",
        }
        strings.append("\n".join([*headers.values(), "", mail.text]))
        message = EmailMessage()
        for name, value in headers.items():
            message[name] = value
        message["Date"] = "Mon, 01 Apr 2019 07:55:00 +0200"
        message["Message-ID"] = f"<{number}@example.com>"
        message.set_content(mail.text, cte=("quoted-printable", "base64")[number % 2])
        content = message.as_bytes().replace(b"\nFrom ", b"\n>From ")
        entries.append(b"From nobody Mon Apr  1 07:55:00 2019\n" + content + b"\n")
    for count in counts:
        (folder / f"{count}.mbox").write_bytes(b"".join(entries[:count]))
    (folder / "strings.json").write_text(json.dumps(strings[: min(counts)]))


def measure(source, model, threads):
    from flisak_anon import Anonymiser
    from flisak_anon.documents import mask_paths

    anonymiser = Anonymiser.load(model, threads=threads)
    anonymiser.mask(WARM_UP)
    wall, cpu = time.perf_counter(), cpu_seconds()
    if source.suffix == ".json":
        done = len(anonymiser.mask_many(json.loads(source.read_text())))
    else:
        done = mask_paths(source, source.with_suffix(".masked"), anonymiser).messages
    wall, cpu = time.perf_counter() - wall, cpu_seconds() - cpu
    return done, wall, cpu, peak_bytes() / 2**20


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("small", type=int, nargs="?", default=1_000)
    parser.add_argument("large", type=int, nargs="?", default=10_000)
    parser.add_argument("--model", help="default: the embedded model")
    parser.add_argument("--threads", type=int, default=1)
    options = parser.parse_args()
    small, large = options.small, options.large

    runs = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        in_own_process(write_mail, folder, (small, large))
        print(f"{'':14}{'mails':>8}{'wall s':>9}{'CPU s':>9}{'mails/s':>9}{'peak MiB':>10}")
        for file, count in (
            ("strings.json", small),
            (f"{small}.mbox", small),
            (f"{large}.mbox", large),
        ):
            done, wall, cpu, peak = in_own_process(
                measure, folder / file, options.model, options.threads
            )
            if done != count:
                sys.exit(f"{file}: {done} of {count} mails were masked")
            print(
                f"{file:14}{done:8}{wall:9.1f}{cpu:9.1f}{done / wall:9.1f}{peak:10.0f}", flush=True
            )
            runs.append((cpu, peak))

    (strings_cpu, _), (small_cpu, small_peak), (large_cpu, large_peak) = runs
    checks = [
        ("time grows", large_cpu / small_cpu, "at most", MOST_TIME_BEYOND_LINEAR * large / small),
        ("peak memory grows", large_peak / small_peak, "at most", MOST_MEMORY_GROWTH),
        ("throughput beside strings", strings_cpu / small_cpu, "at least", LEAST_THROUGHPUT),
    ]
    missed = False
    for name, ratio, side, bar in checks:
        is_met = ratio <= bar if side == "at most" else ratio >= bar
        missed |= not is_met
        print(f"{name}: {ratio:.2f} times ({side} {bar:g}): {'met' if is_met else 'MISSED'}")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
