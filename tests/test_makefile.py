import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.fixture
def make(tmp_path):
    """Run the Makefile in a folder of its own, with no token."""
    for name in ("Makefile", "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, tmp_path)
    environment = {"PATH": os.environ["PATH"], "HOME": str(tmp_path)}
    return lambda *arguments: subprocess.run(
        ["make", *arguments], cwd=tmp_path, env=environment, capture_output=True, text=True
    )


@pytest.fixture
def installed(tmp_path, make):
    """A .venv whose command prints its arguments, one a line."""
    (tmp_path / ".venv/bin").mkdir(parents=True)
    (tmp_path / ".venv/bin/python").touch()
    command = tmp_path / ".venv/bin/flisak-anon"
    command.write_text('#!/bin/sh\nprintf "%s\\n" "$@"\n')
    command.chmod(0o755)
    (tmp_path / ".venv/installed").touch()


@pytest.mark.parametrize(
    ("settings", "arguments"),
    [
        ([], []),
        (["YES=0", "DRY_RUN=0"], []),
        (["YES=no", "DRY_RUN=true"], ["--dry-run"]),
        (["VERSION=0.2.0", "REPO=a/b", "YES=1"], ["--version=0.2.0", "--repo=a/b", "--yes"]),
        (["ACCEPT=f1 leak"], ["--accept=f1", "--accept=leak"]),
        (["CHECKPOINT=a 'b' $(c); `d`"], ["--checkpoint=a 'b' $(c); `d`"]),
    ],
)
def test_settings_become_arguments_and_stay_text(make, installed, settings, arguments):
    assert make("release", *settings).stdout.splitlines() == ["release", "flisak-anon", *arguments]


def test_a_fresh_clone_asks_for_a_token_before_it_installs(make, tmp_path):
    outcome = make("release")
    assert outcome.returncode
    assert "hf auth login" in outcome.stderr
    assert "make rehearse" in outcome.stderr
    assert not (tmp_path / ".venv").exists()


def test_too_old_a_python_is_named(make):
    assert "Python 3.11 or later is needed" in make("rehearse", "PYTHON=false").stderr
