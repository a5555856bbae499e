"""The built package, away from its checkout."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from flisak_anon.bundle.layout import list_files

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    (wheel,) = folder.glob("*.whl")
    zipfile.ZipFile(wheel).extractall(folder / "site")
    return folder / "site"


def run_from(site, folder, *arguments, text=""):
    return subprocess.run(
        [sys.executable, *arguments],
        input=text,
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(site)},
        capture_output=True,
        encoding="utf-8",
        check=True,
    ).stdout


def test_it_carries_every_data_file_and_nothing_that_was_built(unpacked):
    wanted = {
        f"{folder}/{name}"
        for folder in ("release", "model_card", "verify", "artifacts")
        for name in list_files(ROOT / folder)
        if not name.startswith(("build/", "."))
    }
    assert set(list_files(unpacked / "flisak_anon/_shipped")) == wanted
    own = {name for name in list_files(ROOT / "src/flisak_anon") if "__pycache__" not in name}
    assert own <= set(list_files(unpacked / "flisak_anon"))


def test_it_finds_its_recipes_inside_itself(unpacked, tmp_path):
    program = "from flisak_anon.bundle.recipe.loading import *; print(shipped_recipes()['open'])"
    assert run_from(unpacked, tmp_path, "-c", program).startswith(str(unpacked))


def test_it_masks_in_an_empty_folder(unpacked, tmp_path):
    text = "To list od Jana Kowalskiego."
    masked = run_from(unpacked, tmp_path, "-m", "flisak_anon", "mask", text=text)
    assert masked == "To list od <PERSON_1>."
