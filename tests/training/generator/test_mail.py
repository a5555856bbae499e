import csv
import io
import json
import re
import sqlite3
from collections import Counter
from contextlib import closing
from functools import cache
from xml.etree import ElementTree

import pytest

from flisak_anon.bundle.recipe.data import GeneratedMail
from flisak_anon.training.generator.forms import REFERENCE_FORMS
from flisak_anon.training.generator.mail import generate
from flisak_anon.training.generator.names import is_held_out
from flisak_anon.training.generator.pools import load_pools
from flisak_anon.training.generator.segments import PERSON
from flisak_anon.training.generator.writer import REFERENCE_LABELS

LANGUAGES = ("pl", "en")


@cache
def mails(split="train", count=1200, **settings):
    return list(generate(GeneratedMail(split=split, count=count, **settings)))


def entities(texts, label=None):
    return [
        (text.text[span.start : span.end], span)
        for text in texts
        for span in text.spans
        if label in (None, span.label)
    ]


def of_format(*formats):
    texts = [text for text in mails() if text.format in formats]
    assert texts
    return texts


def test_a_seed_decides_the_mail_and_a_short_run_starts_a_long_one():
    assert mails(count=40) == mails()[:40]
    assert mails(count=40, seed=1) != mails(count=40)


@pytest.mark.parametrize("settings", [{}, {"profile": "0.1.0"}, {"addresses_and_dates": True}])
def test_every_span_is_whole_words_in_order(settings):
    for text in mails(**settings):
        end = 0
        for span in text.spans:
            entity = text.text[span.start : span.end]
            assert end <= span.start < span.end <= len(text.text)
            assert entity == entity.strip()
            assert not text.text[span.end : span.end + 1].isalnum(), entity
            if text.format == "prose":
                assert not text.text[span.start - 1 : span.start].isalnum(), entity
            end = span.end


def test_a_persons_span_is_the_name_alone_and_fits_its_form():
    prose = [text for text in mails() if text.format == "prose"]
    for name, span in entities(prose, PERSON):
        assert re.fullmatch(r"[^\W\d_](?:[^\W\d_]|[\s.,'’-])*", name), name
        assert not re.match(r"(pan|pani|panie|mr|ms|mrs|dr)\b[. ]", name, re.IGNORECASE)
        assert not name.endswith("'s")
        if span.form.startswith(("first_nom", "diminutive_nom")):
            assert "," not in name
        if "_lower_" in span.form:
            assert name.islower() or name.isupper()


def test_no_slot_or_ending_is_left_unfilled():
    for text in of_format("prose"):
        assert not re.search(r"[{}\\]|\(\w*,\w*,\w*\)", text.text), text.text


def test_the_default_goes_past_the_reference():
    forms = {span.form for _, span in entities(mails(), PERSON)}
    assert forms > REFERENCE_FORMS - {"full_voc"}
    assert {"double_barrelled_nom", "foreign_nom", "surname_comma_nom", "common_word"} < forms
    assert entities(mails(), "nam_adj_person")
    assert {text.format for text in mails()} == {
        "prose", "json", "xml", "sql", "csv", "key-value", "log", "markdown", "ocr",
    }  # fmt: skip
    assert max(len(text.text) for text in mails()) > 2000
    assert any("\n" in name for name, _ in entities(mails(), PERSON))
    assert 0.3 < Counter(text.language for text in mails())["en"] / len(mails()) < 0.42


def test_the_reference_profile_keeps_to_its_recipe():
    texts = mails(profile="0.1.0")

    def share(holds):
        return sum(map(holds, texts)) / len(texts)

    assert len(REFERENCE_FORMS) == 23
    assert {span.form for _, span in entities(texts, PERSON)} == REFERENCE_FORMS
    assert {span.label for _, span in entities(texts)} == REFERENCE_LABELS
    assert {text.format for text in texts} == {"prose"}
    assert share(lambda text: text.language == "pl") == pytest.approx(0.75, abs=0.04)
    assert share(lambda text: "\n> " in text.text) == pytest.approx(0.5, abs=0.05)
    assert share(lambda t: t.text.islower() or t.text.isupper()) == pytest.approx(0.1, abs=0.03)
    for header in ("napisał(a):", " pisze:", "Wysłano:", " wrote:", "Original Message"):
        assert any(header in text.text for text in texts)


