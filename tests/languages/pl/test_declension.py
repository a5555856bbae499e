import pytest
from hypothesis import given
from hypothesis import strategies as st

from flisak_anon.languages.pl.morphology import dictionary
from flisak_anon.languages.pl.morphology.declension import decline, is_covered
from flisak_anon.training.generator.names import Case, Sex
from flisak_anon.training.generator.names.pesel import read_counts

# Sex, role and the seven cases. A surname's vocative is the one of "Panie Nowak".
KNOWN_FORMS = """
male first Piotr Piotra Piotrowi Piotra Piotrem Piotrze Piotrze
male first Krzysztof Krzysztofa Krzysztofowi Krzysztofa Krzysztofem Krzysztofie Krzysztofie
male first Paweł Pawła Pawłowi Pawła Pawłem Pawle Pawle
male first Marek Marka Markowi Marka Markiem Marku Marku
male first Kacper Kacpra Kacprowi Kacpra Kacprem Kacprze Kacprze
male first Ernest Ernesta Ernestowi Ernesta Ernestem Erneście Erneście
male first Daniel Daniela Danielowi Daniela Danielem Danielu Danielu
male first Jerzy Jerzego Jerzemu Jerzego Jerzym Jerzym Jerzy
male first Antoni Antoniego Antoniemu Antoniego Antonim Antonim Antoni
male first Kuba Kuby Kubie Kubę Kubą Kubie Kubo
male first Andrii Andriia Andriiowi Andriia Andriiem Andriiu Andriiu
male first Serhii Serhiia Serhiiowi Serhiia Serhiiem Serhiiu Serhiiu
male first Oleh Oleha Olehowi Oleha Olehem Olehu Olehu
male first Dmytro Dmytra Dmytrowi Dmytra Dmytrem Dmytrze Dmytro
male diminutive Grzesiek Grześka Grześkowi Grześka Grześkiem Grześku Grześku
male diminutive Staś Stasia Stasiowi Stasia Stasiem Stasiu Stasiu
male diminutive Józio Józia Józiowi Józia Józiem Józiu Józiu
female first Anna Anny Annie Annę Anną Annie Anno
female first Agnieszka Agnieszki Agnieszce Agnieszkę Agnieszką Agnieszce Agnieszko
female first Maria Marii Marii Marię Marią Marii Mario
female first Maja Mai Mai Maję Mają Mai Majo
female first Alicja Alicji Alicji Alicję Alicją Alicji Alicjo
female first Stefania Stefanii Stefanii Stefanię Stefanią Stefanii Stefanio
female first Sonia Soni Soni Sonię Sonią Soni Soniu
female first Olha Olhy Oldze Olhę Olhą Oldze Olho
female first Yuliia Yulii Yulii Yuliię Yuliią Yulii Yuliio
female first Nicole Nicole Nicole Nicole Nicole Nicole Nicole
female diminutive Kasia Kasi Kasi Kasię Kasią Kasi Kasiu
female diminutive Ola Oli Oli Olę Olą Oli Olu
male surname Kowalski Kowalskiego Kowalskiemu Kowalskiego Kowalskim Kowalskim Kowalski
male surname Nowak Nowaka Nowakowi Nowaka Nowakiem Nowaku Nowak
male surname Wróbel Wróbla Wróblowi Wróbla Wróblem Wróblu Wróbel
male surname Stępień Stępnia Stępniowi Stępnia Stępniem Stępniu Stępień
male surname Kozioł Kozła Kozłowi Kozła Kozłem Koźle Kozioł
male surname Kopeć Kopcia Kopciowi Kopcia Kopciem Kopciu Kopeć
male surname Mróz Mroza Mrozowi Mroza Mrozem Mrozie Mróz
male surname Król Króla Królowi Króla Królem Królu Król
male surname Niemiec Niemca Niemcowi Niemca Niemcem Niemcu Niemiec
male surname Cichy Cichego Cichemu Cichego Cichym Cichym Cichy
male surname Lange Langego Langemu Langego Langem Langem Lange
male surname Zaręba Zaręby Zarębie Zarębę Zarębą Zarębie Zaręba
male surname Kania Kani Kani Kanię Kanią Kani Kania
male surname Kościuszko Kościuszki Kościuszce Kościuszkę Kościuszką Kościuszce Kościuszko
male surname Boiko Boiki Boice Boikę Boiką Boice Boiko
male surname Lis-Cichy Lisa-Cichego Lisowi-Cichemu Lisa-Cichego Lisem-Cichym Lisie-Cichym Lis-Cichy
female surname Kowalska Kowalskiej Kowalskiej Kowalską Kowalską Kowalskiej Kowalska
female surname Biała Białej Białej Białą Białą Białej Biała
female surname Ivanova Ivanovej Ivanovej Ivanovą Ivanovą Ivanovej Ivanova
female surname Sikora Sikory Sikorze Sikorę Sikorą Sikorze Sikora
female surname Wróbel Wróbel Wróbel Wróbel Wróbel Wróbel Wróbel
female surname Lis-Górska Lis-Górskiej Lis-Górskiej Lis-Górską Lis-Górską Lis-Górskiej Lis-Górska
"""
needs_dictionary = pytest.mark.skipif(not dictionary.has_dictionary(), reason="needs morfeusz2")


