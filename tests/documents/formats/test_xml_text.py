import base64
from xml.etree import ElementTree

import pytest

from flisak_anon import Mapping
from flisak_anon.documents import Settings, limits, restore_bytes
from flisak_anon.errors import BadInputError
from tests.documents.support import masked
from tests.masking.known_names import knowing

PERSON = "&lt;PERSON_1&gt;"


@pytest.mark.parametrize(
    ("source", "secret", "written"),
    [
        ("<a><Nazwisko>\n  {}\n</Nazwisko><Auto>Opel</Auto></a>", "Mróz", PERSON),
        ('<t:a xmlns:t="urn:x"><t:NIP>{}</t:NIP></t:a>', "5260250995", "&lt;NIP_1&gt;"),
        ("<a lastName='{}' b=\"x > y\"/>", "Mróz", PERSON),
        ('<a><pole nazwa="nazwisko">{}</pole></a>', "Mróz", PERSON),
        ('<a><f name="nazwisko" value="{}"/></a>', "Mróz", PERSON),
        ("<a><Wartosc>{}</Wartosc><Nazwa>Nazwisko</Nazwa></a>", "Mróz", PERSON),
        ("<Telefony><Dom>{}</Dom></Telefony>", "101234567", "&lt;PHONE_1&gt;"),
        ("<a><LastName>{}</LastName></a>", "Street", PERSON),
        ("<a>Pisze {}</a>", "J&#243;zef G&#xF3;recki", PERSON),
        ("<a><![CDATA[1 < 2 & {}]]></a>", "Jan Kowalski", "<PERSON_1>"),
        ("<a>&lt;p&gt;{}&lt;/p&gt;</a>", "Jan Kowalski", "&amp;lt;PERSON_1&amp;gt;"),
        ("<a><!-- pisał {} --></a>", "Jan Kowalski", "[PERSON_1]"),
        ('<?autor x="{}"?><a/>', "Jan Kowalski", "[PERSON_1]"),
        ('<!DOCTYPE a [<!ATTLIST a b CDATA "{}"> <!-- ] -->]><a/>', "Jan Kowalski", "[PERSON_1]"),
        ("<a>Umowa z <Nazwisko>{}</Nazwisko> wygasa</a>", "Mróz", PERSON),
        ("<a><b>x</b><br>{}</br></a>", "Jan Kowalski", PERSON),
        ("<a><row><x>1</x><nazwisko>{}</nazwisko></row></a>", "Mróz", PERSON),
    ],
)
def test_where_data_hides_and_all_else_keeps_its_spelling(source, secret, written):
    output = masked(source.format(secret), "xml")
    assert output == source.format(written)
    ElementTree.fromstring(output)


def test_a_name_is_read_across_inline_elements():
    source = "<p><r><t>Jan Kowal</t></r><r><t>ski &amp; syn</t></r></p>"
    assert masked(source, "xml") == f"<p><r><t>{PERSON}</t></r><r><t> &amp; syn</t></r></p>"


def test_a_document_with_nothing_to_hide_is_unchanged():
    source = (
        '\ufeff<?xml version="1.0"?>\r\n<!DOCTYPE a SYSTEM "a.dtd">\r\n'
        "<a xmlns='http://crd.gov.pl/wzor/2023/06/29/12648/'><Link  b = 'c' /><title>1 &lt; 2"
        "</title><script><b>&#65;&nbsp;</b></script><Kwota>1200.50</Kwota><![CDATA[]]></a>\r\n"
    )
    assert masked(source, "xml") == source


def test_xml_in_json_and_base64_in_xml_are_read_as_what_they_are():
    assert masked('["<k><Nazwisko>Lis</Nazwisko></k>"]', "json") == (
        f'["<k><Nazwisko>{PERSON}</Nazwisko></k>"]'
    )
    spelt = base64.b64encode(b"Pisze Jan Kowalski").decode()
    output = ElementTree.fromstring(masked(f"<a>{spelt}</a>", "xml"))
    assert base64.b64decode(output.text) == b"Pisze <PERSON_1>"


def test_restored_values_stay_text():
    term = """x"'<&]]>--?>y"""
    mapping = Mapping()
    knowing(always_hide=[term]).mask(term, mapping=mapping)
    source = b"<a b='&lt;CUSTOM_1&gt;'><!-- [CUSTOM_1] --><![CDATA[<CUSTOM_1>]]></a>"
    content = restore_bytes(source, mapping, Settings(format="xml")).content
    assert b"CUSTOM" not in content
    restored = ElementTree.fromstring(content)
    assert (restored.get("b"), restored.text) == (term, term)


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (f'<!DOCTYPE a [<!ENTITY e0 "ha">{LAUGHS}]><a>&e12;</a>', "declares entities"),
        ('<!DOCTYPE a [<!ENTITY e SYSTEM "other.txt">]><a>&e;</a>', "declares entities"),
        ("\n<a>\n<Kowalski></a>", "Line 3, column 13 is not valid XML"),
        ("<a>" * 100_000, f"{limits.NESTING} levels"),
    ],
    ids=range(4),
)
def test_refusals_name_the_cause_and_not_the_text(source, message):
    with pytest.raises(BadInputError, match=message) as refusal:
        masked(source, "xml")
    assert "Kowalski" not in str(refusal.value)


def test_nesting_up_to_the_limit_passes_but_not_many_times_over():
    def nest(inside):
        return "<k>" * limits.NESTING + inside + "</k>" * limits.NESTING

    assert masked(nest("Jan Kowalski"), "xml") == nest(PERSON)
    source = "Jan Kowalski"
    for _ in range(limits.EMBEDDING):
        source = nest(source.replace("&", "&amp;").replace("<", "&lt;"))
    with pytest.raises(BadInputError, match="nested too deeply"):
        masked(source, "xml")
