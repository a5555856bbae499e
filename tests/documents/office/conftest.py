import shutil
import subprocess

import pytest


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