def test_the_reference_profile_recases_only_training_mail():
    assert not any(text.text.isupper() for text in mails("test", 300, profile="0.1.0"))


@pytest.mark.parametrize("profile", ["extended", "0.1.0"])
def test_addresses_and_birth_dates_are_there_only_when_asked_for(profile):
    private = {"address", "birth_date"}
    assert not private & {span.label for _, span in entities(mails(profile=profile))}
    asked = mails(count=300, profile=profile, addresses_and_dates=True)
    unquoted = [text for text in asked if text.format == "prose" and "\n> " not in text.text]
    for label in private:
        found = entities(unquoted, label)
        assert found
        assert all(re.search(r"\d", entity) for entity, _ in found)


@pytest.mark.parametrize("profile", ["extended", "0.1.0"])
@pytest.mark.parametrize("split", ["train", "validation", "test"])
def test_a_surname_is_on_one_side_only(split, profile):
    texts = mails(profile=profile) if split == "train" else mails(split, 300, profile=profile)
    prose = [text for text in texts if text.format == "prose"]
    surnames = [name for name, span in entities(prose, PERSON) if span.form == "surname_nom"]
    simple = [name for name in surnames if name.isalpha()]
    assert len(simple) > 20
    assert {is_held_out(name) for name in simple} == {split != "train"}


@pytest.mark.parametrize("profile", ["extended", "0.1.0"])
def test_no_held_out_patron_or_brand_reaches_training(profile):
    def found_in(texts):
        things = "\n".join(name for name, span in entities(texts) if span.label != PERSON)
        return {entry for entry in held_out if re.search(rf"\b{re.escape(entry)}$", things, re.M)}

    held_out = {
        entry
        for language in LANGUAGES
        for pool in load_pools(language).values()
        if pool.is_list
        for entry in pool.held_out
    }
    assert not found_in(mails(profile=profile))
    assert len(found_in(mails("test", 300, profile=profile))) > 20


def test_no_test_only_sentence_reaches_training_or_validation():
    sentences = [
        entry
        for language in LANGUAGES
        for pool in load_pools(language).values()
        if not pool.is_list
        for entry in pool.held_out
    ]
    phrases = {max(re.split(r"\{.*\}|\\", entry), key=len) for entry in sentences}
    distinctive = {phrase for phrase in phrases if len(phrase) > 28}

    def found_in(texts):
        everything = "\n".join(text.text for text in texts)
        return {phrase for phrase in distinctive if phrase in everything}

    assert not found_in(mails() + mails("validation", 300, profile="extended"))
    assert len(found_in(mails("test", 300, profile="extended"))) > 20


def test_records_parse_in_their_format():
    for text in of_format("json"):
        assert json.loads(text.text)
    for text in of_format("xml"):
        root = ElementTree.fromstring(text.text)
        assert len(root) or root.attrib
    for text in of_format("sql"):
        # A table may be called Order, which the generator does not quote.
        statement = re.sub(r"(FROM|INTO|UPDATE) (\w+)", r'\1 "\2"', text.text, count=1)
        # SQLite looks for the table only once it has parsed the whole statement.
        with (
            closing(sqlite3.connect(":memory:")) as database,
            pytest.raises(sqlite3.OperationalError, match="no such table"),
        ):
            database.execute(statement)
    for text in of_format("csv"):
        delimiter = re.search(r"[,;\t]|$", text.text.split("\n")[0])[0] or ","
        rows = list(csv.reader(io.StringIO(text.text), delimiter=delimiter))
        assert len({len(row) for row in rows}) == 1
    for text in of_format("markdown"):
        assert all(line[0] == line[-1] == "|" for line in text.text.split("\n"))
