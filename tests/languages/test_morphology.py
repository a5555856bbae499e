import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from flisak_anon.languages import morphology
from flisak_anon.languages.endings import Morphology
from flisak_anon.languages.government import governed
from flisak_anon.languages.grammar import ALL_CASES, Case, Reading, Sex, cases_of
from flisak_anon.languages.pl.morphology import dictionary
from flisak_anon.languages.pl.morphology.declension import decline

needs_dictionary = pytest.mark.skipif(not morphology.has_dictionary(), reason="needs morfeusz2")


@pytest.mark.parametrize(
    "forms",
    [
        "Kowalski Kowalskiej KOWALSKIM",
        "Dudek Dudka",
        "Żak zakowi",
        "Иванов Иванова Иванову Ивановым",
        "Мельник Мельника Мельникові",
    ],
)
@pytest.mark.parametrize("has_dictionary", [True, False])
def test_the_forms_of_a_name_share_a_lemma(forms, has_dictionary, request):
    if not has_dictionary:
        request.getfixturevalue("without_dictionary")
    assert frozenset.intersection(*map(morphology.lemmas, forms.split()))
    assert morphology.lemmas(forms.split()[0]).isdisjoint(morphology.lemmas("Nowak"))


def test_without_the_dictionary_the_packs_still_know_everyday_names(without_dictionary):
    assert not morphology.has_dictionary()
    assert dictionary.analyse("Nowak") == ()
    assert [morphology.look_up(word).everyday for word in ("Wróblem", "Will", "Nowak")] == [
        True,
        True,
        False,
    ]


@needs_dictionary
def test_raw_readings_are_of_the_whole_word():
    assert ("Nowak:Sm1", "subst:sg:gen.acc:m1", ("nazwisko",), ()) in dictionary.analyse("Nowaka")
    for unreadable in ("Xyzq", "Jan Nowak", "Ja\udcf1n", "", "Jan\x00"):
        assert dictionary.analyse(unreadable) == ()
        assert dictionary.listed_forms(unreadable, Sex.male, "first") == {}


@needs_dictionary
def test_threads_share_the_dictionary_safely():
    names = [f"{stem}{end}" for stem in ("Now", "Kowal", "Wójc") for end in ("ak", "ik", "ski")]

    def read(name):
        return dictionary.analyse.__wrapped__(name), decline.__wrapped__(name, Sex.male, "surname")

    expected = list(map(read, names))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(8) as threads:
            assert list(threads.map(read, names * 100)) == expected * 100
    finally:
        sys.setswitchinterval(interval)


def test_a_table_of_endings_is_all_that_a_language_needs():
    greek = Morphology({"alphabet": "α-ω", "m": ["ος | ου | - | ο"], "never_nominative": "ου"})
    assert Reading("νικος", Sex.male, frozenset([Case.gen])) in greek.guess("νικου")


@pytest.mark.parametrize(
    ("before", "sex", "cases"),
    [
        ("list do ", None, "gen"),
        ("Z PANEM ", Sex.male, "inst"),
        ("o panią dr hab. ", Sex.female, "acc"),
        ("od pana dyrektora ", Sex.male, "gen"),
        ("kpi z pana ", Sex.male, "gen acc"),
        ("Szanowna Pani ", Sex.female, "voc"),
        ("ze względu na\r\n", None, "acc"),
        ("Dear Mr. ", Sex.male, ""),
        ("Sehr geehrte Frau Dr. ", Sex.female, ""),
        ("пані ", Sex.female, ""),
        ("Do: ", None, ""),
        ("dla\n\n", None, ""),
        ("Bardzo ", None, ""),
    ],
)
def test_the_words_before_a_name_give_its_sex_and_case(before, sex, cases):
    found = governed(f"{before}X", len(before), len(before) + 1)
    assert found == (sex, cases_of(cases) or ALL_CASES)
