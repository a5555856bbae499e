"""A card's own words, from files beside the recipe."""

import pytest

from flisak_anon.bundle.recipe import load_recipe
from flisak_anon.errors import BadInputError
from flisak_anon.model_card.inputs import CardInputs
from flisak_anon.model_card.prose import VARIABLES, require_usable_card
from flisak_anon.model_card.render import _template_values, render_card_files, with_own_prose
from tests.model_card.examples import evaluation_of, manifest_of, recipe_of
from tests.training.small_runs import write_recipe

EXTENDS = '{% extends "card.md.j2" %}'


@pytest.fixture
def beside(tmp_path):
    def recipe_with(card, files):
        for name, text in files.items():
            (tmp_path / name).write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
        return load_recipe(write_recipe(recipe_of("rehearsal", card=card), tmp_path / "r.toml"))

    return recipe_with


def card_of(recipe):
    inputs = CardInputs(evaluation_of(recipe), None, None)
    manifest = with_own_prose(manifest_of(recipe), inputs)
    return render_card_files(manifest, inputs.evaluation)["README.md"].decode()


def test_markdown_fills_the_card_by_its_headings(beside):
    prose = "# Mine\nFor *invoices* {{ 1 }}.\n\n## LIMITS\n- Not for scans.\n\n## Contact\nUs.\n"
    card = card_of(beside("mine.md", {"mine.md": prose}))
    parts = [
        "For *invoices* {{ 1 }}.",
        "## Use",
        "people.\n- Not for scans.\n-",
        "## Contact",
        "## Results",
    ]
    assert sorted(parts, key=card.index) == parts
    assert "# Mine" not in card


@pytest.mark.parametrize(("card", "file"), [("mine", "mine.md.j2"), ("card.md.j2", "card.md.j2")])
def test_a_template_fills_blocks_and_may_include_its_neighbours(beside, card, file):
    template = EXTENDS + '{% block limits %}{{ super() }}{% include "more.md.j2" %}{% endblock %}'
    files = {file: template, "more.md.j2": "- Made by {{ recipe.author }}.\n"}
    assert "sets below.\n- Made by the flisak-anon maintainers.\n" in card_of(beside(card, files))


def test_a_template_that_extends_nothing_is_prose_with_variables(beside):
    card = card_of(beside("mine", {"mine.md.j2": "Version {{ recipe.version }} of mine.\n"}))
    assert card.index("Version 0.1.0 of mine.") < card.index("## Use")


@pytest.mark.parametrize(
    ("template", "fault"),
    [
        (EXTENDS + "\n{% block summary %}", "line 2"),
        (EXTENDS + "{% block sumary %}{% endblock %}", "fills the block sumary"),
        (EXTENDS + "{% block summary %}{{ recipie }}{% endblock %}", "uses `recipie`"),
        ('{% include "absent.md.j2" %}', "absent.md.j2"),
        ("{{ 1 | nothing }}", "nothing"),
    ],
)
def test_a_broken_template_is_refused_before_there_is_anything_to_render(beside, template, fault):
    with pytest.raises(BadInputError, match=fault):
        require_usable_card(beside("mine", {"mine.md.j2": template}))


def test_a_template_runs_in_a_sandbox_and_never_when_a_card_is_checked(beside):
    recipe = beside("mine", {"mine.md.j2": "{{ recipe.__class__.__mro__ }}"})
    with pytest.raises(BadInputError, match="unsafe"):
        card_of(recipe)
    published = manifest_of(recipe, card_prose={"summary": "As it was {{ then }}.\n", "x %}": ""})
    assert (
        b"As it was {{ then }}." in render_card_files(published, evaluation_of(recipe))["README.md"]
    )


def test_the_stated_variables_are_the_given_ones():
    recipe = recipe_of("rehearsal")
    given = _template_values(manifest_of(recipe), CardInputs(evaluation_of(recipe), None, None), ())
    assert {*given} == {*VARIABLES}
