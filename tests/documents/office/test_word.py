import io

import docx
import pytest

from tests.documents.office.packages import (
    PNG,
    XMLNS,
    assert_hidden,
    everything_in,
    found,
    mask,
    masked_and_restored,
    paragraph,
    run,
    saved,
    unzipped,
    word_file,
    word_text,
)
from tests.documents.support import PESEL

BODY = "word/document.xml"


def field(*instruction, result=""):
    def mark(kind):
        return f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>'

    pieces = "".join(run(piece, "instrText") for piece in instruction)
    return f"<w:p>{mark('begin')}{pieces}{mark('separate')}{run(result)}{mark('end')}</w:p>"


def table(*rows):
    cells = ("".join(f"<w:tc>{paragraph(text)}</w:tc>" for text in row) for row in rows)
    return f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>"


def test_a_name_across_runs_takes_the_formatting_of_its_first_run():
    document = docx.Document()
    line = document.add_paragraph("Pisze ")
    line.add_run("Jan Ko").bold = True
    line.add_run("walski, tel. 601 ")
    line.add_run("234 567. Koniec.").italic = True
    document.sections[0].header.paragraphs[0].text = "Anna Nowak"
    document.add_picture(io.BytesIO(PNG))

    masked, restored = masked_and_restored(saved(document))

    runs = docx.Document(io.BytesIO(masked)).paragraphs[0].runs
    assert [(one.text, one.bold, one.italic) for one in runs] == [
        ("Pisze ", None, None),
        ("<PERSON_1>", True, None),
        (", tel. <PHONE_1>", None, None),
        (". Koniec.", None, True),
    ]
    assert_hidden(masked, "Nowak")
    assert found(masked, BODY, "//*[local-name()='wsp']"), "the picture leaves a frame"
    back = docx.Document(io.BytesIO(restored))
    assert back.paragraphs[0].text == line.text
    assert back.sections[0].header.paragraphs[0].text == "Anna Nowak"


@pytest.mark.parametrize(
    ("kind", "root", "wrapper"),
    [
        ("header", "hdr", "{}"),
        ("footer", "ftr", "{}"),
        ("footnotes", "footnotes", "<w:footnote>{}</w:footnote>"),
        ("endnotes", "endnotes", "<w:endnote>{}</w:endnote>"),
        ("comments", "comments", "<w:comment>{}</w:comment>"),
        ("glossaryDocument", "glossaryDocument", "<w:docPartBody>{}</w:docPartBody>"),
    ],
)
def test_every_story_is_read(kind, root, wrapper):
    story = f"<w:{root} {XMLNS}>{wrapper.format(paragraph('Od: An', 'na Nowak'))}</w:{root}>"
    masked = mask(word_file("", [(kind, "item.xml")], {"item.xml": story})).content
    assert word_text(masked, "word/item.xml") == ["Od: <PERSON_1>"]


def test_a_picture_in_a_comment_leaves_no_frame_since_word_allows_no_shape_there():
    document = docx.Document()
    comment = document.add_comment(document.add_paragraph("Tekst").runs, "Uwaga")
    comment.add_paragraph().add_run().add_picture(io.BytesIO(PNG))
    assert not found(mask(saved(document)).content, "word/comments.xml", "//w:drawing")


def test_a_text_box_does_not_break_the_paragraph_around_it():
    box = f"<w:r><w:pict><v:shape><v:textbox><w:txbxContent>{paragraph('Anna Nowak')}"
    box += "</w:txbxContent></v:textbox></v:shape></w:pict></w:r>"
    masked = mask(word_file(f"<w:p>{run('Jan Kow')}{box}{run('alski')}</w:p>")).content
    assert sorted(word_text(masked)) == ["<PERSON_1>", "<PERSON_2>"]


