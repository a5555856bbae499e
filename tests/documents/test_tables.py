"""Each table is tried in every format that can hold one. The model knows none of its names."""

import csv
import io
import json
import re

import pytest

from flisak_anon.documents import limits
from flisak_anon.documents.tables import Cell, label_cells
from flisak_anon.errors import BadInputError
from tests.documents.support import masked

# A star marks each cell that must be hidden. All others must stay.
TABLES = {
    "a data row of words like labels": (
        "imię;nazwisko;klient;kontakt\n*Róża;*Lis;firma;telefon\n*Ewa;*Mróz;osoba;list"
    ),
    "the same among empty rows": "imię;nazwisko;a;b\n\n*Róża;*Lis;firma;telefon\n\n*Ewa;*Mróz;c;d",
    "a value like a label": "first name;last name;x\n*Picabo;*Street;12\n*Ann;*Town;3",
    "a long preamble": "#pole;opis\n" * 150 + "\nData;Telefon;Kwota\n2025-03-04;*101234567;77",
    "a preamble as wide as the table": "pole;opis\n" * 30 + "kwota;nazwisko\n12;*Mróz",
    "a preamble with a person": "Nazwisko:;*Lis\nOkres:;maj\n\nData;Telefon;x\nmaj;*101234567;7",
    "a title that is a label": "Nazwisko\nLp;Nazwisko;Auto\n1;*Mróz;Opel",
    "a header one cell short": "nazwisko;telefon\n1;*Wilk;*101234567\n2;*Kot;*101234568",
    "a last column with no header": "nazwisko;telefon\n*Wilk;*101234567;pilne",
    "an index with no header": ";nazwisko\n0;*Wilk\n1;*Kot",
    "one column with row names": "nazwisko\n1;*Wilk\n2;*Kot",
    "years in the header": "Raport\nnazwisko;2023;2024\n*Wilk;1;2",
    "the header on every page": "nazwisko;auto\n*Wilk;Opel\nnazwisko;auto\n*Kot;Fiat",
    "a second table": "towar;cena\nKawa;4\n\nauto;nazwisko\nOpel;*Mróz",
    "a second table with no gap": "id;nazwisko\n1;*Lis\nimię;telefon\n*Róża;*101234567",
    "a form": "Auto;Opel\nNazwisko;*Mróz\nKolor;Zielony",
    "a form with a value like a label": "First name;*Picabo\nLast name;*Street\nCar;Opel",
    "a table on its side": "nazwisko;*Kot;*Wilk\ntelefon;*101234567;*101234568\nauto;Opel;Fiat",
    "a label in the column before": "id;kanał;wartość\n1;telefon;*101234567\n2;list;polecony",
    "a row of totals": "nazwisko;kwota\n*Wilk;12\nRazem;12",
    "a header alone": "nazwisko;kwota",
}


def as_csv(rows):
    output = masked("".join(";".join(row) + "\n" for row in rows), "csv")
    return [cell for row in csv.reader(io.StringIO(output), delimiter=";") for cell in row or [""]]


def as_json(rows):
    return [
        cell for row in json.loads(masked(json.dumps({"v": rows}), "json"))["v"] for cell in row
    ]


def as_markup(format_, row_tag, opening, closing):
    def cells(rows):
        lines = ("".join(opening + cell + closing for cell in row) for row in rows)
        table = "".join(f"<{row_tag}>{line}</{row_tag}>" for line in lines)
        return re.findall(f"{opening}(.*?){closing}", masked(f"<table>{table}</table>", format_))

    return cells


FORMATS = {
    "csv": as_csv,
    "json": as_json,
    "html": as_markup("html", "tr", "<td>", "</td>"),
    "xml": as_markup("xml", "Row", "<Cell><Data>", "</Data></Cell>"),
}


@pytest.mark.parametrize("format_", FORMATS)
@pytest.mark.parametrize("name", TABLES)
def test_exactly_the_labelled_values_are_hidden(name, format_):
    marked = [line.split(";") for line in TABLES[name].split("\n")]
    output = FORMATS[format_]([[cell.lstrip("*") for cell in row] for row in marked])
    expected = ["*" if cell.startswith("*") else cell for row in marked for cell in row]
    assert [re.sub(r"^(<|&lt;)[A-Z]+_\d+(>|&gt;)$", "*", cell) for cell in output] == expected


def test_a_preamble_with_another_separator_does_not_decide():
    source = "#pole;opis\n" * 30 + "Data,Telefon\nmaj,101234567\n"
    assert masked(source, "csv").endswith("maj,<PHONE_1>\n")


@pytest.mark.parametrize("row", ["{};{}", "{},{}", '"{}"\t"{}"'])
def test_a_table_that_is_saved_as_text_is_read_as_a_table(row):
    def table(*person):
        return f"{row.format('Imię', 'Nazwisko')}\r\n{row.format(*person)}\r\n"

    assert masked(table("Róża", "Mróz"), "text") == table("<PERSON_1>", "<PERSON_2>")
    letter = "Imię, nazwisko\nto za mało, by kogoś znaleźć\nw tym rejestrze.\n"
    assert masked(letter, "text") == letter


def test_a_merged_cell_does_not_move_the_columns():
    page = '<table><tr><th colspan="2">Auto<th>Nazwisko<tr><td>Opel<td>Astra<td>Mróz</table>'
    assert masked(page, "html") == page.replace("Mróz", "&lt;PERSON_1&gt;")


def test_sparse_rows_get_one_answer_each_however_long_the_gap():
    rows = [{0: "auto", 16_383: "nazwisko"}, *[{}] * 50, {16_383: "Mróz", 7: " "}, {}]
    cells = list(label_cells(rows))
    assert len(cells) == len(rows)
    assert cells[-2] == {16_383: Cell("nazwisko"), 7: Cell()}


def test_a_chosen_column_is_found_below_a_preamble_and_beside_row_names():
    source = "#a;b\n" * 150 + "nazwisko;telefon\n1;Wilk;101234567\n"
    assert masked(source, "csv", columns=("nazwisko",)).endswith("1;<PERSON_1>;101234567\n")


def test_thousands_of_columns_pass_and_too_many_are_refused():
    source = ";".join(["a"] * 8_000 + ["nazwisko"]) + "\n" + "1;" * 8_000 + "Mróz\n"
    assert masked(source, "csv").endswith("1;<PERSON_1>\n")
    with pytest.raises(BadInputError, match="100,000 columns"):
        masked(";" * limits.COLUMNS + source, "csv")
