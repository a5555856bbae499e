"""Valid identifiers of every kind stay hidden through what scanners, forms and mailers do."""

import re
from collections import Counter
from random import Random

import pytest

from flisak_anon.masking.identifiers import find_identifiers
from flisak_anon.masking.identifiers.rows import all_rows, listed_under, phrases
from flisak_anon.masking.identifiers.values import Fit, fit_of
from flisak_anon.masking.kinds import PATTERN_KINDS, STRICT_ONLY_KINDS
from flisak_anon.masking.view import normalise

TRIALS = 300
FRAMES = (
    "{cue}: {value}",
    "W formularzu wpisano {cue} {value} i podpisano.",
    "Dane z wniosku ({cue}: {value}).\nProszę o odpowiedź.",
)


def compact(value):
    return re.sub(r"[^\w+]", "", value)


def misread(value, rng):
    return re.sub("[01]", lambda digit: rng.choice([digit[0], "Ol"[int(digit[0])]]), value)


def one_by_one(value, rng):
    return rng.choice(" .").join(compact(value).removeprefix("+")).join(["+" * ("+" in value), ""])


def slashes(value, rng):
    characters = compact(value)
    cut = rng.randrange(2, len(characters))
    return characters[:cut] + rng.choice(["/", " / "]) + characters[cut:]


def thousands(value, rng):
    return re.sub(r"(?<=\d)(?=(?:\d{3})+$)", rng.choice(",. '"), compact(value))


def line_break(value, rng):
    cut = rng.randrange(2, len(value))
    return value[:cut] + rng.choice(["\n", "\r\n", "\n> ", "\n\n", "\n\f"]) + value[cut:]


def colour(value, rng):
    return f"\x1b[{rng.choice(['1', '36', '1;31'])}m{value}\x1b[0m"


NUMBER_DAMAGE = (misread, one_by_one, slashes, thousands, line_break, colour)
# A value made of words has no digits to space out, and a password ends where its line does.
DAMAGE_TO_WORDS = {
    "EMAIL": (line_break, colour),
    "IP": (misread, line_break, colour),
    "DATE_TIME": (misread, one_by_one, line_break, colour),
    "ADDRESS": (misread, colour),
    "LOGIN": (misread, colour),
    "SECRET": (misread, colour),
}


def fresh_value(row, rng):
    """Draw new digits for one of the row's examples, until the result is as valid as it was."""
    example = rng.choice(row.examples)
    if row.pattern or row.credential:
        return example
    wanted = fit_of(row, compact(example), example)
    assert wanted > Fit.NONE, example
    for _ in range(500):
        value = example[:3] + re.sub(r"\d", lambda _: str(rng.randrange(10)), example[3:])
        if fit_of(row, compact(value), value) >= wanted:
            return value
    return example


def label_of(row):
    cues = phrases(row.cues) or sorted(listed_under("cues", row.cues_from or row.kind), key=len)[2:]
    words = cues[0].split() if cues else []
    return " ".join(word.split("|")[0].removesuffix("*") for word in words)


def is_hidden_whole(frame, cue, damaged):
    before, after = frame.split("{value}")
    before = before.format(cue=cue)
    view = normalise(before + damaged + after)
    hidden = {
        place
        for found in find_identifiers(view.text)
        for place in range(*view.to_original(found.start, found.end))
    }
    return all(
        len(before) + character.start() in hidden
        for character in re.finditer(r"\x1b\[[0-9;]*m|(\w)", damaged)
        if character[1]
    )


@pytest.mark.parametrize("kind", [*PATTERN_KINDS, *STRICT_ONLY_KINDS])
def test_99_in_100_damaged_identifiers_are_hidden_whole(kind):
    rng = Random(kind)
    rows = [row for row in all_rows() if row.kind == kind and row.examples]
    missed = Counter()
    for _ in range(TRIALS):
        row = rng.choice(rows)
        damage = rng.choice(DAMAGE_TO_WORDS[kind] if not row.shape + row.loose else NUMBER_DAMAGE)
        damaged = damage(fresh_value(row, rng), rng)
        if not is_hidden_whole(rng.choice(FRAMES), label_of(row), damaged):
            missed[label_of(row), damaged] += 1
    print(f"{kind}: {TRIALS - missed.total()} of {TRIALS} hidden whole")  # pytest -s shows it
    assert missed.total() <= TRIALS // 100, repr(list(missed)[:12])


@pytest.mark.parametrize("kind", ["PESEL", "IBAN"])
def test_a_checksum_finds_a_damaged_identifier_without_its_label(kind):
    rng = Random(kind)
    rows = [row for row in all_rows() if row.kind == kind and row.examples]
    values = [
        rng.choice(NUMBER_DAMAGE)(fresh_value(rng.choice(rows), rng), rng) for _ in range(TRIALS)
    ]
    missed = [
        value for value in values if not is_hidden_whole("Dopisz {value} do listy.", "", value)
    ]
    assert len(missed) <= TRIALS // 100, repr(missed[:12])
