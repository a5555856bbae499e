"""The built package, away from its checkout."""

from pathlib import Path

import pytest

from flisak_anon.bundle.layout import list_files
from tests.wheels import run, unpack_wheel

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    return unpack_wheel(ROOT, tmp_path_factory.mktemp("wheel"))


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
    assert run(unpacked, tmp_path, "-c", program).stdout.startswith(str(unpacked))


def test_it_masks_in_an_empty_folder(unpacked, tmp_path):
    text = "To list od Jana Kowalskiego."
    masked = run(unpacked, tmp_path, "-m", "flisak_anon", "mask", text=text).stdout
    assert masked == "To list od <PERSON_1>."
