"""The commands and the Python of the manual's walk-throughs, in an empty folder."""

import re
import shlex
from pathlib import Path

import pytest

from flisak_anon.bundle.manifest import read_manifest
from flisak_anon.bundle.recipe import load_recipe
from flisak_anon.masking.models.loading import EMBEDDED
from flisak_anon.release.steps import smoke_test
from tests.hub.local.harness import hub, served_harness

__all__ = ["hub", "served_harness"]

DOCS = Path(__file__).parents[2] / "docs"


def test_a_model_is_released_corrected_withdrawn_and_audited(hub, cli, monkeypatch):
    if read_manifest(EMBEDDED).recipe.version != load_recipe("embedded").version:
        pytest.skip("the package's model is not yet the recipe's, which would be trained")
    # Other tests run this step, which starts a Python of its own.
    monkeypatch.setattr(smoke_test, "mask_the_example", lambda *_: "")
    pages = "".join((DOCS / name).read_text("utf-8") for name in ("releasing.md", "auditing.md"))
    commands = [shlex.split(line) for line in re.findall(r"^\$ flisak-anon (.*)", pages, re.M)]
    outcomes = [cli(*commands[0], "--yes"), *(cli(*command) for command in commands[1:])]
    assert [outcome.status for outcome in outcomes] == [0, 0, 0, 1], outcomes[-1].err

    scope = {}
    exec(re.search(r"```python\n(.*?)```", pages, re.DOTALL)[1], scope)
    assert [check.name for check in scope["report"].failed] == ["withdrawn"]
    assert hub.requests == []
