import base64
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from flisak_anon import Mapping
from flisak_anon.documents import Settings, limits, restore_bytes
from flisak_anon.errors import BadInputError
from tests.documents.support import PESEL, SECRETS, TRACES, json_texts, masked
from tests.masking.known_names import knowing


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (r'"J\u00f3zef G\u00f3recki \u017c"', r'"<PERSON_1> \u017c"'),
        ('{"a": [[{"b": "Jan Kowalski"}]]}', '{"a": [[{"b": "<PERSON_1>"}]]}'),
        ('{"jan@example.com": 1}', '{"<EMAIL_1>": 1}'),
        ('{"Anna Nowak": 1, "anna_nowak": 2}', '{"<PERSON_1>": 1, "<PERSON_1> (2)": 2}'),
        ('{"x": 44051401359}', '{"x": "<PESEL_1>"}'),
        ('{"pesel": 2270803628}', '{"pesel": "<PESEL_1>"}'),
        ('{"phoneNumber": 601234567.0}', '{"phoneNumber": "<PHONE_1>"}'),
        ('{"telefony": {"dom": 101234567}}', '{"telefony": {"dom": "<PHONE_1>"}}'),
        ('{"telefony": [101234567]}', '{"telefony": ["<PHONE_1>"]}'),
        ('{"name": "Nazwisko", "value": "Mróz"}', '{"name": "Nazwisko", "value": "<PERSON_1>"}'),
        ('{"value": "Mróz", "name": "Nazwisko"}', '{"value": "<PERSON_1>", "name": "Nazwisko"}'),
        ('{"nazwisko": {"2024-05-01": "Lis"}}', '{"nazwisko": {"2024-05-01": "<PERSON_1>"}}'),
        (
            '{"data": [[null, "Lis"]], "columns": [{"name": "x"}, {"name": "nazwisko"}]}',
            '{"data": [[null, "<PERSON_1>"]], "columns": [{"name": "x"}, {"name": "nazwisko"}]}',
        ),
        (
            '{"fields": ["auto", "imię"], "values": ["Opel", "Róża"]}',
            '{"fields": ["auto", "imię"], "values": ["Opel", "<PERSON_1>"]}',
        ),
        ('{"from": {"name": "Mróz"}}', '{"from": {"name": "<PERSON_1>"}}'),
        ('{"last_name": "mróz", "imie": "brak"}', '{"last_name": "<PERSON_1>", "imie": "brak"}'),
        (r'["{\"nazwisko\": \"Mr\\u00f3z\"}"]', r'["{\"nazwisko\": \"<PERSON_1>\"}"]'),
        ('["<p>J&oacute;zef <b>Górecki</b></p>"]', '["<p>&lt;PERSON_1&gt;<b></b></p>"]'),
        ('["https://x.pl/?u=jan%40example.com"]', '["https://x.pl/?u=%3CEMAIL_1%3E"]'),
        (r'["\ud83d Jan Kowalski ż"]', r'["\ud83d <PERSON_1> \u017c"]'),
        ('{"a": "Jan Kowalski", "a": "Anna Nowak"}', '{"a": "<PERSON_1>", "a": "<PERSON_2>"}'),
    ],
)
def test_where_data_hides(source, expected):
    assert masked(source, "json") == expected


def test_other_values_keep_their_spelling():
    source = (
        '{ "a" :1.10,\r\n\t"b":[1E+400, -0, 12345678901234567890123, true, null],'
        r' "c": "\/\u0041", "kwota": 601234567.89, "czas": 1700000000, "typ_telefonu": "służbowy"}'
    )
    assert masked(source, "json") == source


def test_a_schema_that_describes_people_is_left_alone():
    source = '{"required": ["firstName", "age"], "firstName": {"type": ["string", "null"]}}'
    assert masked(source, "json") == source


def test_the_model_does_not_get_to_spoil_the_schema():
    eager = knowing("pilne", "created at", "Kowalski")
    source = '{"pilne": true, "created_at": 1, "kowalski": 2}'
    assert masked(source, "json", eager) == '{"pilne": true, "created_at": 1, "<PERSON_1>": 2}'


