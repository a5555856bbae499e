"""How masking a table grows with its rows and its columns, and the memory at the limits.

    python benchmarks/table_scaling.py [--scale N] [--only CASE…] [--limits] [--model M]

Each case is masked at one size and at ten times that size, each in a process of its own that loads
the model before its clock starts. `--limits` masks instead the heaviest files that the limits let
through or refuse late; with `--kinds email,phone` it needs no model and ends in minutes. The bars
are judged on CPU time and peak memory. The exit status is 1 if one is missed.
"""

import argparse
import base64
import json
import random
import sys
import tempfile
import time
from pathlib import Path

from scaling import (
    HEADERS,
    MOST_MEMORY_BYTES,
    MOST_TIME_RATIO,
    in_own_process,
    peak_bytes,
    phone,
    surname,
)

MIB = 2**20


def table(rows, columns):
    rng = random.Random(0)
    makers = (
        lambda: surname(rng, syllables=4),
        lambda: str(phone(rng)),
        lambda: f"{rng.randrange(9_000)},50",
        lambda: f"odbiór zamówienia {rng.randrange(10**6)}",
    )
    header = [HEADERS[column % 4] for column in range(columns)]
    return [header, *([makers[column % 4]() for column in range(columns)] for _ in range(rows))]


def as_csv(rows):
    return "".join(";".join(row) + "\n" for row in rows)


def as_records(rows):
    return json.dumps([dict(zip(rows[0], row, strict=True)) for row in rows[1:]])


def as_html(rows):
    return "<table>" + "".join("<tr><td>" + "<td>".join(row) for row in rows) + "</table>"


def as_xml(rows):
    records = (zip(rows[0], row, strict=True) for row in rows[1:])
    elements = ("".join(f"<{name}>{cell}</{name}>" for name, cell in one) for one in records)
    return "<Dane>" + "".join(f"<Klient>{element}</Klient>" for element in elements) + "</Dane>"


def mail_with(media_type, content, copies):
    head = f"--b\nContent-Type: {media_type}\nContent-Transfer-Encoding: base64\n\n"
    part = head + base64.encodebytes(content).decode()
    return f"Content-Type: multipart/mixed; boundary=b\n\n{part * copies}--b--\n"


# For each case: the extension, and the file for a size.
SCALING = {
    "csv-rows": ("csv", lambda size: as_csv(table(size, 4))),
    "csv-columns": ("csv", lambda size: as_csv(table(2, 2 * size))),
    "json-rows": ("json", lambda size: as_records(table(size, 4))),
    "json-columns": ("json", lambda size: json.dumps(table(2, 2 * size))),
    "html-rows": ("html", lambda size: as_html(table(size, 4))),
    "xml-rows": ("xml", lambda size: as_xml(table(size, 4))),
}
AT_THE_LIMITS = {
    "json-3.6MB": ("json", lambda _: as_records(table(32_000, 4))),
    "json-values": ("json", lambda _: as_records(table(240_000, 4))),
    "json-objects": ("json", lambda _: "[" + '{"":0},' * (32 * MIB // 7 - 1) + "0]"),
    "html-tags": ("html", lambda _: "<a b=c>x" * 330_000),
    "xml-elements": ("xml", lambda _: as_xml(table(55_000, 4))),
    "text-addresses": ("txt", lambda _: "".join(f"{n:x}@b.pl " for n in range(450_000))),
    "text-letters": ("txt", lambda _: "ż," * 2_499_000),
    "text-names": ("txt", lambda _: "Jan Nowak, " * 454_000),
    "mail-letters": ("eml", lambda _: mail_with("text/plain", "ż,".encode() * 2_499_000, 8)),
    "mail-texts": ("eml", lambda _: mail_with("text/plain", "Ż 1, ".encode() * 990_000, 8)),
    "mail-pictures": ("eml", lambda _: mail_with("image/png", bytes(108 * MIB), 1)),
    "mail-lines": ("eml", lambda _: "Content-Type: image/png\n\n" + f"{'ż' * 14}\n" * 4_999_000),
}


def write_case(case, size, folder):
    extension, content = (SCALING | AT_THE_LIMITS)[case]
    path = Path(folder) / f"input.{extension}"
    path.write_bytes(content(size).encode())
    return path


def measure(path, model, kinds):
    from flisak_anon import Anonymiser
    from flisak_anon.documents import Settings, mask_bytes, mask_paths

    anonymiser = Anonymiser.load(model, kinds=kinds, threads=1)
    mask_bytes(as_csv(table(3, 4)).encode(), anonymiser, Settings(format="csv"))
    started = time.process_time()
    failures = mask_paths(path, path.with_stem("output"), anonymiser).failures
    seconds = time.process_time() - started
    return seconds, peak_bytes(), failures


def run(case, size, options):
    with tempfile.TemporaryDirectory() as folder:
        path = in_own_process(write_case, case, size, folder)
        kinds = options.kinds and options.kinds.split(",")
        return (path.stat().st_size, *in_own_process(measure, path, options.model, kinds))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--scale", type=int, default=400, help="rows in the smaller table")
    parser.add_argument("--only", nargs="+", choices=[*SCALING, *AT_THE_LIMITS])
    parser.add_argument("--limits", action="store_true")
    parser.add_argument("--model")
    parser.add_argument("--kinds")
    options = parser.parse_args()
    missed = False
    for case in options.only or (AT_THE_LIMITS if options.limits else SCALING):
        if case in AT_THE_LIMITS:
            size, seconds, peak, failures = run(case, 0, options)
            outcome = failures[0].cause if failures else "masked"
            print(
                f"{case}: {size / 1e6:.1f} MB in, {peak / 1e6:,.0f} MB, {seconds:.0f} s; {outcome}"
            )
            missed |= peak > MOST_MEMORY_BYTES
        else:
            (_, small, _, _), (_, large, _, failures) = (
                run(case, size, options) for size in (options.scale, 10 * options.scale)
            )
            print(f"{case}: {small:.2f} s, then {large:.2f} s: {large / small:.1f} times")
            missed |= large / small > MOST_TIME_RATIO or bool(failures)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
