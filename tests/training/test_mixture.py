import json

import pytest

from flisak_anon.bundle.recipe import load_recipe
from flisak_anon.errors import BadInputError
from flisak_anon.training.corpus import build_corpus
from flisak_anon.training.mixture import Mixture
from tests.training.small_runs import changed, small, write_recipe


@pytest.fixture
def own_recipe(tmp_path, real_text):
    """Return a recipe with no generated mail, read from a folder that holds `mine.jsonl`."""
    rows = (
        {"text": f"Ola {n} z Acme", "spans": [{"start": 0, "end": 3, "label": "CLIENT"}]}
        for n in range(100)
    )
    (tmp_path / "mine.jsonl").write_text("\n".join(map(json.dumps, rows)))

    def make(*others, **keys):
        mine = {"path": "mine.jsonl", "held_out": 0.2, "labels": {"CLIENT": "PERSON"}} | keys
        unused = {f"training.{table}": None for table in ("mail", "validation_mail", "replay")}
        recipe = changed(small("open"), unused | {"training.sources": [mine, *others]})
        return load_recipe(write_recipe(recipe, tmp_path / "recipe.toml"))

    return make


def test_a_recipe_needs_nothing_but_a_file_beside_it(own_recipe):
    corpus = build_corpus(own_recipe())
    assert (corpus.summary.mails, len(corpus.texts), len(corpus.real_validation)) == (0, 80, 20)
    assert not {text.text for text in corpus.texts} & {text.text for text in corpus.real_validation}
    assert [used.source for used in corpus.data] == ["mine.jsonl"]


def test_a_weight_is_how_often_an_epoch_reads_a_source(own_recipe):
    assert len(build_corpus(own_recipe(weight=3)).texts) == 240
    assert 100 < len(build_corpus(own_recipe(weight=1.5)).texts) < 140


def test_each_source_says_which_kinds_nobody_looked_for(own_recipe):
    texts = build_corpus(own_recipe({"source": "kpwr-train"})).texts
    assert texts[0].unlabelled_kinds == {"ORGANIZATION", "LOCATION", "ADDRESS", "DATE_TIME"}
    assert texts[-1].unlabelled_kinds == {"ORGANIZATION", "ADDRESS", "DATE_TIME"}
    texts = build_corpus(own_recipe({"source": "kpwr-train", "kinds": ["PERSON"]})).texts
    assert {span.label for span in texts[-1].spans} == {"nam_liv_person"}


def test_adding_a_source_moves_no_other_sources_held_out_text(own_recipe):
    alone = build_corpus(own_recipe()).real_validation
    mixed = build_corpus(own_recipe({"source": "kpwr-train", "held_out": 0.1})).real_validation
    assert set(alone) < set(mixed)


def test_later_epochs_differ_but_never_hold_validation_text(own_recipe):
    recipe = own_recipe(weight=0.5)
    mixture = Mixture(recipe, recipe.training.sources, None, (), seed=0)
    first, second = (set(mixture.epoch(number).texts) for number in (0, 1))
    assert first != second
    held_out = {text.text for text in mixture.validation["mine.jsonl"]}
    assert held_out.isdisjoint(text.text for text in first | second)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"path": "absent.jsonl"}, "there is no file"),
        ({"format": "text"}, "has no labels, and this recipe has no teacher"),
        ({"kinds": ["PEOPLE"]}, "`kinds` of mine.jsonl has PEOPLE"),
        ({"source": "kpwr-train"}, "either `source` or `path`"),
        ({"source": "kpwr-train", "path": None}, "go with `path`"),
        ({"held_out": 0}, "needs a source with `held_out`"),
    ],
)
def test_a_source_that_cannot_be_used_is_refused(own_recipe, keys, message):
    with pytest.raises(BadInputError, match=message):
        build_corpus(own_recipe(**keys))


def test_a_test_part_is_refused_as_validation_text():
    with pytest.raises(BadInputError, match="the validation set v is test data"):
        small("open", {"training.validation": [{"name": "v", "source": "kpwr-test"}]})
