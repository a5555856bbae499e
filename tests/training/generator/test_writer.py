from random import Random

import pytest

from flisak_anon.bundle.recipe.data import GeneratedMail
from flisak_anon.training.generator.names import Person, Sex, is_held_out
from flisak_anon.training.generator.pools import load_pools
from flisak_anon.training.generator.segments import PERSON, plain
from flisak_anon.training.generator.writer import UnwritableError, Writer

ANNA = Person(Sex.female, "polish", "Anna", "Kowalska", "Ania")
STEFAN = Person(Sex.male, "polish", "Stefan", "Nowak", "Stefek")


class OnePerson:
    def __init__(self, person):
        self._person = person

    def person(self, rng, *, kind):
        return self._person


def writer(person=ANNA, language="pl", split="train", **settings):
    mail = GeneratedMail(split=split, count=1, **settings)
    return Writer(mail, language, OnePerson(person), Random(0))


@pytest.mark.parametrize(
    ("person", "template", "text", "entities"),
    [
        (ANNA, "{a.given} przesłał{a?|a}", "Anna przesłała", ["Anna"]),
        (STEFAN, "{a.given} przesłał{a?|a}", "Stefan przesłał", ["Stefan"]),
        (ANNA, "z {a.given.inst}", "z Anną", ["Anną"]),
        (STEFAN, "idę z {a.given.inst}", "idę ze Stefanem", ["Stefanem"]),
        (ANNA, "W {@loc_gpe_city Wrocławiu}", "We Wrocławiu", ["Wrocławiu"]),
        (ANNA, "w {@loc_gpe_city Warszawie}", "w Warszawie", ["Warszawie"]),
        (ANNA, "bez {@loc_gpe_city Szczecina}", "bez Szczecina", ["Szczecina"]),
        (ANNA, "{@org_company {a.given} i Syn}\\n", "Anna i Syn\n", ["Anna i Syn"]),
    ],
)
def test_fills_a_template(person, template, text, entities):
    segments = writer(person).fill(template)
    assert plain(segments) == text
    assert [segment.text for segment in segments if segment.label] == entities


def test_a_title_agrees_and_stays_outside_the_name():
    title, name = writer().fill("{a.title.voc}")
    assert (title.text, title.label) == ("Pani ", None)
    assert name.text in ("Kowalska", "Anno Kowalska")
    assert name.label == PERSON


def test_an_unknown_form_is_never_guessed():
    with pytest.raises(UnwritableError):
        writer(Person(Sex.female, "polish", "Anna", "Kowalska")).fill("{a.nick}")


@pytest.mark.parametrize("template", ["{city}", "{a.given.dat}"])
def test_the_reference_profile_refuses_labels_and_forms_that_it_lacked(template):
    assert writer().fill(template)
    with pytest.raises(UnwritableError):
        writer(profile="0.1.0").fill(template)


def test_a_spelt_out_surname_obeys_the_hold_out():
    allowed, barred = ("test", "train") if is_held_out("Wilk") else ("train", "test")
    assert plain(writer(split=allowed).fill("{@surname Wilk}")) == "Wilk"
    with pytest.raises(UnwritableError):
        writer(split=barred).fill("{@surname Wilk}")


def test_a_pool_is_dealt_whole_before_an_entry_repeats():
    entries = load_pools("pl")["person"].entries("train")
    drawing = writer()
    assert sorted(drawing.draw("person") for _ in entries) == sorted(entries)


@pytest.mark.parametrize("language", ["pl", "en"])
def test_every_shipped_template_can_be_written(language):
    for pool in load_pools(language).values():
        for entry in pool.common + pool.held_out:
            try:
                assert plain(writer(STEFAN, language).fill(entry)).strip()
            except UnwritableError:
                assert "@surname" in entry