def test_tracked_changes_are_read_as_the_text_is_and_as_it_was():
    change = 'w:id="1" w:author="Xqz Wvb"'
    body = f"<w:p>{run('tel. 601 234 ')}<w:del {change}>{run('567', 'delText')}</w:del>"
    body += f"<w:ins {change}>{run('999')}</w:ins>{run('.')}</w:p>"
    body += (
        f"<w:p><w:ins {change}><w:del {change}>{run('Anna Nowak', 'delText')}</w:del></w:ins></w:p>"
    )

    masked, restored = masked_and_restored(word_file(body))

    assert word_text(masked)[0] == "tel. <PHONE_1>."
    assert_hidden(masked, "567", "Nowak", "Xqz", "Wvb")
    assert set(found(restored, BODY, "//@w:author")) == {"Xqz Wvb"}


def test_a_stock_author_is_hidden_but_not_looked_for_in_the_text():
    text = "Program Microsoft Office, User Guide."
    body = f'<w:p><w:ins w:id="1" w:author="Microsoft Office User">{run(text)}</w:ins></w:p>'
    masked = mask(word_file(body)).content
    assert found(masked, BODY, "//@w:author") == ["<PERSON_1>"]
    assert word_text(masked) == [text]


def test_a_hyphen_that_does_not_break_is_part_of_a_number():
    hyphen = "<w:r><w:noBreakHyphen/></w:r>"
    body = f"<w:p>{run('tel. 601')}{hyphen}{run('234')}{hyphen}{run('567')}</w:p>"
    masked = mask(word_file(body)).content
    assert word_text(masked) == ["tel. <PHONE_1>"]
    assert not found(masked, BODY, "//w:noBreakHyphen")


def test_tables_have_labels_above_and_beside():
    body = table(["Nazwisko", "Pogoda"], ["Qwx", "Deszcz"]) + table(["Telefon:", "6012345"])
    assert word_text(mask(word_file(body)).content) == [
        *("Nazwisko", "Pogoda", "<PERSON_1>", "Deszcz"),
        *("Telefon:", "<PHONE_1>"),
    ]


@pytest.mark.parametrize(
    ("pieces", "expected"),
    [
        (
            [' HYPERLINK "mailto:jan.k', 'owalski@example.com" \\o "Pisze Anna Nowak" '],
            ' HYPERLINK "mailto:email_1@masked.invalid" \\o "Pisze <PERSON_1>" ',
        ),
        ([" XE Jan Kowalski \\b"], " XE <PERSON_1> \\b"),
        (
            [r' INCLUDETEXT "C:\\Users\\xqz\\umowa.docx" \* MERGEFORMAT'],
            r' INCLUDETEXT "C:\\Users\\[PERSON_1]\\umowa.docx" \* MERGEFORMAT',
        ),
        ([" PAGEREF _Toc601234567 \\h "], " PAGEREF _Toc601234567 \\h "),
    ],
)
def test_field_instructions_are_read_across_runs(pieces, expected):
    masked, restored = masked_and_restored(word_file(field(*pieces)))
    assert "".join(found(masked, BODY, "//w:instrText/text()")) == expected
    assert "".join(found(restored, BODY, "//w:instrText/text()")) == "".join(pieces)


def test_a_field_or_a_content_control_labels_its_value():
    control = '<w:p><w:sdt><w:sdtPr><w:alias w:val="Autor"/>{}</w:sdtPr>'
    control += "<w:sdtContent>{}</w:sdtContent></w:sdt></w:p>"
    body = field(" MERGEFIELD Nazwisko ", result="qwx") + field(" AUTHOR ", result="zvb")
    body += field(" MERGEFIELD Nazwisko ", result="«Nazwisko»")
    body += control.format("", run("hgf")) + control.format("<w:showingPlcHdr/>", run("Wpisz"))
    assert word_text(mask(word_file(body)).content) == [
        *("<PERSON_1>", "<PERSON_2>", "«Nazwisko»", "<PERSON_3>", "Wpisz")
    ]


def test_a_content_control_around_a_cell_labels_it():
    control = '<w:sdt><w:sdtPr><w:alias w:val="Author"/></w:sdtPr><w:sdtContent>'
    body = f"<w:tbl><w:tr>{control}<w:tc>{paragraph('qwx')}</w:tc></w:sdtContent></w:sdt>"
    assert word_text(mask(word_file(body + "</w:tr></w:tbl>")).content) == ["<PERSON_1>"]


