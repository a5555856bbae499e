import pytest

from flisak_anon import Field
from tests.masking.known_names import knowing

REGULAR = [
    "Jan Kowalski, Jana Kowalskiego, Janowi Kowalskiemu, Janem Kowalskim, Janie Kowalskim",
    "Anna Kowalska, Anny Kowalskiej, Annę Kowalską, Annie Kowalskiej, ANNA KOWALSKA",
    "Anna Nowak, Anny Nowak, Annie Nowak, Anną Nowak",
    "Marek Dudek, Marka Dudka, Markiem Dudkiem, Markowi Dudkowi",
    "Aneta Turek-Zabłocka, Anety Turek-Zabłockiej, Anecie Turek – Zabłockiej",
    "Piotr Xyzak, Piotra Xyzaka, Piotrze Xyzaku, Piotrem Xyzakiem",
    "Adam Zaręba, Adama Zaręby, Adamowi Zarębie, Adamem Zarębą",
    "Mike Smith, Mike'a Smitha, Mike'owi Smithowi",
    "J. Kowalski, J. Kowalskiego",
    "Kowalska, Kowalskiej, Kowalską",
    "Ania, Aniu, aniu, Anią",
]
IRREGULAR = [
    "Edward Wróbel, Edwardzie Wróblu, Edwarda Wróbla",
    "Paweł Kozioł, Pawła Kozła, Pawle Koźle",
    "Szymon Mróz, Szymona Mroza, Mróz Szymon",
    "Jan, Jana, Janem",
    "Jerzy Stępień, Jerzego Stępnia",
]
DIFFERENT = [
    "Jan Kowalski, Anna Kowalska, Adam Kowalski, Kowalski, Kowalska, J. Kowalski",
    "Jan Nowak, Jana Nowak, Janina Nowak",
    "Aleksander Nowak, Aleksandra Nowak",
    "Aleksander, Aleksandra",
    "Marian Kowal, Maria Kowal, Marian Kowalik",
    "Adam Marek, Marek Adam",
    "Jan Xyzek, Jan Xyzk, Jana Xyzka",
]


def mask(names):
    fields = [Field(name, kind="PERSON") for name in names.split(", ")]
    return knowing().mask_together(fields)


@pytest.mark.parametrize("names", REGULAR + IRREGULAR)
def test_one_person_has_one_number_and_the_nominative_as_base_form(names):
    backwards = ", ".join(reversed(names.split(", ")))
    for results in (mask(names), mask(backwards)):
        assert {result.text for result in results} == {"<PERSON_1>"}
    assert mask(names)[0].restore("To <PERSON_1>") == f"To {names.split(', ')[0]}"


@pytest.mark.parametrize("names", REGULAR)
def test_regular_names_agree_without_the_dictionary(names, without_dictionary):
    assert {result.text for result in mask(names)} == {"<PERSON_1>"}


@pytest.mark.parametrize("names", DIFFERENT)
def test_in_doubt_two_people_stay_two(names):
    results = mask(names)
    assert len({result.text for result in results}) == len(results)


def test_a_name_in_english_text_is_not_taken_for_a_polish_form():
    result = knowing("Annie", "Anna").mask("Hi Annie, please ask Anna.")
    assert result.restore("<PERSON_1> and <PERSON_2>") == "Annie and Anna"


def test_a_title_tells_two_people_apart():
    text = "pan Nowak, pani Nowak, panu Nowakowi, z panią Nowak"
    assert knowing("Nowak").mask(text).text == (
        "pan <PERSON_1>, pani <PERSON_2>, panu <PERSON_1>, z panią <PERSON_2>"
    )


@pytest.mark.parametrize(
    ("written", "base"),
    [
        ("Janem Kowalskim", "Jan Kowalski"),
        ("Anety Turek-Zabłockiej", "Aneta Turek-Zabłocka"),
        ("Krzysztofie", "Krzysztof"),
        ("aniu", "Ania"),
        ("Kozła", "Kozioł"),
        ("Marka Xyzaka", "Marek Xyzak"),
        ("JANA KOWALSKIEGO", "JAN KOWALSKI"),
        ("JAN KOWALSKI, Jan Kowalski, jan kowalski", "Jan Kowalski"),
        ("Maarten van der Heide", "Maarten van der Heide"),
        ("Olha Tkachenko", "Olha Tkachenko"),
        ("Andrii Melnychuk", "Andrii Melnychuk"),
        ("Niamh O'Dowd", "Niamh O'Dowd"),
        ("Amy", "Amy"),
        ("Mary Smith", "Mary Smith"),
    ],
)
def test_a_reply_gets_the_base_form(written, base):
    assert mask(written)[0].restore("To <PERSON_1>") == f"To {base}"
