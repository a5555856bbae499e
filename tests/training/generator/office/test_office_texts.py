import re
import shutil
from collections import Counter
from functools import cache

import pytest

from flisak_anon.bundle.recipe.data import GeneratedMail
from flisak_anon.errors import BadInputError
from flisak_anon.languages import packs
from flisak_anon.training.generator.mail import generate
from flisak_anon.training.generator.names import is_held_out
from flisak_anon.training.generator.office.language import office_languages
from flisak_anon.training.generator.office.values import OFFICE_VALUES
from flisak_anon.training.generator.pools import load_office_pools
from flisak_anon.training.generator.segments import PERSON
from flisak_anon.training.generator.syntax import Choice, Entity, Slot, parse

LANGUAGES = ("ar", "de", "en", "es", "fr", "it", "pl", "ru", "uk")
SENTENCE_POOLS = ("person", "filler", "things", "clause", "name_clause", "private", "chat")


@cache
def texts(count=2500, split="train", **settings):
    return list(generate(GeneratedMail(split=split, count=count, profile="office", **settings)))


def names_somebody(text):
    return any(span.label == PERSON for span in text.spans)


def slots(template):
    for node in template:
        if isinstance(node, Slot):
            yield node.name
        elif isinstance(node, Entity):
            yield from slots(node.content)
        elif isinstance(node, Choice):
            for branch in node.branches:
                yield from slots(branch)


def test_every_language_is_written_and_half_of_the_texts_name_nobody():
    assert {text.language for text in texts()} == set(LANGUAGES)
    assert 0.45 < sum(map(names_somebody, texts())) / len(texts()) < 0.55


@pytest.mark.parametrize("shape", ["cell", "subject", "field", "form", "table", "list", "chat"])
def test_a_shape_comes_both_with_names_and_without(shape):
    counts = Counter(names_somebody(text) for text in texts() if text.format == shape)
    assert min(counts[True], counts[False]) > 0.25 * counts.total()


def test_spans_are_in_order_and_cover_whole_words():
    for text in texts():
        end = 0
        for span in text.spans:
            entity = text.text[span.start : span.end]
            assert span.start >= end
            assert entity
            assert entity == entity.strip()
            assert not text.text[: span.start][-1:].isalpha(), text.text
            assert not text.text[span.end :][:1].isalpha(), text.text
            end = span.end


def test_polish_text_has_logins_file_names_and_cyrillic_names():
    spans = [(t.text[s.start : s.end], s) for t in texts() if t.language == "pl" for s in t.spans]
    assert {"login", "file"} <= {span.form for _, span in spans}
    assert any(re.search("[а-я]", name) for name, span in spans if span.label == PERSON)


def test_addresses_and_birth_dates_come_only_when_asked_for():
    private = {"address", "birth_date"}
    asked = texts(300, addresses_and_dates=True)
    assert private <= {span.label for text in asked for span in text.spans}
    assert not private & {span.label for text in texts() for span in text.spans}


def test_a_shorter_run_is_the_start_of_a_longer_one():
    assert texts(60) == texts()[:60]
    assert texts(60, seed=1) != texts(60)


@pytest.mark.parametrize("split", ["train", "test"])
def test_surnames_keep_to_their_side(split, monkeypatch):
    module = "flisak_anon.training.generator.office.texts"
    monkeypatch.setattr(f"{module}.add_noise_by_chance", lambda text, _: text)
    settings = GeneratedMail(split=split, count=500, profile="office", languages=("de", "it"))
    surnames = [
        text.text[span.start : span.end]
        for text in generate(settings)
        for span in text.spans
        if span.form == "surname_nom"
    ]
    # A name in Latin letters is held out by one romanisation, and may be written in another.
    on_their_side = [is_held_out(surname) == (split == "test") for surname in surnames]
    assert len(surnames) > 40
    assert sum(on_their_side) > 0.95 * len(surnames)


def test_languages_can_be_chosen_and_an_unknown_one_is_refused():
    assert {text.language for text in texts(40, languages=("uk", "de"))} == {"de", "uk"}
    with pytest.raises(BadInputError, match="no templates for xx"):
        texts(1, languages=("xx",))
    with pytest.raises(ValueError, match="office"):
        GeneratedMail(split="train", count=1, languages=("de",))


def test_a_folder_with_templates_adds_a_language(tmp_path, monkeypatch):
    shutil.copytree(packs.ROOT / "de" / "templates", tmp_path / "lb" / "templates")
    (tmp_path / "lb" / "templates" / "language.toml").unlink()
    monkeypatch.setattr(packs, "ROOT", tmp_path)
    written = list(generate(GeneratedMail(split="train", count=40, profile="office")))
    assert {text.language for text in written} == {"lb"}
    assert any(map(names_somebody, written))


@pytest.mark.parametrize("code", office_languages())
def test_every_slot_names_a_pool_or_a_value(code):
    pools = load_office_pools(office_languages()[code].folder)
    entries = [entry for pool in pools.values() for entry in pool.common + pool.held_out]
    asked = {name for entry in entries if "{" in entry for name in slots(parse(entry))}
    assert {name for name in asked if len(name) > 1} <= {*pools, *OFFICE_VALUES}


@pytest.mark.parametrize("code", LANGUAGES)
def test_a_pack_has_many_sentences_and_keeps_some_for_the_test(code):
    pools = load_office_pools(office_languages()[code].folder)
    assert sum(len(pools[name].entries("test")) for name in SENTENCE_POOLS) >= 120
    assert set(pools["person"].entries("train")) < set(pools["person"].entries("test"))
