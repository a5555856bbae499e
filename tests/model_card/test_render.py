import re
from xml.etree import ElementTree

import pytest
from huggingface_hub import ModelCard
from markdown_it import MarkdownIt

from flisak_anon.bundle.compat import Compatibility, Trial
from flisak_anon.bundle.recipe.loading import shipped_recipes
from flisak_anon.bundle.recipe.schema import Credit
from flisak_anon.errors import BadInputError
from flisak_anon.evaluation.report import Evaluation
from flisak_anon.model_card.charts import round_ticks
from flisak_anon.model_card.gates import SetChange
from flisak_anon.model_card.render import render_card_files
from flisak_anon.resources import shipped
from tests.model_card.examples import (
    compression_record,
    evaluation_of,
    manifest_of,
    recipe_of,
    run_record,
)

REPORTED = Evaluation.read(shipped("artifacts") / "flisak-anon/0.1.0/evaluation.json")
ONLY_OF_THE_FIRST = ("136,268", "RTX PRO", "Wróbel", "11.2%", "2,051", "both test sets", "v2")


def card(*inputs):
    return render_card_files(*inputs)["README.md"].decode()


def first_card(**changes):
    recipe = recipe_of("flisak-anon", **changes)
    return card(manifest_of(recipe, bin_sha256=REPORTED.weights.sha256), REPORTED)


@pytest.mark.parametrize(
    "line",
    [
        "| Precision | 0.9994 | 0.780 |",
        "| Recall | 0.9996 | 0.852 |",
        "| F1 | 0.9995 | 0.814 |",
        "| Leaked characters | 3 / 109,567 | 2,527 / 109,567 |",
        "| Texts with a leak | 1 / 2,000 | 392 / 2,000 |",
        "| Fragmented names | 0 | 943 |",
        "| Hard negatives touched | 2 / 2,887 | 19 / 2,887 |",
        "| Precision | 0.907 | 0.624 |",
        "| Recall | 0.958 | 0.754 |",
        "| F1 | 0.932 | 0.682 |",
        "| Leaked characters | 140 / 10,443 | 200 / 10,443 |",
        "| Texts with a leak | 16 / 304 | 24 / 304 |",
        "| Fragmented names | 2 | 141 |",
        "| Hard negatives touched | 45 / 3,428 | 41 / 3,428 |",
        "| 174 (952) | 224 (1,113) |",
        "| surname after a title | 439 | 0.998 (438 found) | 0.68 |",
        "pip install transformers==5.12.0 tokenizers==0.22.2 torch",
        "hej <PERSON_3>, możesz",
        "**reported** by the model's owner",
        "include its pattern stage",
        *ONLY_OF_THE_FIRST,
    ],
)
def test_the_card_of_0_1_0_has_the_published_figures(line):
    assert line in first_card()


@pytest.mark.parametrize("version", ["0.1.0", "0.2.0"])
def test_other_weights_get_nothing_of_0_1_0(version):
    recipe = recipe_of("flisak-anon", version=version)
    text = card(manifest_of(recipe), evaluation_of(recipe))
    assert "unrecorded" in text
    assert not [phrase for phrase in (*ONLY_OF_THE_FIRST, "reported") if phrase in text]


# A word tagger has another record; tests/training/tagger renders its card from a real one.
@pytest.mark.parametrize("name", [name for name in shipped_recipes() if not recipe_of(name).tagger])
def test_every_recipe_has_a_whole_card_with_valid_metadata(name):
    recipe = recipe_of(name)
    compression = compression_record(recipe) if recipe.compression else None
    record = run_record(recipe.compression.teacher if compression else name)
    evaluation = evaluation_of(recipe, base=not compression, teacher=bool(compression))
    files = render_card_files(manifest_of(recipe), evaluation, record, compression)
    text = files.pop("README.md").decode()

    data = ModelCard(text).data
    assert data.base_model == recipe.base.repository
    assert {r.metric_type: r.metric_value for r in data.eval_results}["f1"] == round(6 / 7, 6)
    assert ("**Step 500 was kept.**" in text) == bool(record)
    assert ("| Surnames | with the deceased |" in text) == bool(record)
    assert ("**12.00 times**" in text) == ("import onnxruntime" in text) == bool(compression)
    assert len(files) == (2 if record else 1)
    for path, chart in files.items():
        assert f"]({path})" in text
        assert ElementTree.fromstring(chart).tag.endswith("svg")


def test_every_missed_bar_comes_before_anything_else():
    gates = recipe_of("embedded").gates
    recipe = recipe_of("open-fast", gates=gates)
    manifest = manifest_of(recipe, accepted_misses=("speed-up",))
    text = card(manifest, evaluation_of(recipe), None, compression_record(recipe, speedup=1.5))
    top = text.partition("\n# Kurdzik/flisak-anon-open-fast")[2].split("\n\n")[1]
    assert "`kpwr-leak` was **missed**" in top
    assert "`mail-leak` was **not judged**" in top
    assert top.endswith("1.50 times. The miss was accepted.")
    assert "[!WARNING]" not in first_card()


