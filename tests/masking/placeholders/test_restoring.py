import pytest
from hypothesis import given
from hypothesis import strategies as st

from flisak_anon import Mapping
from flisak_anon.errors import BadInputError
from flisak_anon.masking.placeholders import restoring
from flisak_anon.masking.placeholders.respelling import is_placeholder, kind_in
from tests.masking.placeholders.support import mask, plain

KNOWN = "⟦Anna Nowak⟧, ⟦Roman⟧, ⟦PHONE=601 234 567⟧, ⟦ID_CARD=ABA300000⟧, ⟦ISO_9001=C-17⟧"


def restore(reply, marked=KNOWN, *, inflect=False):
    stored = Mapping.from_json(mask(marked).mapping.to_json())
    return stored.restore(reply, inflect=inflect)


RESPELT = [
    *("[PERSON_1]", r"<PERSON\_1>", "&lt;PERSON_1&gt;", "PERSON_1", r"PERSON\_1", "Person_1"),
    *(r"\<PERSON\_1\>", r"\[PERSON\_1\]", "{PERSON_1}", "{{PERSON_1}}", "[[PERSON_1]]"),
    *("<person_1>", "< PERSON_1 >", "<PERSON 1>", "[Person-1]", "<PERSON1>", "⟨PERSON_1⟩"),
    *("&amp;lt;PERSON_1&amp;gt;", "&#60;PERSON_1&#62;", r"\u003cPERSON_1\u003e", "%3CPERSON_1%3E"),
    *("<PERSON_1:f:nom>", "[PERSON_1:nominative]", "<PERSON_1, nom>", "PERSON_1:nom"),
]


@pytest.mark.parametrize("written", RESPELT)
def test_a_respelt_placeholder_is_restored_or_if_unknown_listed(written):
    restored = restore(f"To {written}: **{written}**.")
    assert (restored, restored.unknown) == ("To Anna Nowak: **Anna Nowak**.", ())
    assert is_placeholder(written)
    assert kind_in(written) == "PERSON"
    unknown = written.replace("1", "7")
    restored = restore(f"To {unknown}.")
    assert (restored, restored.unknown) == (f"To {unknown}.", (unknown,))


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (r"ID\_CARD\_1, [ID CARD 1], [ISO_9001_1], ISO_9001_1", "ABA300000, ABA300000, C-17, C-17"),
        ("[PERSON_1, PERSON_2]", "[Anna Nowak, Roman]"),
        ("[PERSON_1](tel:PHONE_1)", "[Anna Nowak](tel:601 234 567)"),
        ("<<PHONE_1>> [<PERSON_2>] (PERSON_2)", "<601 234 567> [Roman] (Roman)"),
        ("CV_PERSON_1.pdf, _PERSON_2_, PERSON_2's", "CV_Anna Nowak.pdf, _Roman_, Roman's"),
    ],
)
def test_what_surrounds_a_placeholder_stays(reply, expected):
    assert restore(reply) == expected


@pytest.mark.parametrize(
    ("reply", "listed"),
    [
        ('{"phone_1": 1}', "phone_1"),
        ("PERSON 1", "PERSON 1"),
        ("PERSON_2owi", "PERSON_2"),
        ("</PERSON_1>", "PERSON_1"),
        ("<PERSON>", "<PERSON>"),
        ("[OSOBA_1]", "[OSOBA_1]"),
        (r"<FIRST\_NAME\_1>", r"<FIRST\_NAME\_1>"),
    ],
)
def test_a_doubtful_placeholder_is_listed(reply, listed):
    restored = restore(reply)
    assert (restored, restored.unknown) == (reply, (listed,))


def test_ordinary_text_is_neither_changed_nor_listed():
    reply = "<h1> [Tabela 1] MAX_SIZE_1 NIP 1234567890 iPhone 1 phone 1 email_9 ship_1 [1]"
    restored = restore(reply)
    assert (restored, restored.unknown) == (reply, ())


