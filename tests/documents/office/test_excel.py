import io
from datetime import datetime

import openpyxl
import pytest
import xlsxwriter

from flisak_anon.errors import BadInputError
from tests.documents.office.packages import (
    NAMESPACES,
    RELATIONSHIP,
    assert_hidden,
    found,
    mask,
    masked_and_restored,
    relationships,
    unzipped,
    zipped,
)
from tests.documents.support import NAMES, PESEL
from tests.masking.known_names import knowing

WITH_DATES = knowing(*NAMES, entities={"wczoraj": "DATE_TIME"}, kinds=["PERSON", "DATE_TIME"])


def workbook(rows=(), more=None, name="Dane", **options):
    """Return a workbook with these rows. `more` takes the book and its sheet, and adds to them."""
    target = io.BytesIO()
    with xlsxwriter.Workbook(target, {"default_date_format": "dd.mm.yyyy", **options}) as book:
        sheet = book.add_worksheet(name)
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
        if more:
            more(book, sheet)
    return target.getvalue()


def opened(content, **options):
    return openpyxl.load_workbook(io.BytesIO(content), **options)


def values(content, **options):
    return [list(row) for row in opened(content, **options).worksheets[0].values]


@pytest.mark.parametrize("inline_strings", [False, True])
def test_cells_are_read_under_their_headers_and_restore_with_their_types(inline_strings):
    rows = [
        ["Lista płac", None, None, None],
        ["Nazwisko", "PESEL", "Telefon", "Kwota"],
        ["Qwx", int(PESEL), 601234567, 12500],
        ["Zvb", 2070803628, "22 123 45 67", 0.25],
    ]
    masked, restored = masked_and_restored(workbook(rows, constant_memory=inline_strings))
    assert values(masked) == [
        *rows[:2],
        ["<PERSON_1>", "<PESEL_1>", "<PHONE_1>", 12500],
        ["<PERSON_2>", "<PESEL_2>", "<PHONE_2>", 0.25],
    ]
    assert values(restored) == rows


def test_a_pesel_is_found_with_the_leading_zero_that_its_format_adds():
    def more(book, sheet):
        sheet.write(0, 0, 2070803628, book.add_format({"num_format": "00000000000"}))

    masked, restored = masked_and_restored(workbook(more=more))
    assert (values(masked), values(restored)) == ([["<PESEL_1>"]], [[2070803628]])


@pytest.mark.parametrize("date_1904", [False, True])
def test_a_birth_date_is_hidden_when_dates_are_chosen(date_1904):
    rows = [["Nazwisko", "Data urodzenia"], ["Qwx", datetime(1980, 5, 14)]]
    original = workbook(rows, date_1904=date_1904)
    masked, restored = masked_and_restored(original, WITH_DATES)
    assert values(masked)[1] == ["<PERSON_1>", "<DATE_TIME_1>"]
    assert values(restored) == rows
    assert values(mask(original).content)[1][1] == rows[1][1]


def test_one_shared_string_is_read_under_each_of_its_labels():
    rows = [["Telefon", "Numer zamówienia"], ["6012345", "6012345x"], ["123-45-67", "123-45-67"]]
    masked, restored = masked_and_restored(workbook(rows))
    assert values(masked)[2] == ["<PHONE_2>", "123-45-67"]
    assert values(restored) == rows


def test_a_shared_string_that_no_cell_uses_is_emptied():
    parts = unzipped(workbook([["Towar"]]))
    strings = "xl/sharedStrings.xml"
    parts[strings] = parts[strings].replace(b"</sst>", b"<si><t>Qwx</t></si></sst>")
    result = mask(zipped(parts))
    assert_hidden(result.content, "Qwx")
    assert values(result.content) == [["Towar"]]


def test_no_cell_becomes_a_formula_even_on_restoring():
    def more(_, sheet):
        sheet.write_string(1, 0, "+48 601 234 567")
        sheet.write_string(2, 0, "=Jan Kowalski")

    for content in masked_and_restored(workbook([["Telefon"]], more)):
        assert not found(content, "xl/worksheets/sheet1.xml", "//x:f")
    assert values(content)[1:] == [["+48 601 234 567"], ["=Jan Kowalski"]]