def wrong_rows():
    rows = [line.split() for line in KNOWN_FORMS.strip().splitlines()]
    declined = [
        [sex, role, *map(decline(name, Sex(sex), role).get, Case)] for sex, role, name, *_ in rows
    ]
    return [got for got, known in zip(declined, rows, strict=True) if got != known]


@needs_dictionary
def test_known_forms_with_the_dictionary():
    assert wrong_rows() == []


@pytest.mark.usefixtures("without_dictionary")
def test_known_forms_by_rules_alone():
    assert wrong_rows() == []


@pytest.mark.usefixtures("without_dictionary")
@pytest.mark.parametrize(
    ("name", "sex", "origin"),
    [
        ("Szczygieł", Sex.male, "polish"),
        ("Kamień", Sex.male, "polish"),
        ("Rosół", Sex.male, "polish"),
        ("Kluska", Sex.female, "polish"),
        ("Sarna", Sex.female, "polish"),
        ("Shaw", Sex.male, "english"),
        ("Leroux", Sex.male, "foreign"),
    ],
)
def test_a_form_that_spelling_leaves_open_is_not_guessed(name, sex, origin):
    forms = decline(name, sex, "surname", origin)
    assert forms[Case.nom] == name
    assert Case.gen not in forms


@needs_dictionary
def test_the_dictionary_settles_what_the_rules_cannot():
    assert decline("Szczygieł", Sex.male, "surname")[Case.gen] == "Szczygła"
    assert decline("Kluska", Sex.female, "surname")[Case.gen] == "Kluski"


@pytest.mark.usefixtures("without_dictionary")
@pytest.mark.parametrize(
    ("name", "genitive"),
    [("Smith", "Smitha"), ("Moore", "Moore'a"), ("Kennedy", "Kennedy'ego"), ("de Wit", "de Wita")],
)
def test_foreign_surnames(name, genitive):
    assert decline(name, Sex.male, "surname", "english")[Case.gen] == genitive


@pytest.mark.parametrize(
    ("sex", "role", "kept", "dropped"),
    [
        (Sex.male, "surname", "Nowak Dudek Sikora", "Wróbel Stępień Kopeć Kozioł Mróz Król Lange"),
        (Sex.male, "first", "Paweł Jerzy Kuba", "Andrii Serhii Bruno"),
        (Sex.female, "first", "Anna Maria", "María Olha Sonia Kasia"),
        (Sex.female, "surname", "Wróbel Kowalska", "Müller"),
    ],
)
def test_the_reference_profile_drops_what_0_1_0_lacks(sex, role, kept, dropped):
    names = f"{kept} {dropped}".split()
    assert [name for name in names if is_covered(name, sex, role, "0.1.0")] == kept.split()


@given(
    st.text("abcćdeęghijklłnńoórsśtuvwyzé", min_size=2, max_size=9).map(str.title),
    st.sampled_from(Sex),
    st.sampled_from(["first", "diminutive", "surname"]),
    st.sampled_from(["polish", "english", "foreign"]),
)
def test_any_word_keeps_its_nominative_and_its_initial(name, sex, role, origin):
    forms = decline(name, sex, role, origin)
    assert forms[Case.nom] == name
    assert {form[0] for form in forms.values()} == {name[0]}


@needs_dictionary
@pytest.mark.parametrize("sex", Sex)
def test_first_names_are_covered_by_occurrence(data_folder, sex):
    counts = read_counts(data_folder / "pesel" / f"first_names_{sex}.csv", "first", sex)
    covered = sum(count for name, count in counts.items() if is_covered(name, sex, "first"))
    assert covered / sum(counts.values()) >= 0.99
