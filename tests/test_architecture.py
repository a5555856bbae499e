"""docs/architecture.md names real files, and its steps add a language and a format."""

import os
import re
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "src" / "flisak_anon"
PAGE = (ROOT / "docs" / "architecture.md").read_text("utf-8")


def blocks(language):
    return list(map(textwrap.dedent, re.findall(rf"```{language}\n(.*?) *```", PAGE, re.DOTALL)))


def test_every_path_that_it_names_exists():
    # `masking/view.py` or `hub/local/`, but not the files that a reader is told to write.
    paths = set(re.findall(r"`(\w+/[\w/]*(?:\.py)?)`", PAGE))
    paths -= {"documents/formats/ini.py", "templates/", "build/"}
    assert len(paths) > 30
    assert not [path for path in paths if not ((PACKAGE / path).exists() or (ROOT / path).exists())]


def test_following_it_in_a_copy_adds_a_language_and_a_format(tmp_path):
    copy = shutil.copytree(PACKAGE, tmp_path / "flisak_anon")
    (copy / "languages/cs").mkdir()
    for path, content in zip(
        re.findall(r"`(languages/cs/.*?)`", PAGE), blocks("toml"), strict=True
    ):
        (copy / path).write_text(content, "utf-8")
    reader, entry = blocks("python")
    (copy / "documents/formats/ini.py").write_text(reader, "utf-8")
    registry = (copy / "documents/registry.py").read_text("utf-8")
    # After the last member of Format, and before the bracket that closes _ENTRIES.
    registry = re.sub(r'(    [A-Z]+ = "\w+"\n)\n', r'\1    INI = "ini"\n\n', registry, count=1)
    registry = registry.replace(")\nFORMATS =", f"{entry})\nFORMATS =")
    (copy / "documents/registry.py").write_text(registry, "utf-8")

    assert len(blocks("console")) == 2
    for block in blocks("console"):
        script = "\n".join(re.findall(r"^\$ (.*)", block, re.MULTILINE))
        printed = subprocess.check_output(
            script.replace("flisak-anon", '"$PYTHON" -m flisak_anon'),
            shell=True,
            cwd=tmp_path,
            env=os.environ | {"PYTHON": sys.executable, "PYTHONPATH": str(tmp_path)},
            encoding="utf-8",
        )
        assert printed == re.sub(r"(?m)^\$ .*\n", "", block)
