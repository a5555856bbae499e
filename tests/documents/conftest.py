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


@pytest.fixture(scope="session")
def libreoffice(tmp_path_factory):
    """Return a function that converts files in one call, and returns the folder that has them."""
    program = shutil.which("soffice")
    if program is None:
        pytest.skip("no soffice on PATH")
    profile = tmp_path_factory.mktemp("libreoffice-profile")

    def convert(paths, extension):
        folder = tmp_path_factory.mktemp(extension)
        command = [program, f"-env:UserInstallation={profile.as_uri()}", "--headless"]
        command += ["--convert-to", extension, "--outdir", folder, *paths]
        subprocess.run(command, capture_output=True, check=True, timeout=900)
        return folder

    return convert
