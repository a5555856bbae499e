"""The examples in the manual are run, with the embedded model, and must print what they show."""

import re
import shlex
import textwrap
from pathlib import Path

from flisak_anon.documents import Format, Settings, mask_bytes, registry
from tests.documents.support import ANONYMISER

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page, language):
    found = re.findall(rf"```{language}\n(.*?) *```", (DOCS / page).read_text("utf-8"), re.DOTALL)
    assert found
    return found


def test_the_walk_through_and_the_python_example(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "archive").mkdir()
    for step in re.split(r"(?m)^\$ ", "".join(blocks("documents.md", "console")))[1:]:
        command, _, shown = step.partition("\n")
        program, *arguments = shlex.split(command)
        if program == "flisak-anon":
            assert cli(*arguments) == (0, "", shown)
        elif arguments[0].startswith("archive/"):
            Path(arguments[0]).write_text(shown, "utf-8")
        else:
            assert Path(arguments[0]).read_text("utf-8") == shown
    namespace = {}
    for line in blocks("documents.md", "python")[0].splitlines():
        code, _, shown = line.partition("  # ")
        if shown:
            assert repr(eval(code, namespace)) == shown
        else:
            exec(code, namespace)


def test_the_reader_that_shows_how_to_add_a_format(monkeypatch):
    (example,) = [block for block in blocks("architecture.md", "python") if "def read_ini" in block]
    namespace = {}
    exec(textwrap.dedent(example), namespace)
    monkeypatch.setattr(registry.FormatEntry, "load_reader", lambda _: namespace["read_ini"])
    document = mask_bytes(b"[a]\nnazwisko=Wilk\n", ANONYMISER, Settings(format=Format.TEXT))
    assert document.content == b"[a]\nnazwisko=<PERSON_1>\n"
