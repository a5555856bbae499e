"""Runs the examples of docs/restoring.md."""

import re
import shlex
from pathlib import Path

import pytest

from flisak_anon import Anonymiser
from tests.masking.known_names import knowing

PAGE = (Path(__file__).parents[3] / "docs/restoring.md").read_text("utf-8")


def lines_of(language):
    return "".join(re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)).splitlines()


@pytest.fixture
def example(monkeypatch):
    """The page's variables. A line that ends in a comment is checked against that comment."""
    names = ("Roman Wójcik", "Anny Nowak", "Anną Nowak")
    with monkeypatch.context() as patch:
        patch.setattr(Anonymiser, "load", lambda **options: knowing(*names, **options))
        namespace = {}
        for line in lines_of("python"):
            code, _, shown = line.partition("  # ")
            if shown:
                assert repr(eval(code, namespace)) == shown
            else:
                exec(code, namespace)
    return namespace


def test_the_command_line_gives_what_python_gives(example, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mail.txt").write_text(example["mail"].restore(), "utf-8")
    Path("reply.txt").write_text(example["reply"], "utf-8")
    for line in lines_of("sh"):
        assert cli(*shlex.split(line)[1:]).status == 0
    assert Path("masked.txt").read_text("utf-8") == example["mail"].text
    assert Path("answer.txt").read_text("utf-8") == example["restored"]


def test_the_table_of_forms_is_true(example):
    section = PAGE.partition("## Which form")[2].partition("\n## ")[0]
    rows = [line.split("|")[2:4] for line in section.splitlines() if "| `" in line]
    assert len(rows) == 5
    for replies, shown in rows:
        replies, forms = re.findall("`(.*?)`", replies), shown.strip().split(", ")
        for reply, form in zip(replies, forms * len(replies), strict=False):
            assert example["mail"].restore(reply, inflect=True).rstrip(".").endswith(form)