def test_formulas_and_their_cached_values_are_read():
    def more(_, sheet):
        sheet.write_formula("A1", '=IF(B1="Jan Kowalski","tak ""x""",SUM(C:C))', value="Anna Nowak")
        sheet.write_formula("A2", f"=VLOOKUP({PESEL},C1:D9,2,FALSE)*1000000", value=int(PESEL))

    original = workbook(more=more)
    masked, restored = masked_and_restored(original)
    assert values(masked) == [
        ['=IF(B1="<PERSON_1>","tak ""x""",SUM(C:C))'],
        ['=VLOOKUP("<PESEL_1>"&"",C1:D9,2,FALSE)*1000000'],
    ]
    assert values(masked, data_only=True) == [["<PERSON_2>"], ["<PESEL_1>"]]
    assert values(restored) == values(original)
    assert values(restored, data_only=True) == values(original, data_only=True)


def test_sheets_and_names_stay_distinct_and_formulas_follow_them():
    def more(book, sheet):
        book.add_worksheet("Kowalski").hide()
        book.define_name("Premia_Anna_Nowak", "='Jan Kowalski'!$B$1")
        sheet.write("A1", "=Kowalski!A1+'Jan Kowalski'!B1+Premia_Anna_Nowak")
        sheet.write_url("A2", "internal:Kowalski!A1", string="dalej")

    original = workbook(more=more, name="Jan Kowalski")
    masked, restored = masked_and_restored(original)
    book = opened(masked)
    assert book.sheetnames == ["<PERSON_1>", "<PERSON_1> (2)"]
    assert book.defined_names["Premia___PERSON_2__"].value == "'<PERSON_1>'!$B$1"
    assert values(masked)[0] == ["='<PERSON_1> (2)'!A1+'<PERSON_1>'!B1+Premia___PERSON_2__"]
    assert_hidden(masked, "Kowalski", "Nowak")
    assert opened(restored).sheetnames == ["Jan Kowalski", "Kowalski"]
    assert values(restored)[0] == ["='Kowalski'!A1+'Jan Kowalski'!B1+Premia_Anna_Nowak"]


def test_a_sheet_name_that_grows_is_cut_to_what_excel_allows():
    anonymiser = knowing("Jan", "Ola", "Ala")
    name = opened(mask(workbook(name="Jan, Ola, Ala"), anonymiser).content).sheetnames[0]
    assert name == "<PERSON_1>, <PERSON_2>, "


def test_the_columns_of_a_table_stay_distinct_and_equal_to_their_header_cells():
    def more(_, sheet):
        columns = [{"header": name} for name in ("Dzień", "Jan Kowalski", "Kowalski")]
        sheet.add_table("A1:C2", {"name": "Grafik", "columns": columns, "data": [["pn", 1, 2]]})
        sheet.write("A4", "=SUM(Grafik[Kowalski],Grafik[[#Totals],[Jan Kowalski]])")

    masked, restored = masked_and_restored(workbook(more=more))
    names = "//x:tableColumn/@name"
    assert found(masked, "xl/tables/table1.xml", names) == values(masked)[0]
    assert values(masked)[0] == ["Dzień", "<PERSON_1>", "<PERSON_1> (2)"]
    assert values(masked)[3][0] == "=SUM(Grafik[<PERSON_1> (2)],Grafik[[#Totals],[<PERSON_1>]])"
    assert found(restored, "xl/tables/table1.xml", names) == ["Dzień", "Jan Kowalski", "Kowalski"]


