import os
import shutil
import subprocess

import pytest

from tests.documents.support import write_tiny_model


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory):
    return write_tiny_model(tmp_path_factory.mktemp("documents") / "model")


@pytest.fixture
def chromium(tmp_path):
    """Return a function that opens a file in headless Chromium, and returns its final DOM."""
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        pytest.skip("no chromium on PATH")

    def open_page(path):
        command = [
            program,
            "--headless",
            "--disable-gpu",
            "--disable-background-networking",
            "--host-resolver-rules=MAP * ~NOTFOUND",
            f"--user-data-dir={tmp_path / 'profile'}",
            *(["--no-sandbox"] if os.geteuid() == 0 else []),
            "--dump-dom",
            path.as_uri(),
        ]
        return subprocess.run(command, capture_output=True, check=True, timeout=180).stdout.decode()

    return open_page
