import html
import re
from urllib.parse import unquote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from flisak_anon import Mapping
from flisak_anon.documents import Settings, restore_bytes
from tests.documents.support import masked, shown

PERSON = "&lt;PERSON_1&gt;"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("<p>&copy; J&oacute;zef&nbsp;G&#xF3;recki&nbsp;!</p>", f"<p>&copy; {PERSON}&nbsp;!</p>"),
        ("<b>Jan</b> <i>Kowal</i><!-- -->ski.", f"<b>{PERSON}</b><i></i><!-- -->."),
        ("<b>Jan</b><b>Kowalski</b>", f"<b>{PERSON}</b><b></b>"),
        ("<P>Jan\r\n   Kowalski</P>\r\n", f"<P>{PERSON}</P>\r\n"),
        ("jan<span>&#64;</span>example.com", "&lt;EMAIL_1&gt;<span></span>"),
        ("<img alt='Jan Kowalski' width=10>", f'<img alt="{PERSON}" width="10">'),
        ("<a title=Jan Kowalski>Jan Kowalski</a>", f'<a title="&lt;PERSON_1&gt;">{PERSON}</a>'),
        ("<input name=nazwisko value=Mróz>", f'<input name="nazwisko" value="{PERSON}">'),
        ('<i data-phone="101234567">', '<i data-phone="&lt;PHONE_1&gt;">'),
        ('<a href="tel:101-234">', '<a href="tel:%3CPHONE_1%3E">'),
        (
            '<a href="MAILTO:a%40example.com?subject=Jan%20Kowalski">',
            '<a href="MAILTO:email_1@masked.invalid?subject=person_1">',
        ),
        ("<!-- pisał Jan Kowalski -->", f"<!-- pisał {PERSON} -->"),
        (
            "<!--[if mso]><o:Author>Jan Kowalski</o:Author><![endif]-->",
            f"<!--[if mso]><o:Author>{PERSON}</o:Author><![endif]-->",
        ),
        ("Od: <jan@example.com>", "Od: &lt;&lt;EMAIL_1&gt;&gt;"),
        ("Od: <Jan Kowalski>", f"Od: &lt;{PERSON}&gt;"),
        (
            "<table><tr><th>Nazwisko<th>Auto<tr><td> Mróz <td>Opel</table>",
            f"<table><tr><th>Nazwisko<th>Auto<tr><td> {PERSON} <td>Opel</table>",
        ),
        (
            "<tr><td>Imię:</td><td><b>Róża</b></td></tr>",
            f"<tr><td>Imię:</td><td><b>{PERSON}</b></td></tr>",
        ),
        (
            "<tr><th>Imię<td>Róża<tr><th>Auto<td>Opel",
            f"<tr><th>Imię<td>{PERSON}<tr><th>Auto<td>Opel",
        ),
        (
            "<tr><td>Auto<td>Imię<tr><td>Opel<td>Róża",
            f"<tr><td>Auto<td>Imię<tr><td>Opel<td>{PERSON}",
        ),
        ('<img src="data:image/png;base64,AAAA">', '<img src="data:,">'),
    ],
)
def test_what_is_written(source, expected):
    assert masked(source, "html") == expected


