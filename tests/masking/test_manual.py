"""The walk-through in docs/masking.md gives the output that it shows."""

import doctest
from pathlib import Path


def test_the_examples_run():
    page = Path(__file__).parents[2] / "docs/masking.md"
    failed, attempted = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert attempted > 10
    assert failed == 0
