from pathlib import Path

import pytest

from flisak_anon.bundle.recipe.loading import shipped_recipes
from flisak_anon.model_card.licences import render_licence_files
from tests.model_card.examples import recipe_of

ROOT = Path(__file__).parents[2]


def licence(recipe):
    return " ".join(render_licence_files(recipe)["LICENSE"].decode().split())


def test_the_files_at_the_top_of_the_repository_are_the_flagships():
    for name, content in render_licence_files(recipe_of("flisak-anon")).items():
        assert (ROOT / name).read_bytes() == content, f"copy {name} from a flagship bundle"


@pytest.mark.parametrize("name", shipped_recipes())
def test_every_credit_and_change_is_stated(name):
    recipe = recipe_of(name)
    assert recipe.credits
    for credit in recipe.credits:
        assert f"{credit.work}, by {credit.by}" in licence(recipe)
        assert (credit.changes or "") in licence(recipe)


def test_an_mit_base_brings_its_notice():
    assert "Notice for XLM-RoBERTa: MIT License" in licence(recipe_of("open"))
    assert "Permission is hereby granted" in licence(recipe_of("open"))
    assert "Apache" not in licence(recipe_of("open"))


@pytest.mark.parametrize("own", ["apache-2.0", "CC BY 4.0", "My own terms"])
def test_an_apache_base_brings_the_whole_licence_once(own):
    text = licence(recipe_of("rehearsal", licence=own))
    assert text.count("END OF TERMS AND CONDITIONS") == 1
    assert ("creativecommons.org" in text) == (own == "CC BY 4.0")
