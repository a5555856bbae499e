"""The commands and the Python of the manual's walk-throughs, in an empty folder."""

import re
import shlex
from pathlib import Path

from tests.hub.local.harness import hub, served_harness

__all__ = ["hub", "served_harness"]

DOCS = Path(__file__).parents[2] / "docs"


def wording(text):
    """Drop what depends on the model's bytes: sizes (42,529), counts and hashes (625b89a8…)."""
    return " ".join(re.sub(r"[0-9a-f]{8,}…?|[0-9][0-9,]*", "0", text).split())


def test_a_model_is_released_corrected_withdrawn_and_audited(hub, cli):
    pages = "".join((DOCS / name).read_text("utf-8") for name in ("releasing.md", "auditing.md"))
    # A command, and the lines up to the next command or the end of its block.
    steps = re.findall(r"^\$ flisak-anon (.*)\n((?:(?!\$ |```).*\n)*)", pages, re.M)
    commands = [shlex.split(command) for command, _ in steps]
    outcomes = [cli(*commands[0], "--yes"), *(cli(*command) for command in commands[1:])]
    assert [outcome.status for outcome in outcomes] == [0, 0, 0, 1], outcomes[-1].err
    for (_, shown), outcome in zip(steps, outcomes, strict=True):
        printed = wording(outcome.err + outcome.out)
        # --yes has answered the question.
        lines = [line for line in shown.splitlines() if not line.startswith("Publish?")]
        assert [line for line in lines if wording(line) not in printed] == []

    scope = {}
    exec(re.search(r"```python\n(.*?)```", pages, re.DOTALL)[1], scope)
    assert [check.name for check in scope["report"].failed] == ["withdrawn"]
    assert hub.requests == []