def test_all_that_surrounds_the_cells_is_read():
    def more(book, sheet):
        bold = book.add_format({"bold": True})
        sheet.write_rich_string("D1", "Pisze Jan Ko", bold, "walski")
        sheet.write_comment("A1", "hgf01: Pyta Anna Nowak", {"author": "hgf01"})
        sheet.set_header('&L&"Arial,Bold"&12Józef Górecki&RStrona &P')
        sheet.insert_textbox("E5", "Grażyna Kołodziejska")
        sheet.data_validation("F1", {"validate": "list", "source": ["Anna Nowak", "nikt"]})
        sheet.autofilter("A1:B2")
        sheet.filter_column_list("B", [6012345])
        sheet.write("G1", 5, book.add_format({"num_format": '0 "dla Anna Nowak"'}))
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"categories": "=Dane!$A$2:$A$2", "values": "=Dane!$B$2:$B$2"})
        sheet.insert_chart("H1", chart)
        book.set_properties({"author": "xqz", "manager": "wvb", "title": "Dla Anna Nowak"})

    masked = mask(workbook([["Nazwisko", "Telefon"], ["qwx", 6012345]], more)).content
    assert_hidden(
        masked, "walski", "Nowak", "hgf", "Górecki", "Grażyna", "qwx", "6012345", "xqz", "wvb"
    )
    (header,) = found(masked, "xl/worksheets/sheet1.xml", "//x:oddHeader/text()")
    assert header.startswith('&L&"Arial,Bold"&12<PERSON_')
    assert header.endswith(">&RStrona &P")


def test_a_login_that_heads_a_comment_is_hidden_even_if_it_is_not_the_author():
    def more(_, sheet):
        sheet.write_comment("A1", "xqwx:\nsprawdzić")
        sheet.write_comment("A2", "Uwaga:\nsprawdzić")

    masked, restored = masked_and_restored(workbook(more=more))
    texts = "xl/comments1.xml", "//x:t/text()"
    assert found(masked, *texts) == ["<PERSON_1>:\nsprawdzić", "Uwaga:\nsprawdzić"]
    assert found(restored, *texts)[0] == "xqwx:\nsprawdzić"


def with_pivot_cache(fields, records):
    parts = unzipped(workbook())
    link = (
        f'<Relationship Id="rId99" Type="{RELATIONSHIP}/pivotCacheDefinition" Target="pivot.xml"/>'
    )
    links, space = "xl/_rels/workbook.xml.rels", f'xmlns="{NAMESPACES["x"]}"'
    parts[links] = parts[links].replace(b"</Rel", link.encode() + b"</Rel")
    parts["xl/pivot.xml"] = (
        f"<pivotCacheDefinition {space}><cacheFields>{fields}</cacheFields></pivotCacheDefinition>"
    )
    parts["xl/_rels/pivot.xml.rels"] = relationships(("pivotCacheRecords", "records.xml"))
    parts["xl/records.xml"] = f"<pivotCacheRecords {space}>{records}</pivotCacheRecords>"
    return zipped(parts)


def test_a_pivot_cache_keeps_its_items_distinct_and_loses_its_least_and_greatest():
    original = with_pivot_cache(
        '<cacheField name="Kto"><sharedItems><s v="Jan Kowalski"/><s v="Kowalski"/></sharedItems>'
        '</cacheField><cacheField name="Telefon"><sharedItems containsString="0" '
        'containsNumber="1" minValue="6012345" maxValue="6012345"/></cacheField>'
        '<cacheField name="Kwota"><sharedItems containsNumber="1" minValue="1200"/></cacheField>',
        '<r><x v="0"/><n v="6012345"/><n v="1200"/></r>',
    )
    masked, restored = masked_and_restored(original)
    assert found(masked, "xl/pivot.xml", "//x:s/@v") == ["<PERSON_1>", "<PERSON_1> (2)"]
    assert found(masked, "xl/pivot.xml", "//x:sharedItems/@*") == ["1", "1200"]
    assert found(masked, "xl/records.xml", "//x:s/@v | //x:n/@v") == ["<PHONE_1>", "1200"]
    assert found(restored, "xl/pivot.xml", "//x:s/@v") == ["Jan Kowalski", "Kowalski"]


def test_a_pivot_table_that_groups_hidden_numbers_is_refused():
    original = with_pivot_cache(
        f'<cacheField name="PESEL"><sharedItems><n v="{PESEL}"/></sharedItems>'
        f'<fieldGroup><rangePr startNum="{PESEL}"/></fieldGroup></cacheField>',
        "",
    )
    with pytest.raises(BadInputError, match="Ungroup"):
        mask(original)
