"""What masking costs besides the model, and how that grows with the text.

    python benchmarks/masking_overhead.py [--hostile]

The model here takes every capitalised word inside a sentence for a name, and its own time is
subtracted. Times are CPU times. The exit status is 1 if a bar is missed.
"""

import argparse
import random
import re
import sys
import time
import tracemalloc

import numpy as np
from faker import Faker

from flisak_anon import Anonymiser
from flisak_anon.languages import morphology
from flisak_anon.masking.models.classifier import Tokens

MOST_MS_PER_1000 = 2.5
MOST_SECONDS_PER_MEGABYTE = 5
MOST_GROWTH = 12
SMALL, LARGE = 100_000, 1_000_000
HOSTILE = (
    "x",
    "x.",
    "1",
    "1 ",
    "+1 ",
    "a@",
    "1:",
    "> ",
    " ",
    "\u0301",
    "<PERSON_1",
    "PESEL ",
    "Aa-",
    "a ",
    "a:",
    "a\tb\n",
    "|",
    "ul. Aa ",
    "/home/",
    "nazwisko: ",
    "nazwisko\tWilk\n",
    "Aa, ",
    "A,",
)


class Capitals:
    """A classifier that keeps count of the time it takes."""

    labels = ("O", "B-PER", "I-PER")
    longest_window = 126

    def __init__(self):
        self.defaults = {}
        self.seconds = 0.0

    def tokenise(self, text):
        started = time.process_time()
        ids = {}

        def rows():
            for match in re.finditer(r"\w{1,12}|\S", text):
                word, (start, end) = match.group(), match.span()
                is_name = word.istitle() and text[start - 2 : start - 1] not in ".\n"
                yield 2 * ids.setdefault(word, len(ids)) + is_name, start, end

        tokens = Tokens(*np.fromiter(rows(), np.dtype((np.int64, 3))).T.copy())
        self.seconds += time.process_time() - started
        return tokens

    def logits(self, windows):
        started = time.process_time()
        logits = [9 * np.eye(3, dtype=np.float32)[window % 2 * 2] for window in windows]
        self.seconds += time.process_time() - started
        return logits


def mail(fake):
    quoted = f"Rozmawiałem z panem {fake.last_name_male()} o umowie. {fake.paragraph(4)}"
    return (
        f"Dzień dobry, pani {fake.first_name_female()},\r\n\r\n{fake.paragraph(5)} Fakturę "
        f"{fake.bothify('FV/###/2026')} na {fake.numerify('% ###,##')} zł odbierze {fake.name()}. "
        f"{fake.paragraph(3)}\r\n\r\n"
        f"Pozdrawiam, {fake.name()}\r\ntel. {fake.phone_number()}\r\n\r\n"
        f"W dniu {fake.date()} o 9:15 {fake.name()} <{fake.email()}> pisze:\r\n"
        + "".join(f"> {line}\r\n" for line in re.findall(r"\S.{0,68}\b\S*", quoted))
    )


def repeat_until(size, piece):
    pieces, length = [], 0
    while length < size:
        pieces.append(piece())
        length += len(pieces[-1])
    return "".join(pieces)[:size]


def overhead_seconds(texts):
    # Cold caches, so that no run gains from the one before.
    morphology.forget_words()
    classifier = Capitals()
    anonymiser = Anonymiser(classifier)
    started = time.process_time()
    for text in texts:
        anonymiser.mask(text)
    return time.process_time() - started - classifier.seconds


def peak_bytes(text):
    tracemalloc.start()
    overhead_seconds([text])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--hostile", action="store_true", help="also time repeated fragments")
    parser.add_argument("--repeats", type=int, default=3, help="runs of which the best counts")
    arguments = parser.parse_args()

    def best(texts):
        return min(overhead_seconds(texts) for _ in range(arguments.repeats))

    Faker.seed(0)
    fake, rng = Faker("pl_PL"), random.Random(0)
    mails = [mail(fake) for _ in range(300)]
    overhead_seconds(mails[:20])  # imports
    cost = best(mails) * 1e6 / sum(map(len, mails))
    met = cost <= MOST_MS_PER_1000
    print(f"mail: {cost:.2f} ms per 1,000 characters (at most {MOST_MS_PER_1000})\n")

    pieces = {
        "prose": lambda: f"{fake.paragraph(12)} Tak mówi {fake.name()}.\n\n",
        "digits": lambda: f"{rng.randrange(10 ** rng.randint(1, 12))}{rng.choice(' -.,  ')}",
        "names": lambda: f"{fake.first_name()} {fake.last_name()}, ",
    }
    texts = {name: repeat_until(LARGE, piece) for name, piece in pieces.items()}
    if arguments.hostile:
        texts |= {ascii(unit): (unit * LARGE)[:LARGE] for unit in HOSTILE}
    print(
        f"{'100 kB to 1 MB':14} {'seconds':>8} {'time':>6} {'memory':>7} (at most {MOST_GROWTH}×)"
    )
    for name, text in texts.items():
        seconds = best([text])
        # Ten tenths take as long as the whole, and so meet the same noise. A hostile text repeats
        # its first tenth, since a later one may start inside a fragment and be cheaper.
        starts = range(0, LARGE, SMALL) if name in pieces else [0] * 10
        tenth = sum(best([text[at : at + SMALL]]) for at in starts) / 10
        growth = [seconds / tenth]
        if name in pieces:
            growth.append(peak_bytes(text) / peak_bytes(text[:SMALL]))
        met &= max(growth) <= MOST_GROWTH and (
            name in pieces or seconds <= MOST_SECONDS_PER_MEGABYTE
        )
        print(f"{name:14} {seconds:8.2f}", *(f"{ratio:5.1f}× " for ratio in growth), flush=True)
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
