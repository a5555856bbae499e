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
FALSE_ALARMS = {"c044", "c048"}
each_case = pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['id']}-{case['kind']}")


def check(anonymiser, case, *, may_hide_more=False):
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
    assert leaked == []
    assert may_hide_more or touched == []
    assert result.mapping.restore(result.text) == text


@each_case
def test_with_a_model_that_knows_the_names(case):
    names = [value for value in case["hide"] if not re.search("[0-9@＠]", value)]
    check(knowing(*(normalise(name).text for name in names)), case)


@pytest.fixture(scope="module")
def embedded():
    return Anonymiser.load()


@each_case
def test_with_the_embedded_model(embedded, case):
    check(embedded, case, may_hide_more=case["id"] in FALSE_ALARMS)
