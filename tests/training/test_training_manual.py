"""The walk-throughs of docs/training.md and docs/evaluating.md, run as they are written."""

import json
import re
import shlex
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"


def block(page, language):
    """Return the lines of a page's first code block in this language."""
    content = re.search(rf"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)
    return [line.strip() for line in content[1].strip().split("\n")]


def arguments(command):
    return shlex.split(command.partition("flisak-anon ")[2])


def write(name, lines):
    Path(name).write_text("\n".join(lines) + "\n", "utf-8")


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_evaluating_prints_what_the_page_shows(cli):
    write("mail.jsonl", block("evaluating.md", "json"))
    command, *shown = block("evaluating.md", "console")
    printed = [line.split() for line in cli(*arguments(command)).out.splitlines()]
    assert [line for line in shown if line.split() not in printed] == []
    assert Path("evaluation.json").is_file()
    assert Path("errors.html").is_file()


def test_a_model_is_trained_on_a_users_files_and_then_masks(cli, tiny_base):
    rows = block("training.md", "json")
    write("train.jsonl", rows * 100)
    write("test.jsonl", rows)
    write("letter.txt", [json.loads(rows[0])["text"]])
    # The stand-in starts from random weights, so it needs larger steps than a real base.
    write("recipe.toml", [line.replace("3e-5", "1e-2") for line in block("recipes.md", "toml")])
    command, *shown = block("training.md", "console")
    trained = cli(*arguments(command), "--base", tiny_base)
    assert shown[0] in trained.err
    assert trained.out.startswith("make release RECIPE=recipe.toml")
    masked, evaluated = (cli(*arguments(line)) for line in block("training.md", "sh"))
    assert "pisze <PERSON_1>." in masked.out
    assert "Gate leak, met" in evaluated.out
