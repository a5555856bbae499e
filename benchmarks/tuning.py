"""What `tune` costs and gains on 200 mails in a house style that the model was never taught.

    FLISAK_DATA=... python benchmarks/tuning.py [--model M]

The mails are generated, and in this invented firm half of all mentions of a person are a short
code made from the name, such as "JKow". The gain is measured on 200 other mails of that kind, and
the cost on KPWr test. Times are wall-clock times. The exit status is 1 if a bar is missed.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from random import Random

from flisak_anon import Anonymiser
from flisak_anon.bundle.recipe import load_recipe
from flisak_anon.bundle.recipe.data import GeneratedMail
from flisak_anon.masking.kinds import PERSON, kind_of
from flisak_anon.training.datasets import load_set
from flisak_anon.training.generator.mail import generate
from flisak_anon.training.selection import person_scores

MAILS = 200
MOST_SECONDS = 300
LARGEST_F1_COST = 0.02


def in_house_style(mail, rng):
    text, spans, shift = mail.text, [], 0
    for span in mail.spans:
        start, end = span.start + shift, span.end + shift
        written = text[start:end]
        if kind_of(span.label) == PERSON and rng.random() < 0.5:
            written = written[0].upper() + written.split()[-1][:3].capitalize()
        text = text[:start] + written + text[end:]
        shift += len(written) - (end - start)
        spans.append(replace(span, start=start, end=start + len(written)))
    return replace(mail, text=text, spans=tuple(spans))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--model", default="embedded")
    model = parser.parse_args().model
    rng = Random(0)
    generated = generate(GeneratedMail(split="validation", count=2 * MAILS), None)
    mails = [in_house_style(mail, rng) for mail in generated]
    recipe = load_recipe("open")
    kpwr = next(each for each in recipe.evaluation.sets if each.name == "kpwr-test")
    sets = {"other mails of the kind": mails[MAILS:], "KPWr test": load_set(recipe, kpwr).texts}

    with tempfile.TemporaryDirectory() as folder:
        data, tuned = Path(folder, "mine.jsonl"), Path(folder, "tuned")
        data.write_text("".join(mail.json_line() for mail in mails[:MAILS]), "utf-8")
        command = ["tune", "--model", model, "--data", data, "--out", tuned]
        started = time.perf_counter()
        subprocess.run([sys.executable, "-m", "flisak_anon", *command], check=True)
        seconds = time.perf_counter() - started
        anonymisers = [Anonymiser.load(model), Anonymiser.load(tuned)]
        scores = [[person_scores(each, texts) for each in anonymisers] for texts in sets.values()]

    print(f"\n{MAILS} mails took {seconds:.0f} s (at most {MOST_SECONDS})")
    for name, (before, after) in zip(sets, scores, strict=True):
        print(
            f"{name}: F1 {before.f1:.3f} to {after.f1:.3f}, "
            f"leak {before.leak_rate:.2%} to {after.leak_rate:.2%}"
        )
    (own_before, own_after), (kpwr_before, kpwr_after) = scores
    has_learnt = own_after.leak_rate < own_before.leak_rate
    remembers = kpwr_before.f1 - kpwr_after.f1 <= LARGEST_F1_COST
    return 0 if seconds <= MOST_SECONDS and has_learnt and remembers else 1


if __name__ == "__main__":
    sys.exit(main())
