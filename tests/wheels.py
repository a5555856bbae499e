"""Building a wheel, and running Python on its unpacked files instead of the checkout."""

import os
import subprocess
import sys
import zipfile


def unpack_wheel(project, folder):
    """Build the project in `folder`, and return the folder of the wheel's files."""
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder]
    subprocess.run(build, cwd=project, check=True, capture_output=True)
    (wheel,) = folder.glob("*.whl")
    zipfile.ZipFile(wheel).extractall(folder / "site")
    return folder / "site"


def run(site, folder, *arguments, text=""):
    return subprocess.run(
        [sys.executable, *arguments],
        input=text,
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(site)},
        capture_output=True,
        encoding="utf-8",
    )