def test_tested_versions_come_from_the_manifest():
    trial = Trial(
        name="old",
        versions={"tokenizers": "0.23.2"},
        expected="stopped",
        snippet="stopped",
        weight_files={"a.bin": False, "b": True},
    )
    tested = Compatibility(model="a stand-in", python="3.12", trials=(trial,))
    recipe = recipe_of("rehearsal")
    text = card(manifest_of(recipe, compatibility=tested), evaluation_of(recipe))
    assert "| old | tokenizers 0.23.2 | stopped by the assert | `a.bin` fails |" in text


def test_a_users_words_stay_text():
    words = "<img src=x> | [a](//b) *c* `d`\n---\n# e\x00"
    credit = Credit(work=words, by=words, licence=words, url="javascript:x", bibtex="```\n<img>")
    recipe = recipe_of("rehearsal", card=None, author=words, tags=(words,), credits=(credit,))
    files = render_card_files(manifest_of(recipe), evaluation_of(recipe, name=words, form=words))
    parsed = ModelCard(files["README.md"].decode())
    assert parsed.data.tags == [words]
    page = MarkdownIt().enable("table").render(parsed.text)
    assert "<td>&lt;img src=x&gt; | [a](//b) *c* `d` --- # e</td>" in page
    for markup in ("<img src=x", "<img>", 'href="//b', "javascript:", "<em>c", "<h1>e"):
        assert markup not in page
    chart = ElementTree.fromstring(files["charts/name-forms.svg"])
    assert not [element for element in chart.iter() if element.tag.endswith("img")]


def test_what_belongs_to_other_weights_is_refused():
    recipe, small = recipe_of("open"), recipe_of("open-fast")
    with pytest.raises(BadInputError, match="evaluation is of other weights"):
        card(manifest_of(recipe), REPORTED)
    with pytest.raises(BadInputError, match=r"run\.json is of other"):
        card(manifest_of(recipe), evaluation_of(recipe), run_record(digest="0" * 64))
    with pytest.raises(BadInputError, match=r"compression\.json is of other"):
        card(manifest_of(recipe), evaluation_of(recipe), None, compression_record(small))


def test_an_unknown_template_is_named():
    with pytest.raises(BadInputError, match="no such template"):
        first_card(card="flisak")


@pytest.mark.parametrize(
    ("low", "high", "ticks"),
    [(0.81, 0.99, [0.8, 0.85, 0.9, 0.95, 1]), (0, 0, [0, 0.5, 1]), (7, 7, [0, 2, 4, 6, 8])],
)
def test_ticks_enclose_the_values(low, high, ticks):
    assert round_ticks(low, high) == pytest.approx(ticks)


@pytest.mark.parametrize("name", shipped_recipes())
def test_the_package_is_named_only_with_an_address(name):
    def mentions(address):
        recipe = recipe_of(name, package_url=address)
        text = card(manifest_of(recipe), evaluation_of(recipe))
        return re.findall(r"flisak-anon`? (?:package|audit|mask)(?:\]\(\S+\))?", text)

    assert mentions(None) == []
    named = [each for each in mentions("https://example.org/tool") if "package" in each]
    assert set(named) == {"flisak-anon package](https://example.org/tool)"}


def test_a_visitor_sees_purpose_headline_use_and_limits_with_the_long_tables_folded():
    text = first_card(repository="acme/names")
    visible = re.sub(r"<details>.*?</details>", "", text.split("\n---\n", 1)[1], flags=re.DOTALL)
    parts = [
        "\n# acme/names",
        "Finds people's",
        "| Person F1 |",
        "## Use",
        "and limits",
        "## Results",
    ]
    assert sorted(parts, key=visible.index) == parts
    assert visible.count("\n|---") == 2  # The headline, and the credits.
    assert "<table>" in MarkdownIt().enable("table").render(text).partition("</summary>")[2][:20]


@pytest.mark.parametrize(
    ("f1", "leak_rate", "is_large"),
    [
        ((0.9, 0.9), (0.002, 0.96), True),
        ((0.9, 0.9), (0.002, 0.006), True),
        ((0.9, 0.9), (0.05, 0.07), True),
        ((0.9, 0.85), (0.02, 0.01), True),
        ((0.9, 0.89), (0.02, 0.025), False),
        ((0.9, 0.9), (0, 0.001), False),
    ],
)
def test_which_changes_are_large_regressions(f1, leak_rate, is_large):
    assert SetChange("mail", f1, leak_rate).is_large_regression == is_large
