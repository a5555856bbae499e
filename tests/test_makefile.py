import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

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
        (["SAME_WEIGHTS=1", "PRIVATE=yes", "PULL_REQUEST=0"], ["--same-weights", "--private"]),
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


def test_a_reason_for_withdrawing_stays_text(make, installed):
    printed = make("withdraw", "VERSION=0.2.0", "REASON=It's `bad`; $(x) *").stdout.splitlines()
    assert printed == ["withdraw", "flisak-anon", "--version=0.2.0", "--reason=It's `bad`; $(x) *"]


def pretending(folder, pretence):
    """Return a Python that runs `pretence` first, and whose `pip` fails."""
    (folder / "sitecustomize.py").write_text(f"import platform, sys\n{pretence}\n")
    failing_venv = (
        "mkdir -p .venv/bin && printf 'exit 1' > .venv/bin/python && chmod +x .venv/bin/*"
    )
    python = folder / "python"
    python.write_text(
        f'#!/bin/sh\nif [ "$1" = -m ]; then {failing_venv}; exit; fi\n'
        f'PYTHONPATH="{folder}" exec "{sys.executable}" "$@"\n'
    )
    python.chmod(0o755)
    return f"PYTHON={python}"


@pytest.mark.parametrize(
    ("pretence", "fault"),
    [
        ("sys.version_info = (3, 10, 0)", "this Python"),
        ("sys.version_info = (3, 15, 0)", "this Python"),
        ("platform.python_implementation = lambda: 'PyPy'", "this Python"),
        ("platform.machine = lambda: 'armv7l'", "this platform"),
        ("sys.platform = 'linux'; platform.libc_ver = lambda *_: ('', '')", "this platform"),
        (
            "sys.platform = 'linux'; platform.libc_ver = lambda *_: ('glibc', '2.17')",
            "this platform",
        ),
    ],
)
def test_a_python_or_platform_without_wheels_is_refused(make, tmp_path, pretence, fault):
    outcome = make("rehearse", pretending(tmp_path, pretence))
    assert f"no wheels for {fault}" in outcome.stderr
    assert "Python 3.11 or later is needed" in outcome.stderr
    assert not (tmp_path / ".venv").exists()


def test_a_first_install_that_fails_leaves_no_venv(make, tmp_path):
    outcome = make("rehearse", pretending(tmp_path, ""))
    assert ("Installing" in outcome.stderr, (tmp_path / ".venv").exists()) == (True, False)


def test_the_workflow_can_publish_without_a_stored_token(make):
    job = yaml.safe_load((ROOT / ".github/workflows/release.yml").read_bytes())["jobs"]["release"]
    (step,) = (step for step in job["steps"] if step.get("run") == "make release")
    assert (job["permissions"]["id-token"], "HF_OIDC_RESOURCE" in step["env"]) == ("write", True)
    assert make("token", "HF_OIDC_RESOURCE=a/b").returncode == 0
