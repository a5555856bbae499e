"""The walk-throughs in the manual give the output that they show."""

import doctest
from pathlib import Path

import pytest


@pytest.mark.parametrize("name", ["masking", "identifiers"])
def test_the_examples_run(name):
    page = Path(__file__).parents[2] / f"docs/{name}.md"
    failed, attempted = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert attempted > 5
    assert failed == 0
