import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", ["README.md", "docs/api.md"])
def test_the_python_examples_print_what_they_say(page):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    assert blocks
    # An example ends each line that it wants checked with "# " and the value.
    namespace = {}
    checked, statements = 0, []
    for line in "".join(blocks).splitlines():
        code, _, shown = line.partition("  # ")
        if shown:
            exec("\n".join(statements), namespace)
            statements.clear()
            assert repr(eval(code, namespace)) == shown
            checked += 1
        else:
            statements.append(code)
    exec("\n".join(statements), namespace)
    assert checked


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert anchor in {re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings}
