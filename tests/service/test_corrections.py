import base64
import io
import json

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from flisak_anon.corpora.reading import read_corpus


def hide(text, start=None, **more):
    at = {} if start is None else {"at": {"start": start}}
    return {"action": "hide", "text": text, **at, **more}


def show(text, start=None):
    return hide(text, start) | {"action": "show"}


def join(text, other):
    return {"action": "join", "text": text, "same_as": other}


def mask(client, text, *corrections):
    return client.post("/v1/mask", json={"text": text, "corrections": corrections}).json()


def upload(client, name, content, *corrections):
    form = {"corrections": json.dumps(corrections), "include": "spans,mapping,labels"}
    return client.post("/v1/documents", data=form, files={"file": (name, content)})


@pytest.mark.parametrize(
    ("text", "corrections", "expected"),
    [
        ("Róża, Róża", [show("Róża", 6)], "<PERSON_1>, Róża"),
        ("Róża, RÓŻA, Róża Nowak", [show("Róża")], "Róża, RÓŻA, <PERSON_1>"),
        ("Dzień Ewa", [show("Dzień", 0)], "Dzień <PERSON_1>"),
        ("Wilk, Wilk", [hide("Wilk", 6)], "Wilk, <PERSON_1>"),
        ("Sowa, Sowy, sowa", [hide("Sowa")], "<PERSON_1>, <PERSON_1>, sowa"),
        ("Asia Wilk", [hide("Wilk")], "<PERSON_1>"),
        ("wilk@example.com", [hide("wilk")], "<EMAIL_1>"),
        ("akta K-17", [hide("K-17", kind="CUSTOM")], "akta <CUSTOM_1>"),
        ("Asia", [hide("Asia", 0, kind="LOCATION")], "<LOCATION_1>"),
        ("Wilk, Wilk", [hide("Wilk"), show("Wilk", 0)], "Wilk, <PERSON_1>"),
        ("Wilk, Wilk", [hide("Wilk", 0), show("Wilk")], "Wilk, Wilk"),
        ("Joanna Nowicka, Asia", [join("Asia", "Joanna Nowicka")], "<PERSON_1>, <PERSON_1>"),
        ("Wilk, Asia", [join("Asia", "Wilk"), hide("Wilk")], "<PERSON_1>, <PERSON_1>"),
        ("Róża, Asia", [join("Asia", "Róża"), show("Róża")], "Róża, <PERSON_1>"),
        ("Jan\nKowalski, Wilk", [hide("Wilk")], "<PERSON_1>\n<PERSON_1>, <PERSON_2>"),
    ],
)
def test_corrections(client, text, corrections, expected):
    assert mask(client, text, *corrections)["text"] == expected


def test_what_is_shown_again_leaves_the_mapping_and_what_is_hidden_is_no_near_miss(client):
    answer = mask(client, "Asia, Grzmot", show("Asia"), hide("Grzmot"))
    assert "Asia" not in json.dumps(answer["mapping"])
    assert (answer["near_misses"], answer["spans"][0]["reason"]) == ([], "list")


TEXT = "Pan Jan\nKowalski, Asia Wilk 😀 tel. 601 234 567, <PERSON_1> i Grzmot"
PLACES = st.lists(st.integers(0, len(TEXT)), min_size=2, max_size=2).map(sorted)
PLACES = PLACES.filter(lambda at: TEXT[at[0] : at[1]].strip())


@given(st.lists(st.tuples(st.sampled_from([hide, show]), PLACES, st.booleans()), max_size=6))
def test_any_corrections_leave_a_text_that_restores(client, steps):
    made = [do(TEXT[start:end], start if here else None) for do, (start, end), here in steps]
    answer = mask(client, TEXT, *made, join("Asia", "Jan"))
    request = {"text": answer["text"], "mapping": answer["mapping"]}
    assert client.post("/v1/restore", json=request).json()["text"] == TEXT


def test_corrections_reach_every_chunk_of_a_streamed_file(client):
    table = "nr;uwagi\n1;był Wilk\n" + "2;nic\n" * 1_100 + "3;był Wilk\n4;była Asia\n"
    passages = upload(client, "a.csv", table).json()["passages"]
    at = {"passage": [one["text"] for one in passages].index("była Asia"), "start": 5}
    answer = upload(client, "a.csv", table, hide("Wilk"), show("Asia") | {"at": at}).json()
    assert base64.b64decode(answer["content"]).decode() == table.replace("Wilk", "<PERSON_1>")


def test_a_correction_of_another_file_is_refused(client):
    answer = upload(client, "a.txt", "Wilk", hide("Wilk") | {"at": {"passage": 3, "start": 0}})
    assert answer.status_code == 422


def test_the_labels_hold_the_corrections_and_are_a_corpus(client, tmp_path):
    content = json.dumps({"uwagi": "\ud800😀\u2028Jan\nKowalski, Róża i Wilk", "kwota": "12"})
    answer = upload(client, "a.json", content, hide("Wilk"), show("Róża")).json()
    (tmp_path / "labels.jsonl").write_text(answer["labels"], "utf-8")
    texts = read_corpus(tmp_path / "labels.jsonl").texts
    labelled = [(one.text[s.start : s.end], s.label) for one in texts for s in one.spans]
    assert labelled == [("Jan\nKowalski", "PERSON"), ("Wilk", "PERSON")]


def test_the_labels_of_a_word_file_hold_each_text_once_and_no_names_of_styles(client):
    document, content = docx.Document(), io.BytesIO()
    document.core_properties.comments = document.core_properties.author = ""
    document.add_paragraph("Pisze Anna Nowak.")
    document.sections[0].header.paragraphs[0].text = "Pisze Anna Nowak."
    document.save(content)
    answer = upload(client, "a.docx", content.getvalue()).json()
    texts = [json.loads(line)["text"] for line in answer["labels"].splitlines()]
    formatting = {one["text"] for one in answer["passages"] if one["is_formatting"]}
    assert texts == ["Pisze Anna Nowak."]
    assert {"Header Char", "Office Theme"} <= formatting