def test_a_bookmark_and_all_that_points_to_it_get_one_legal_name():
    body = '<w:bookmarkStart w:id="0" w:name="Jan_Kowalski"/>' + field(" REF Jan_Kowalski \\h")
    body += '<w:p><w:hyperlink w:anchor="Jan_Kowalski"/></w:p>'
    masked, restored = masked_and_restored(word_file(body))
    places = "//@w:name | //w:instrText/text() | //@w:anchor"
    assert found(masked, BODY, places) == ["__PERSON_1__", " REF __PERSON_1__ \\h", "__PERSON_1__"]
    assert found(restored, BODY, places)[0] == "Jan_Kowalski"


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("mailto:jan@example.com", "mailto:email_1@masked.invalid"),
        ("https://example.com/in/jan-kowalski", "https://example.com/in/%3CPERSON_1%3E"),
        ("https://jan-kowalski.example.com/", "https://__PERSON_1__.example.com/"),
        ("file:///C:/Users/xqz/a.dotx", "file:///C:/Users/%3CPERSON_1%3E/a.dotx"),
        (
            "https://x.sharepoint.com/personal/xqz_example_com/a",
            "https://x.sharepoint.com/personal/%3CEMAIL_1%3E/a",
        ),
        ("https://example.com/home/about", "https://example.com/home/about"),
    ],
)
def test_a_link_stays_a_uri(target, expected):
    masked = mask(word_file('<w:p><w:hyperlink r:id="rId1"/></w:p>', [("hyperlink", target)]))
    assert found(masked.content, "word/_rels/document.xml.rels", "//@Target") == [expected]


def test_fonts_and_built_in_styles_are_not_people_but_a_style_named_after_one_is():
    styles = f"""<w:styles {XMLNS}>
        <w:style w:styleId="List"><w:name w:val="List"/>
            <w:rPr><w:rFonts w:ascii="Times New Roman"/></w:rPr></w:style>
        <w:style w:customStyle="1" w:styleId="PodpisKowalski"><w:name w:val="Podpis Kowalski"/>
            <w:basedOn w:val="List"/></w:style></w:styles>"""
    body = '<w:p><w:pPr><w:pStyle w:val="PodpisKowalski"/></w:pPr>'
    body += f'<w:ins w:author="Roman List">{run("Jan Kowalski")}</w:ins></w:p>'

    masked = mask(word_file(body, [("styles", "styles.xml")], {"styles.xml": styles})).content

    assert_hidden(masked, "Kowalski")
    assert found(masked, "word/styles.xml", "//w:style[1]//@*") == [
        "List",
        "List",
        "Times New Roman",
    ]
    assert found(masked, BODY, "//@w:val") == found(masked, "word/styles.xml", "//@w:styleId")[1:]


def test_variables_custom_xml_and_properties_are_read_under_their_names():
    office = "http://schemas.openxmlformats.org/officeDocument/2006/"
    parts = {
        "settings.xml": f'<w:settings {XMLNS}><w:docVars><w:docVar w:name="nazwisko" w:val="Qwx"/>'
        "</w:docVars></w:settings>",
        "item1.xml": "<klient><Nazwisko>Zvb</Nazwisko><Uwagi>bez uwag</Uwagi></klient>",
        "custom.xml": f'<Properties xmlns="{office}custom-properties" '
        f'xmlns:vt="{office}docPropsVTypes">'
        f'<property name="PESEL"><vt:r8>{PESEL}</vt:r8></property>'
        '<property name="Owner"><vt:lpwstr>hgf</vt:lpwstr></property></Properties>',
    }
    links = zip(["settings", "customXml", "custom-properties"], parts, strict=True)
    masked = mask(word_file("", links, parts)).content
    assert_hidden(masked, "Qwx", "Zvb", PESEL, "hgf", "vt:r8")
    assert "bez uwag" in everything_in(masked)


def test_a_document_with_nothing_to_hide_keeps_its_markup():
    body = table(["Towar", "Cena"], ["Stół", "1200"]) + paragraph("Zwykły ", "tekst & <znaki>.")
    original = word_file(body)
    result = mask(original)
    assert unzipped(result.content)[BODY].endswith(unzipped(original)[BODY])
    assert result.summary.details_removed == result.summary.attachments_removed == 0
