from itertools import islice, product

import pytest

from flisak_anon import Mapping
from flisak_anon.masking.placeholders import people
from tests.masking.placeholders.support import mask, mask_fields, numbers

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
    "Иванова, Иванову, Ивановой",
    "Анна Иванова, Анну Иванову, Анне Ивановой, Анной Ивановой",
    "Сергей Белинский, Сергея Белинского, Сергеем Белинским",
    "Олена Шевченко, Олени Шевченко, Оленою Шевченко",
    "Андрій Мельник, Андрія Мельника, Андрієві Мельнику",
]
IRREGULAR = [
    "Edward Wróbel, Edwardzie Wróblu, Edwarda Wróbla",
    "Paweł Kozioł, Pawła Kozła, Pawle Koźle",
    "Szymon Mróz, Szymona Mroza, Mróz Szymon",
    "Jan, Jana, Janem",
    "Lew, Lwem",
    "Jerzy Stępień, Jerzego Stępnia",
]
DIFFERENT = [
    "Jan Kowalski, Anna Kowalska, Adam Kowalski, Kowalski, J. Kowalski",
    "Jan Nowak, Jana Nowak, Janina Nowak",
    "Aleksander Nowak, Aleksandra Nowak",
    "Aleksander, Aleksandra",
    "Marian Kowal, Maria Kowal, Marian Kowalik",
    "Adam Marek, Marek Adam",
    "Jan Xyzek, Jan Xyzk, Jana Xyzka",
    "Иванов, Иванова",
    "Александр Иванов, Александра Иванова",
    "Олександр Шевченко, Олександра Шевченко",
]


def listed(names):
    return mask_fields([f"⟦{name}⟧" for name in names.split(", ")])


@pytest.mark.parametrize("names", REGULAR + IRREGULAR)
def test_one_person_has_one_number_and_the_nominative_as_base_form(names):
    backwards = ", ".join(reversed(names.split(", ")))
    for results in (listed(names), listed(backwards)):
        assert {result.text for result in results} == {"<PERSON_1>"}
    assert listed(names)[0].restore("To <PERSON_1>") == f"To {names.split(', ')[0]}"


@pytest.mark.parametrize("names", REGULAR)
def test_regular_names_agree_without_the_dictionary(names, without_dictionary):
    assert {result.text for result in listed(names)} == {"<PERSON_1>"}


@pytest.mark.parametrize("names", DIFFERENT)
def test_in_doubt_two_people_stay_two(names):
    results = listed(names)
    assert len({result.text for result in results}) == len(results)


def test_a_name_in_english_text_is_not_taken_for_a_polish_form():
    result = mask("Hi ⟦Annie⟧, please ask ⟦Anna⟧.")
    assert result.restore("<PERSON_1> and <PERSON_2>") == "Annie and Anna"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("pan ⟦Nowak⟧, pani ⟦Nowak⟧, panu ⟦Nowakowi⟧, z panią ⟦Nowak⟧", "1212"),
        ("⟦Nowicka, Joanna⟧; ⟦Joanna Nowicka⟧; ⟦NOWICKA Joanna⟧; ⟦Joanną Nowicką⟧", "1111"),
        ("⟦Xyz, Abcde⟧; ⟦Abcde Xyz⟧", "11"),
        ("⟦Kowalskiego⟧, ⟦Ewa Lis⟧, ⟦Janie⟧, ⟦Jan Kowalski⟧, ⟦Ewą⟧", "12112"),
        ("⟦Jan Kowalski⟧, ⟦Anna Kowalska⟧, ⟦Kowalskiej⟧, ⟦Kowalskim⟧", "1221"),
        ("⟦Jan Kowalski⟧, ⟦Kowalska⟧", "12"),
        ("⟦Jan Kowalski⟧, ⟦Kowalskiego⟧, ⟦Adam Kowalski⟧, ⟦Kowalski⟧", "1232"),
        ("⟦Jan Nowak⟧, ⟦Anna Nowak⟧, ⟦Nowak⟧, ⟦Nowaka⟧, pani ⟦Nowak⟧, dla ⟦Nowak⟧", "123122"),
        ("⟦Aleksander Lis⟧, ⟦Aleksandra Kot⟧, ⟦Aleksandra⟧, od ⟦Aleksandra⟧", "1221"),
        ("⟦Jan Kowalski⟧, ⟦J. Kowalski⟧, ⟦Kowalski⟧", "121"),
        ("⟦Jan Maria Bąk⟧, ⟦Jan Bąk⟧, ⟦jan.bak⟧, ⟦Janem⟧", "1231"),
        ("⟦Jan Maria Bąk⟧, ⟦Jan Piotr Bąk⟧, ⟦Bąk⟧", "123"),
        ("⟦Jan Kowalski⟧, ⟦A. Kowalski⟧, ⟦Kowalski⟧", "123"),
        ("⟦Aneta Turek-Zabłocka⟧, ⟦Turek-Zabłockiej⟧, ⟦Zabłocką⟧, ⟦zablocka⟧", "1111"),
        ("⟦Maarten van der Heide⟧, ⟦van der Heide⟧, ⟦Maartenowi⟧", "111"),
        ("This is ⟦Mary Smith's⟧, and ⟦Mary Smith⟧ has ⟦Mary's⟧.", "111"),
        ("Ask ⟦Smith⟧ and ⟦Mary⟧, for ⟦Mary Smith⟧ is away.", "111"),
        ("⟦Анна Иванова⟧, ⟦Иванову⟧, ⟦Иванов⟧", "112"),
    ],
)
def test_a_bare_name_takes_the_number_of_the_only_person_who_fits(text, expected):
    assert numbers(mask(text)) == expected


def test_the_full_name_may_stand_in_a_later_field():
    results = mask_fields(["⟦Nowakowi⟧", "⟦Ewa Lis⟧", "⟦Jan Nowak⟧"])
    assert "".join(map(numbers, results)) == "121"
    assert results[0].restore("To <PERSON_1>") == "To Jan Nowak"


def test_in_a_thread_the_document_counts_first_and_numbers_stay():
    thread = {
        "⟦Jan Kowalski⟧, ⟦Kowalski⟧, ⟦Ewa⟧": "112",
        "⟦Kowalskim⟧": "1",
        "⟦Adam Kowalski⟧, ⟦Kowalskiego⟧": "33",
        "⟦Kowalskiemu⟧, ⟦Ewa Lis⟧, ⟦Ewa⟧": "452",
    }
    mapping = Mapping()
    for text, expected in [*thread.items(), *thread.items()]:
        mapping = Mapping.from_json(mapping.to_json())
        assert numbers(mask(text, mapping)) == expected


def test_namesakes_add_no_work_for_a_bare_name(monkeypatch):
    compared = []
    words = people.Person.words.fget
    counted = property(lambda person: compared.append(person) or words(person))
    monkeypatch.setattr(people.Person, "words", counted)

    def comparisons(count):
        compared.clear()
        endings = ["".join(letters) for letters in islice(product("bdfgmp", repeat=4), count)]
        mask_fields([f"⟦Anna Xa{ending}⟧ ⟦Anna⟧ ⟦Xa{ending}⟧" for ending in endings])
        return len(compared)

    assert comparisons(400) <= 11 * comparisons(40)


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
        ("Анну Иванову", "Анна Иванова"),
        ("Иванову", "Иванову"),
        ("Mary Smith", "Mary Smith"),
    ],
)
def test_a_reply_gets_the_base_form(written, base):
    assert listed(written)[0].restore("To <PERSON_1>") == f"To {base}"
