"""The text cases, each modelled on a bug report against another anonymiser."""

import json
import re
from pathlib import Path

import pytest

from flisak_anon import Anonymiser
from flisak_anon.masking.view import normalise
from tests.masking.known_names import knowing

LINES = (Path(__file__).parents[1] / "fixtures/masking_cases.jsonl").read_bytes().splitlines()
CASES = [case for case in map(json.loads, LINES) if case["format"] == "text"]
# The embedded model takes a harmless word in each for a name, as docs/results.md says.
FALSE_ALARMS = {"c044", "c048", "c056"}
each_case = pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['id']}-{case['kind']}")


def mistakes(anonymiser, case):
    text = case["text"]
    result = anonymiser.mask(text)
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
def test_with_a_model_that_knows_the_names(case):
    names = [value for value in case["hide"] if not re.search("[0-9@＠]", value)]
    assert mistakes(knowing(*(normalise(name).text for name in names)), case) == ([], [])


@pytest.fixture(scope="module")
def embedded():
    return Anonymiser.load()


@each_case
def test_the_embedded_model_leaks_nothing(embedded, case):
    assert mistakes(embedded, case)[0] == []


def test_the_embedded_model_has_no_new_false_alarms(embedded):
    alarms = {case["id"] for case in CASES if mistakes(embedded, case)[1]}
    # Another processor's last bits change int8's rounding, which can tip one doubtful word.
    assert len(alarms - FALSE_ALARMS) <= 1, alarms
