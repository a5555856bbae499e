from pathlib import Path

from flisak_anon.bundle.compat import Compatibility
from flisak_anon.bundle.manifest import Manifest
from flisak_anon.bundle.recipe import load_recipe

FORMATS = Path(__file__).parents[1] / "fixtures" / "formats"


def test_the_first_manifest_opens():
    manifest = Manifest.read(FORMATS / "manifest-v1.json")
    assert (manifest.recipe.kind, manifest.identity.by) == ("drop-in", "tensor_digest")


def test_the_first_recipe_opens():
    assert load_recipe(FORMATS / "recipe-v1.toml").base.repository == "clarin-pl/FastPDN"


def test_the_first_compatibility_result_opens():
    assert Compatibility.read(FORMATS / "compat-v1.json").trials[-1].snippet == "stopped"