def test_base64_is_masked_if_it_is_text_and_removed_if_it_is_a_file():
    text = base64.b64encode("Pisze Józef Górecki".encode()).decode()
    file = base64.b64encode(bytes(range(256)) * 4).decode()
    first, second = json.loads(masked(json.dumps([text, file]), "json"))
    assert base64.b64decode(first) == b"Pisze <PERSON_1>"
    assert second == ""
    assert file in masked(json.dumps(file), "json", keep_attachments=True)


def test_a_mail_in_a_string_is_read_as_a_mail():
    body = base64.b64encode(b"Pisze Jan Kowalski").decode()
    mail = f"Subject: x\nContent-Transfer-Encoding: base64\n\n{body}\n"
    output = json.loads(masked(json.dumps(mail), "json"))
    assert base64.b64decode(output.partition("\n\n")[2]) == b"Pisze <PERSON_1>"


@given(
    st.recursive(
        st.sampled_from([*SECRETS, int(PESEL), None, 1.5])
        | st.builds(
            '{}\n"{}", {}'.format,
            st.text(max_size=5),
            st.sampled_from(SECRETS),
            st.text(max_size=5),
        ),
        lambda values: (
            st.lists(values, max_size=3)
            | st.dictionaries(st.sampled_from([*SECRETS, "a", "opis", ""]), values, max_size=3)
            | values.map(lambda value: json.dumps({"w": value}))
        ),
        max_leaves=8,
    ),
    st.booleans(),
    st.sampled_from([None, 2]),
)
def test_nothing_planted_survives(value, ensure_ascii, indent):
    def leaves(value):
        for text in json_texts(value):
            yield from leaves(json.loads(text)) if text.startswith('{"w": ') else [text]

    source = json.dumps(value, ensure_ascii=ensure_ascii, indent=indent)
    output = list(leaves(json.loads(masked(source, "json"))))
    assert len(output) == len(list(leaves(value)))
    assert not [trace for trace in TRACES if trace in "\n".join(output)]


def test_json_lines_share_one_numbering_and_keep_their_line_ends():
    source = '\ufeff{"a": "Jan Kowalski"}\r\n\r\n["Anna Nowak", "z Janem Kowalskim\u2028"]'
    expected = '{"a": "<PERSON_1>"}\r\n\r\n["<PERSON_2>", "z <PERSON_1>\u2028"]'
    assert masked(source, "jsonl") == expected


def test_a_placeholder_far_down_a_stream_collides_with_nothing():
    output = masked('"Jan Kowalski"\n' + "1\n" * 1500 + '"<PERSON_1>"\n"Jan Kowalski"\n', "jsonl")
    assert output.startswith('"<PERSON_2>"\n')
    assert output.endswith('"<PERSON_1>"\n"<PERSON_2>"\n')


def test_restoring_gives_each_string_its_own_form():
    source, mapping = '["Jan Kowalski", "Janem Kowalskim", {"jan@example.com": "\\"x"}]', Mapping()
    output = masked(source.encode(), "json", mapping=mapping)
    assert output.count(b"<PERSON_1>") == 2
    assert restore_bytes(output, mapping, Settings(format="json")).content.decode() == source


@pytest.mark.parametrize(
    ("source", "format_", "message"),
    [
        ('{"Jan Kowalski": }', "json", "Line 1, column 18"),
        ("1\n2\n", "json", "--format jsonl"),
        ('1\n\n{"Jan Kowalski"\n', "jsonl", "Line 3"),
        ("[" * 201 + "]" * 201, "json", "200 levels"),
        ('{"a":' * 100_000, "jsonl", "200 levels"),
    ],
    ids=range(5),
)
def test_refusals_name_the_cause_and_not_the_text(source, format_, message):
    with pytest.raises(BadInputError, match=message) as refusal:
        masked(source, format_)
    assert "Kowalski" not in str(refusal.value)


def test_nesting_up_to_the_limit_and_brackets_in_strings_pass():
    depth = limits.NESTING
    source = "[" * depth + '"\\"' + "[" * 300 + '\\\\", "Jan Kowalski"' + "]" * depth
    assert masked(source, "json") == source.replace("Jan Kowalski", "<PERSON_1>")


def test_formats_inside_formats_have_a_limit():
    value = "Jan Kowalski"
    for _ in range(limits.EMBEDDING + 2):
        value = json.dumps([value])
    with pytest.raises(BadInputError, match="one format in another"):
        masked(value, "json")