@pytest.mark.parametrize(
    "source",
    [
        "<title>Jan Kowalski</title>",
        '<meta name="author" content="Jan Kowalski">',
        "<textarea>Jan Kowalski</textarea>",
        "<template><p>Jan Kowalski</p></template>",
        '<script type="application/ld+json">{"familyName": "Kowalski"}</script>',
        r'<script>var who = "Jan \u004bowalski";</script>',
        "<script>var who = 'Jan Kowalski'",
        '<style>p::after { content: "Jan Kowalski" } /* Jan Kowalski */</style>',
        '<p style="background: url(https://x.pl/?u=kowalski@example.com)">',
        '<iframe srcdoc="&lt;p&gt;Jan Kowalski&lt;/p&gt;"></iframe>',
        '<a href="https://x.pl/?to=https%3A%2F%2Fy.pl%2F%3Fu%3Dkowalski%2540example.com">',
        '<a href="https://x.pl/in/jan-kowalski-17" id="jan_kowalski">Jan Kowalski</a>',
        '<img src="file:///C:/Users/JanKowalski/podpis.png">',
        '<a download="Jan_Kowalski.pdf">',
        "<![CDATA[Jan Kowalski]]>",
        "<![x Jan Kowalski]>",
        "<?php Jan Kowalski ?>",
        '</p title="Jan Kowalski">',
        "<!-- Jan Kowalski",
        '<a title="Jan Kowalski',
    ],
    ids=lambda source: source[:40],
)
def test_no_corner_keeps_a_name(source):
    output = masked(source, "html")
    assert "owalski" not in output.lower()
    assert re.search(r"<(PERSON|EMAIL)_1>", unquote(html.unescape(html.unescape(output))))


def test_an_absurd_character_reference_is_ordinary_text():
    reference = "&#" + "1" * 5000 + "; "
    assert masked(reference + "Jan Kowalski", "html") == reference + PERSON


def test_an_address_in_base64_in_a_link_is_hidden():
    output = masked('<a href="https://x.pl/u/amFuLmtvd2Fsc2tpQGV4YW1wbGUuY29t/1">', "html")
    assert output == '<a href="https://x.pl/u/%3CEMAIL_1%3E/1">'


def test_a_page_with_nothing_to_hide_is_unchanged():
    source = (
        '\ufeff<!DOCTYPE html PUBLIC "-//W3C//DTD XHTML 1.0//EN">\r\n<HTML><style>p { font-family: '
        "'Jan Kowalski'; margin: 601 234 567 }</style><td nowrap class=a>1 &lt 2 &<br/><o:p></o:p>"
        "<![if !supportLists]><a href='https://x.pl/oferta?a=1&b=2'>100%</a><![endif]><PERSON_7>"
    )
    assert masked(source, "html") == source


@given(
    st.lists(
        st.sampled_from([*"<>/!-=\"'&#;[]? \nab", "<p", "<!--", "-->", "<script>"]), max_size=12
    )
)
def test_broken_markup_hides_no_address(junk):
    assert "kowalski" not in masked("".join(junk) + " kowalski@example.com ", "html")


@given(
    st.lists(
        st.sampled_from(["", "", "<b>", "</span>", "<wbr>", "&shy;", "<!---->"]),
        min_size=13,
        max_size=13,
    )
)
def test_a_name_is_found_however_it_is_split(gaps):
    source = "".join(letter + gap for letter, gap in zip("Józef Górecki", gaps, strict=True))
    assert (
        shown(masked(f"<p>Pisze {source}.</p>", "html")).replace("\xad", "") == "Pisze <PERSON_1>."
    )


def test_restoring_escapes_what_it_puts_back():
    source, mapping = (
        '<a href="mailto:o\'k@example.com" title="Józef Górecki">Anna Nowak</a>',
        Mapping(),
    )
    output = masked(source.encode(), "html", mapping=mapping)
    restored = restore_bytes(output + b"<PERSON_1>", mapping, Settings(format="html")).content
    assert unquote(html.unescape(restored.decode())) == source + "Anna Nowak"


def test_chromium_shows_the_placeholders(chromium, tmp_path):
    page = masked(
        "<p>Pisze <b>Jan</b> Kowalski <jan@example.com>, tel.&nbsp;601 234 567</p>", "html"
    )
    probe = "<script>document.title = encodeURI(document.body.innerText)</script>"
    (tmp_path / "page.html").write_text(page + probe)
    title = re.search("<title>(.*)</title>", chromium(tmp_path / "page.html"))[1]
    assert unquote(title) == "Pisze <PERSON_1> <<EMAIL_1>>, tel.\xa0<PHONE_1>"
