import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from flisak_anon import Mapping
from flisak_anon.documents import Settings, restore_bytes
from flisak_anon.errors import BadInputError
from tests.documents.support import masked
from tests.masking.known_names import knowing

CLEAN = "Nazwisko;Nr telefonu;kwota\nMróz;101234567;1 250,00\nWilk;101234568;980,50\n"
MASKED = "Nazwisko;Nr telefonu;kwota\n<PERSON_1>;<PHONE_1>;1 250,00\n<PERSON_2>;<PHONE_2>;980,50\n"
WAYS_OF_SAVING = {
    "clean": str,
    "BOM": "\ufeff{}".format,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "no last line end": str.rstrip,
    "tabs": lambda text: text.replace(";", "\t"),
    "bars": lambda text: text.replace(";", "|"),
    "commas": lambda text: text.replace(",", ".").replace(";", ","),
    "padded": lambda text: text.replace(";", " ; "),
    "quoted": lambda text: '"' + text.replace(";", '";"').replace("\n", '"\n"')[:-1],
    "title": "Klienci, stan na maj, część 1\n\n{}".format,
    "padded title": "Telefony klientów;;\n;;\n{}".format,
    "Excel's hint": "sep=;\n{}".format,
    "empty rows": lambda text: "\n" + text.replace("\n", "\n\n;;\n"),
    "empty first column": lambda text: ";" + text.replace("\n", "\n;"),
    "upper case": lambda text: text.replace("Nazwisko;Nr telefonu", "NAZWISKO;NR_TELEFONU"),
    "total": "{}Razem 2 230,50;;\n".format,
}


@pytest.mark.parametrize("way", WAYS_OF_SAVING)
def test_ways_of_saving_give_the_clean_result(way):
    saved = WAYS_OF_SAVING[way]
    assert masked(saved(CLEAN), "csv") == saved(MASKED)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (
            'a,b\n1,"Pisze ""Jan Kowalski"",\r\nnie ja"\n',
            'a,b\n1,"Pisze ""<PERSON_1>"",\r\nnie ja"\n',
        ),
        ("Jan Kowalski,jan@example.com\n", "<PERSON_1>,<EMAIL_1>\n"),
        ("Raport: Anna Nowak\nimię;x\nMróz;1\n", "Raport: <PERSON_1>\nimię;x\n<PERSON_2>;1\n"),
        ("nazwisko\nMróz, Ewa\nWilk, Adam\n", "nazwisko\n<PERSON_1>\n<PERSON_2>\n"),
        (
            "Imię;Róża\nNazwisko;Mróz\nAuto;Opel\n",
            "Imię;<PERSON_1>\nNazwisko;<PERSON_2>\nAuto;Opel\n",
        ),
        ("PESEL;x\n4,40514E+10;1\n'02270803628;2\n", "PESEL;x\n<PESEL_1>;1\n'<PESEL_2>;2\n"),
        (
            "a;b\n1;2\n\nimię;nazwisko\nRóża;Mróz\n",
            "a;b\n1;2\n\nimię;nazwisko\n<PERSON_1>;<PERSON_2>\n",
        ),
        ("nazwisko;uwagi\nGrzmot;to Grzmot\n", "nazwisko;uwagi\n<PERSON_1>;to <PERSON_1>\n"),
        ("a;b\n1;2;Jan Kowalski\n", "a;b\n1;2;<PERSON_1>\n"),
        ('a;b\nrura 5";Jan Kowalski\n', 'a;b\nrura 5";<PERSON_1>\n'),
        ("kanał;nazwisko\nemail;Mróz\n", "kanał;nazwisko\nemail;<PERSON_1>\n"),
        ("nazwisko;x\nKomorkowski;1\n", "nazwisko;x\n<PERSON_1>;1\n"),
        ("login;plik\njan.kowalski;a_1.pdf\n", "login;plik\n<LOGIN_1>;a_1.pdf\n"),
        (
            "imię;x\n**Róża**;1\n<b>Ewa</b>;2\n",
            'imię;x\n**<PERSON_1>**;1\n"<b>&lt;PERSON_2&gt;</b>";2\n',
        ),
        ("", ""),
    ],
)
def test_tables_as_people_make_them(source, expected):
    assert masked(source, "csv") == expected


@pytest.mark.parametrize("column", ["nr TELEFONU", "2"])
def test_only_the_chosen_columns_are_masked(column):
    output = masked("Anna Nowak\n" + CLEAN, "csv", columns=(column,))
    assert output == "<PERSON_1>\n" + MASKED.replace("<PERSON_1>", "Mróz").replace(
        "<PERSON_2>", "Wilk"
    )


def test_refusals():
    with pytest.raises(BadInputError, match="no column 'imię'"):
        masked(CLEAN, "csv", columns=("imię",))
    with pytest.raises(BadInputError, match="line 4 is never closed"):
        masked(CLEAN + 'Lis;"1\n2\n', "csv")


def test_no_cell_becomes_a_formula():
    mapping = Mapping()
    anonymiser = knowing(always_hide=["=SUM(A1)"])
    source = "a;b\nx =SUM(A1);+48 601 234 567\n"
    assert masked(source, "csv", anonymiser, mapping) == "a;b\nx <CUSTOM_1>;<PHONE_1>\n"
    restored = restore_bytes(b"<CUSTOM_1>;<PHONE_1>\n", mapping, Settings(format="csv"))
    assert restored.content == b"'=SUM(A1);+48 601 234 567\n"


def test_one_numbering_runs_through_a_long_table():
    rows = masked("nazwisko;n\nMróz;1\n" + "Wilk;2\n" * 1100 + "Mróz;3\n", "csv").splitlines()
    assert (rows[1], rows[-2], rows[-1]) == ("<PERSON_1>;1", "<PERSON_2>;2", "<PERSON_1>;3")


@given(
    st.lists(st.tuples(*[st.text('a1 ,;\t"\n', max_size=6)] * 2), min_size=1, max_size=4),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_the_table_keeps_its_shape_and_restores_exactly(others, separator, quoting):
    def table(name):
        return [["opis", "nazwisko", "uwagi"], *([first, name, last] for first, last in others)]

    source, mapping = io.StringIO(), Mapping()
    csv.writer(source, delimiter=separator, quoting=quoting).writerows(table("Mróz"))
    output = masked(source.getvalue(), "csv", mapping=mapping)
    rows = csv.reader(io.StringIO(output, newline=""), delimiter=separator)
    assert list(rows) == table("<PERSON_1>")
    restored = restore_bytes(output.encode(), mapping, Settings(format="csv"))
    assert restored.content.decode() == source.getvalue()