def test_a_look_alike_in_the_input_is_never_restored():
    header = mask("PHONE_1;phone_1")
    row = mask("⟦PHONE=601 234 567⟧", header.mapping)
    assert row.text == "<PHONE_1>"
    same, reply = row.mapping.restore(header.text), row.restore("PHONE_1 to <PHONE_1>")
    assert (same, same.unknown) == ("PHONE_1;phone_1", ())
    assert (reply, reply.unknown) == ("PHONE_1 to 601 234 567", ("PHONE_1",))


@pytest.mark.parametrize("gap", ["\n", "\r\n> > ", " "])
def test_a_wrapped_value_comes_back_once(gap):
    marked = "⟦Jan\n> Nowak⟧, ⟦PHONE=601\n234\n567⟧, ⟦Ewa⟧"
    reply = f"Od {gap.join(['<PERSON_1>'] * 2)}, {gap.join(['[PHONE_1]'] * 3)}."
    assert restore(reply, marked) == "Od Jan Nowak, 601 234 567."
    repeated = "<PERSON_2>\n<PERSON_2>, <PERSON_1>\n\n<PERSON_1>"
    assert restore(repeated, marked) == "Ewa\nEwa, Jan Nowak\n\nJan Nowak"


def test_a_reply_cannot_grow_without_bound(monkeypatch):
    monkeypatch.setattr(restoring, "MOST_RESTORED_CHARACTERS", 100)
    with pytest.raises(BadInputError, match="limit"):
        restore("<PERSON_1> " * 11)


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("Szanowny Panie <PERSON_2>, rozmawiałem z <PERSON_1>.",
         "Szanowny Panie Romanie, rozmawiałem z Anną Nowak."),
        ("<PERSON_1:gen>, [PERSON_2:dative], PERSON_2:m:inst", "Anny Nowak, Romanowi, Romanem"),
        ("Pani <PERSON_1:voc:first>, <PERSON_1:last>, <PERSON_2:last>", "Pani Anno, Nowak, Roman"),
        ("dla <PERSON_2:dat>", "dla Romanowi"),
        ("Dla **<PERSON_1>** od dr. inż. <PERSON_2>", "Dla **Anny Nowak** od dr. inż. Romana"),
        ("o panu <PERSON_2>, o panią <PERSON_1>", "o panu Romanie, o panią Annę Nowak"),
        ("Znam pana <PERSON_2> i Panią <PERSON_1>", "Znam pana Romana i Panią Anna Nowak"),
        ("w imieniu\n<PERSON_2>, z panią dyrektor <PERSON_1>",
         "w imieniu\nRomana, z panią dyrektor Anną Nowak"),
        ("dzięki <PERSON_2> mamy to. Dzięki <PERSON_2>!", "dzięki Romanowi mamy to. Dzięki Roman!"),
        ("z <PERSON_1>, <PERSON_2> i <PERSON_1>.", "z Anną Nowak, Romanem i Anną Nowak."),
        ("z <PERSON_1> i <PERSON_2> obiecał", "z Anną Nowak i Roman obiecał"),
        ("Do: <PERSON_2>; o <PERSON_2>; pani <PERSON_1>", "Do: Roman; o Roman; pani Anna Nowak"),
        ("Dziękuję panu. <PERSON_2>", "Dziękuję panu. Roman"),
        ("Odpowie Panu <PERSON_1>", "Odpowie Panu Anna Nowak"),
        ("What do <PERSON_2> and you think?", "What do Roman and you think?"),
        ("z <PHONE_1:gen>", "z 601 234 567"),
    ],
)  # fmt: skip
def test_inflect_follows_a_tag_a_preposition_or_a_title(reply, expected):
    assert restore(reply, inflect=True) == expected


def test_without_inflect_a_name_stays_in_its_base_form():
    assert restore("z <PERSON_1>, <PERSON_1:gen>") == "z Anna Nowak, Anna Nowak"


