"""The packs' word lists, and adding a language."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from flisak_anon.languages import packs
from tests.masking.known_names import knowing
from tests.masking.marked import mark

CZECH_TEXT = "Vážená paní Qorzová\nPříjmení: Zorq"
MASK_WITH_PACKS = """
import sys
from pathlib import Path
from flisak_anon.languages import packs
packs.ROOT = Path(sys.argv[1])
from tests.masking.known_names import knowing
print(knowing("Vážená paní Qorzová").mask(sys.argv[2]).text, end="")
"""


@pytest.mark.parametrize(
    "marked",
    [
        "Szanowna Pani Dyrektor ⟦Qorz⟧",
        "Good morning Mr ⟦Best⟧",
        "Sehr geehrter Herr ⟦Qorz⟧",
        "Bonjour Madame ⟦Qorz⟧",
        "Egregio Signor ⟦Qorz⟧",
        "Estimada Señora ⟦Qorz⟧",
        "Уважаемый господин ⟦Корз⟧",
        "Шановна пані ⟦Корз⟧",
        "عزيزي السيد ⟦كورز⟧",
        "⟦Cara Good⟧",
    ],
)
def test_greetings_and_titles_stay_outside_a_name(marked):
    assert mark(knowing(marked.replace("⟦", "").replace("⟧", "")), marked) == marked


@pytest.mark.parametrize("file", ["words", "labels"])
def test_every_pack_uses_only_keys_that_the_polish_one_explains(file):
    tables = packs.read_tables(file)
    assert set(tables) >= {"pl", "en", "de", "fr", "it", "es", "ru", "uk", "ar"}
    assert {key for table in tables.values() for key in table} == set(tables["pl"])


def test_adding_a_language_is_adding_a_folder(tmp_path):
    assert knowing("Vážená paní Qorzová").mask(CZECH_TEXT).text == "<PERSON_1>\nPříjmení: Zorq"
    root = shutil.copytree(packs.ROOT, tmp_path / "languages")
    (root / "cs").mkdir()
    (root / "cs/words.toml").write_text('titles = "paní"\ngreetings = "vážená"', "utf-8")
    (root / "cs/labels.toml").write_text('PERSON = "příjmení"', "utf-8")
    # In a process of its own, since the packs are read once.
    command = [sys.executable, "-X", "utf8", "-c", MASK_WITH_PACKS, root, CZECH_TEXT]
    output = subprocess.check_output(command, cwd=Path(__file__).parents[2], encoding="utf-8")
    assert output == "Vážená paní <PERSON_1>\nPříjmení: <PERSON_2>"
