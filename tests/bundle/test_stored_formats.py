from pathlib import Path

from flisak_anon.bundle.compat import Compatibility
from flisak_anon.bundle.manifest import Manifest
from flisak_anon.bundle.recipe import load_recipe
from flisak_anon.bundle.tagger_record import ScoringTeacher, TaggerRecord

FORMATS = Path(__file__).parents[1] / "fixtures" / "formats"


def test_the_first_manifest_opens():
    manifest = Manifest.read(FORMATS / "manifest-v1.json")
    assert (manifest.recipe.kind, manifest.identity.by) == ("drop-in", "tensor_digest")


def test_the_first_recipe_opens():
    assert load_recipe(FORMATS / "recipe-v1.toml").base.repository == "clarin-pl/FastPDN"


def test_the_first_compatibility_result_opens():
    assert Compatibility.read(FORMATS / "compat-v1.json").trials[-1].snippet == "stopped"


def test_the_first_records_of_a_word_tagger_open():
    record = TaggerRecord.read(FORMATS / "tagger-v1.json")
    assert (len(record.rounds), record.tunings[0].training_texts) == (2, 32)
    teacher = ScoringTeacher.read(FORMATS / "teacher-v1.json")
    assert teacher.tensor_digest == record.teacher.tensor_digest
