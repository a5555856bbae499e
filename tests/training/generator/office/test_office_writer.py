import re
from random import Random

import pytest

from flisak_anon.bundle.recipe.data import GeneratedMail
from flisak_anon.training.generator.names import Case, NamePool, Sex
from flisak_anon.training.generator.office.language import office_languages
from flisak_anon.training.generator.office.people import PackPerson, PeoplePool
from flisak_anon.training.generator.office.writer import OfficeWriter
from flisak_anon.training.generator.pools import load_office_pools
from flisak_anon.training.generator.segments import plain
from flisak_anon.training.generator.writer import UnwritableError


def writer_for(code):
    settings = GeneratedMail(split="train", count=1, profile="office")
    names, languages = NamePool("train"), office_languages()
    return OfficeWriter(settings, languages[code], names, PeoplePool(names, languages), Random(0))


@pytest.mark.parametrize(
    ("code", "sex", "name", "case", "expected"),
    [
        ("ru", Sex.male, "Павел Ильич Толстой", Case.inst, "Павлом Ильичем Толстым"),
        ("ru", Sex.female, "Ольга Петровна Иванова", Case.gen, "Ольги Петровны Ивановой"),
        ("ru", Sex.female, "Мария Петровна Шевчук", Case.dat, "Марии Петровне Шевчук"),
        ("ru", Sex.male, "Jan Adam Nowak", Case.dat, "Jan Adam Nowak"),
        ("uk", Sex.male, "Андрій Іванович Бойко", Case.voc, "Андрію Івановичу Бойко"),
        ("uk", Sex.female, "Ольга Іванівна Левицька", Case.dat, "Ользі Іванівні Левицькій"),
    ],
)
def test_a_name_takes_the_endings_of_its_pack(code, sex, name, case, expected):
    first, middle, surname = name.split()
    person = PackPerson(sex, first, surname, None, middle, office_languages()[code].declension)
    assert f"{person.first(case)} {person.middle(case)} {person.surname(case)}" == expected


@pytest.mark.parametrize(
    ("code", "template", "expected", "entity"),
    [
        ("pl", "w {@loc Wrocławiu}", "we Wrocławiu", "Wrocławiu"),
        ("fr", "le dossier de {@first Anne}", "le dossier d'Anne", "Anne"),
        ("ru", "о {@first Анне}", "об Анне", "Анне"),
        ("ar", "شكرا ل{@first أحمد}", "شكرا لأحمد", "لأحمد"),
        ("ar", "شكرا ل{@first الحسن}", "شكرا للحسن", "للحسن"),
    ],
)
def test_a_word_is_spelt_as_the_next_one_demands(code, template, expected, entity):
    segments = writer_for(code).fill(template)
    assert plain(segments) == expected
    assert [segment.text for segment in segments if segment.label] == [entity]


@pytest.mark.parametrize("code", ["pl", "de", "fr", "uk", "ar"])
def test_a_title_stays_outside_the_name(code):
    title, name = writer_for(code).fill("{a.title}")
    assert (title.label, name.label) == (None, "nam_liv_person")


def test_a_text_without_people_may_still_have_a_firm_named_after_one():
    writer = writer_for("pl")
    writer.start_text(names_people=False)
    assert [segment.label for segment in writer.fill("{named_company}")] == ["nam_org_company"]
    with pytest.raises(UnwritableError):
        writer.fill("{a.last}")


@pytest.mark.parametrize("code", office_languages())
def test_every_slot_that_names_a_person_can_be_filled(code):
    pools = load_office_pools(office_languages()[code].folder).values()
    entries = "\n".join(entry for pool in pools for entry in pool.common + pool.held_out)
    slots = sorted(set(re.findall(r"\{[a-z](?:\.\w+)+\}", entries)))
    assert slots
    writer = writer_for(code)

    def is_filled(slot):
        writer.start_text(names_people=True)
        try:
            return bool(plain(writer.fill(slot)))
        except UnwritableError:  # This person lacks the form, but another should have it.
            return False

    assert [slot for slot in slots if not any(is_filled(slot) for _ in range(100))] == []
