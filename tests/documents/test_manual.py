"""The examples in the manual are run, with the embedded model, and must print what they show.

Their only name in running text is a very common one, so that they hold for any working model.
"""

import re
import shlex
from pathlib import Path

import pytest

from tests.documents.office.packages import paragraph, word_file, word_text
from tests.documents.pdf.files import pdf, text_of

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page, language):
    found = re.findall(rf"```{language}\n(.*?) *```", (DOCS / page).read_text("utf-8"), re.DOTALL)
    assert found
    return found


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def supposed_sentence(page):
    return re.search(r'holds the sentence "(.*?)"', (DOCS / page).read_text("utf-8"))[1]


def follow(page, cli):
    """Run a page's commands. A file that it shows under archive/ is an input, and is written."""
    for step in re.split(r"(?m)^\$ ", "".join(blocks(page, "console")))[1:]:
        command, _, shown = step.partition("\n")
        program, *arguments = shlex.split(command)
        if program == "flisak-anon":
            assert cli(*arguments) == (0, "", shown)
        elif program == "pdftotext":
            assert text_of(Path(arguments[0]).read_bytes()) == shown.strip()
        elif arguments[0].startswith("archive/"):
            Path(arguments[0]).write_text(shown, "utf-8")
        else:
            assert Path(arguments[0]).read_text("utf-8") == shown


def test_the_word_example(cli):
    Path("contract.docx").write_bytes(word_file(paragraph(supposed_sentence("office.md"))))
    follow("office.md", cli)
    (masked,) = word_text(Path("masked.docx").read_bytes())
    assert f'now reads "{masked}"' in (DOCS / "office.md").read_text("utf-8").replace("`", "")


def test_the_pdf_example(cli):
    Path("contract.pdf").write_bytes(pdf([(20, 150, supposed_sentence("pdf-and-outlook.md"))]))
    follow("pdf-and-outlook.md", cli)


def test_the_walk_through_and_the_python_example(cli):
    Path("archive").mkdir()
    follow("documents.md", cli)
    namespace = {}
    for line in blocks("documents.md", "python")[0].splitlines():
        code, _, shown = line.partition("  # ")
        if shown:
            assert repr(eval(code, namespace)) == shown
        else:
            exec(code, namespace)
