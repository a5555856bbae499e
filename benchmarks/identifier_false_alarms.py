"""What the identifier rows find in ministries' letters, which hold many numbers and few secrets.

    python benchmarks/identifier_false_alarms.py DATA [--sample 20]

DATA is the public data folder. This prints each kind's findings per megabyte, then a seeded sample
of its distinct findings in their context, to be read for false alarms.
"""

import argparse
import json
import random
from collections import defaultdict
from pathlib import Path

from flisak_anon.masking.identifiers import find_identifiers
from flisak_anon.masking.kinds import PATTERN_KINDS, STRICT_ONLY_KINDS
from flisak_anon.masking.view import normalise

CONTEXT = 45


def letters(data):
    """Return the distinct texts. Daily reports repeat a letter, and some records have no text."""
    reports = sorted((data / "text/pl/interpelacje").glob("*.json"))
    records = (
        record
        for report in reports
        for record in json.loads(report.read_text(encoding="utf-8"))["interpelacje"]
    )
    return list(dict.fromkeys(record["tresc"] for record in records if record.get("tresc")))


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--sample", type=int, default=20, help="findings to show of each kind")
    arguments = parser.parse_args()

    texts = letters(arguments.data)
    megabytes = sum(len(text.encode()) for text in texts) / 1e6
    counts, shown = defaultdict(int), defaultdict(dict)
    for letter in texts:
        text = normalise(letter).text
        for found in find_identifiers(text):
            before = text[max(0, found.start - CONTEXT) : found.start]
            value, after = text[found.start : found.end], text[found.end : found.end + CONTEXT // 2]
            counts[found.kind] += 1
            shown[found.kind].setdefault(value, f"{before}⟦{value}⟧{after}".replace("\n", "⏎"))

    print(f"{len(texts)} letters, {megabytes:.1f} MB\n")
    print(f"{'kind':16} {'findings':>8} {'per MB':>7} {'distinct':>8}")
    for kind in (*PATTERN_KINDS, *STRICT_ONLY_KINDS):
        print(f"{kind:16} {counts[kind]:8} {counts[kind] / megabytes:7.1f} {len(shown[kind]):8}")
    for kind, distinct in shown.items():
        if lines := list(distinct.values()):
            sample = random.Random(0).sample(lines, min(arguments.sample, len(lines)))
            print(f"\n{kind}", *sample, sep="\n  ")


if __name__ == "__main__":
    main()
