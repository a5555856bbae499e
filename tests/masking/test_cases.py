"""The text cases, modelled on bug reports against other anonymisers and on office mail."""

import json
import re
from functools import cache
from pathlib import Path

import pytest

from flisak_anon import Anonymiser
from flisak_anon.masking.options import Options
from tests.masking.known_names import KnownNames

LINES = (Path(__file__).parents[1] / "fixtures/masking_cases.jsonl").read_bytes().splitlines()
CASES = list(map(json.loads, LINES))
# In each of these the embedded model takes a harmless word for a name. No rule may overrule it on
# the dictionary's word alone, so only a better model can put them right.
NEED_A_BETTER_MODEL = {
    "diseases named after people": ["c103", "c148"],
    "products": ["c105", "c121"],
    "ordinary words": ["c131", "c145", "c147"],
}
each_case = pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['id']}-{case['kind']}")


def mistakes(classifier, case):
    """Return the strings that should be hidden and are not, and those wrongly touched."""
    text = case["text"]
    result = Anonymiser(classifier, Options(kinds=case.get("kinds"))).mask(text)
    covered = {at for span in result.spans for at in range(span.start, span.end)}

    def places(value):
        assert value in text
        return [at for match in re.finditer(re.escape(value), text) for at in range(*match.span())]

    leaked = [
        value
        for value in case["hide"]
        if any(at not in covered and not text[at].isspace() for at in places(value))
    ]
    touched = [value for value in case["keep"] if covered.intersection(places(value))]
    assert result.mapping.restore(result.text) == text
    return leaked, touched


@each_case
def test_the_rules_alone_hide_every_identifier_and_touch_nothing_harmless(case):
    leaked, touched = mistakes(KnownNames(), case)  # a model that finds nothing
    assert ([value for value in leaked if re.search("[0-9@＠]", value)], touched) == ([], [])


@pytest.fixture(scope="module")
def embedded_mistakes(embedded):
    return cache(lambda index: mistakes(embedded.classifier, CASES[index]))


@each_case
def test_the_embedded_model_leaks_nothing(embedded_mistakes, case):
    assert embedded_mistakes(CASES.index(case))[0] == []


def test_the_embedded_model_has_only_the_known_false_alarms(embedded_mistakes):
    alarms = {case["id"] for index, case in enumerate(CASES) if embedded_mistakes(index)[1]}
    known = {case for cases in NEED_A_BETTER_MODEL.values() for case in cases}
    # Another processor's last bits change int8's rounding, which can tip one doubtful word.
    assert len(alarms ^ known) <= 1, alarms ^ known