@pytest.mark.parametrize(
    ("marked", "tags", "expected"),
    [
        ("⟦Janem Kowalskim⟧", "dat", "Janowi Kowalskiemu"),
        ("⟦JAN KOWALSKI⟧", "gen", "JANA KOWALSKIEGO"),
        ("⟦Nowicka, Joanna⟧", "inst", "Joanną Nowicką"),
        ("⟦Kowalski Jan⟧", "gen", "Kowalskiego Jana"),
        ("⟦J. Kowalski⟧", "gen", "J. Kowalskiego"),
        ("⟦Aneta Turek-Zabłocka⟧", "loc", "Anecie Turek-Zabłockiej"),
        ("⟦Kasia⟧", "voc", "Kasiu"),
        ("⟦John Moore⟧", "gen", "Johna Moore'a"),
        ("⟦Oleksandr Melnyk⟧", "inst", "Oleksandrem Melnykiem"),
        ("⟦Piotr Xyzak⟧", "dat:last", "Xyzakowi"),
        ("⟦Nowak⟧", "m:gen", "Nowaka"),
        ("⟦Анна Иванова⟧, ⟦Анну Иванову⟧", "acc", "Анну Иванову"),
        # The forms below are not known: for want of the sex, of a rule, or of a dictionary.
        ("⟦Nowak⟧", "gen", "Nowak"),
        ("⟦John Xyshaw⟧", "gen", "John Xyshaw"),
        ("⟦Piotr Brzuzień⟧", "gen", "Piotr Brzuzień"),
        ("⟦Анна Иванова⟧", "dat", "Анна Иванова"),
    ],
)
@pytest.mark.parametrize("has_dictionary", [True, False])
def test_a_form_is_given_only_where_it_is_known(marked, tags, expected, has_dictionary, request):
    if not has_dictionary:
        request.getfixturevalue("without_dictionary")
    assert restore(f"<PERSON_1:{tags}>", marked, inflect=True) == expected


def test_a_reference_mapping_inflects_but_writes_no_tags():
    result = mask("⟦Jana Kowalskiego⟧", reference=True)
    assert result.restore("z <PERSON_1>", inflect=True) == "z Janem Kowalskim"
    with pytest.raises(BadInputError, match="Reference mode"):
        mask("⟦Jan⟧", reference=True, grammar=True)


def test_grammar_writes_sex_case_and_part_into_the_placeholders():
    marked = "Pani ⟦Anno⟧, ⟦Jan Lis⟧ pyta o ⟦Annę Nowak⟧ i ⟦Xyz⟧. ⟦PHONE=601234567⟧ od ⟦Lisa⟧"
    result = mask(marked, grammar=True)
    assert result.text == (
        "Pani <PERSON_1:f:voc:first>, <PERSON_2:m:nom> pyta o <PERSON_1:f:acc> i <PERSON_3:nom>. "
        "<PHONE_1> od <PERSON_2:m:gen:last>"
    )
    assert result.mapping.restore(result.text) == plain(marked)
    assert result.mapping.restore_reply(result.text, inflect=True) == plain(marked)


PIECES = [
    *("⟦Jan Kowalski⟧", "⟦Jana Kowalskiego⟧", "⟦Kowalskiemu⟧", "⟦Janem⟧", "⟦Anną Xyzę⟧", "⟦Ola⟧"),
    *("⟦Nowak⟧", "⟦Nowakowi⟧", "⟦Mike'a O'Dowda⟧", "⟦Иванову⟧", "⟦EMAIL=a@example.com⟧"),
    *("z", "dla", "pana", "pani", "<PERSON_9>", "[EMAIL_7]", "<", "_2>", "\n", "\udc80"),
]


@given(pieces=st.lists(st.sampled_from(PIECES), max_size=12))
def test_tags_alone_bring_back_every_name_as_it_was_written(pieces):
    """No text is remembered here, so each form has to come from its tag."""
    marked = " ".join(pieces)
    result = mask(marked, Mapping(exact=False), grammar=True)
    stored = result.mapping.to_dict()
    assert stored["texts"] == {}
    restored = Mapping.from_dict(stored).restore(result.text, inflect=True)
    assert (restored, restored.unknown) == (plain(marked), ())


@given(name=st.text(min_size=1), reply=st.text(), tag=st.sampled_from(["", ":gen", ":voc:first"]))
def test_any_name_and_any_reply_restore_without_an_error(name, reply, tag):
    name = name.replace("⟦", "").replace("⟧", "")
    result = mask(f"⟦a{name}⟧", grammar=True)
    restored = result.restore(f"{reply} z <PERSON_1{tag}>", inflect=True)
    assert not restored.endswith(f"<PERSON_1{tag}>")
