import json
import lzma

import pytest

from flisak_anon.bundle.recipe.data import ReaderSettings
from flisak_anon.corpora.reading import read_documents
from flisak_anon.errors import BadInputError


@pytest.fixture
def read(tmp_path):
    """Read some content, and return each sentence with its spans marked in place."""

    def marked(text):
        out = text.text
        for span in reversed(text.spans):
            out = f"{out[: span.start]}[{out[span.start : span.end]}|{span.label}]{out[span.end :]}"
        return out

    def run(content, name="corpus.txt", **reading):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        documents = read_documents(path, ReaderSettings(**reading))
        return [marked(text) for document in documents for text in document.sentences]

    return run


def test_numbered_rows_take_the_outer_label_and_skip_the_source_line(read):
    rows = "#\thttp://example.org\t[2010]\t\n1\tUni\tB-ORG\tO\n2\tUlm\tI-ORG\tB-LOC\t\n3\t.\tO\tO\n"
    assert read(rows, format="numbered-iob") == ["[Uni Ulm|ORG]."]


def test_a_file_without_breaks_is_cut_at_full_stops_but_not_after_an_abbreviation(read):
    words = "M O|. O|Motte I-PER|parle O|. O|Il O|voit O|l' O|usine O"
    assert read(words.replace("|", "\n"), format="unbroken-iob") == [
        "M. [Motte|PER] parle.",
        "Il voit l'usine",
    ]


def test_tweets_keep_hashtags_and_leave_handles_undecided(read):
    rows = "@\tB-PER\nkim\tB-PER\n\tO\n#fun\tO\n&\tO\ngt\tO\n;\tO\n@lee\tO\n\t\nBo\tB-PER\n"
    assert read(rows, format="tweets") == ["[@kim|unsure] #fun > [@lee|unsure]", "[Bo|PER]"]


def test_nkjp_is_labelled_as_kpwr_would_label_it(read):
    rows = [
        ("Był", "praet", "O"),
        ("em", "aglt:sg", "O"),
        ("u", "prep", "O"),
        ("Kurskiego", "adj:sg", "B-persName#B-persName-surname"),
        ("przy", "prep", "O"),
        ("ulicy", "subst:f", "B-geogName"),
        ("Długiej", "adj:f", "I-geogName"),
        ("Polacy", "subst:pl:m1", "B-placeName-country"),
        ("sejm", "subst:m3", "B-orgName"),
        ("platońskie", "adj:pl", "B-persName"),
        ("wczoraj", "adv", "B-date"),
    ]
    content = "-DOCSTART CONFIG\n-DOCSTART FILE ./130-5-1\n" + "".join(
        f"{word}\t{word}\t{tag}\t{label}\n" for word, tag, label in rows
    )
    packed = lzma.compress(content.encode(), lzma.FORMAT_RAW, filters=[{"id": lzma.FILTER_LZMA1}])
    assert read(bytes(32) + packed, format="nkjp") == [
        "Byłem u [Kurskiego|nam_liv_person] przy ulicy [Długiej|nam_loc] Polacy sejm "
        "[platońskie|nam_adj_person] wczoraj"
    ]
    with pytest.raises(BadInputError, match="not NKJP's archive"):
        read(b"\xff" * 99, format="nkjp")


def test_labels_mean_what_the_source_says(read):
    rows = "Ola B-CLIENT\nw O\nMaju B-DATE\nGoethe-Haus B-PERpart\n"
    labels = {"CLIENT": "person", "DATE": "none", "PERpart": "unsure"}
    assert read(rows, labels=labels) == ["[Ola|PERSON] w Maju [Goethe-Haus|unsure]"]
    with pytest.raises(BadInputError, match="CLIENT means customer, which is not a kind"):
        read(rows, labels={"CLIENT": "customer"})


TEI = '<TEI xmlns="http://www.tei-c.org/ns/1.0"><seg>Hola <note>aplausos</note>Ana.</seg></TEI>'
NESTED = json.dumps({"all": [{"body": "Raz"}, {"body": None}, {"body": "Raz"}, {"body": "Dwa"}]})


@pytest.mark.parametrize(
    ("content", "name", "reading", "expected"),
    [
        ("\ufeffRaz\r\ndwa\r\n\r\nTrzy", "a.txt", {"format": "text"}, ["Raz\ndwa", "Trzy"]),
        ("# 0002\nRaz\n \nDwa\n", "a.txt", {"format": "sentences"}, ["Raz", "Dwa"]),
        (NESTED, "a.json", {"format": "records", "text_key": "body"}, ["Raz", "Dwa"]),
        ('{"text": "Raz"}\n\n', "a.jsonl", {"format": "records"}, ["Raz"]),
        ('id,text\n1,"Raz,\n\ndwa"\n', "a.csv", {"format": "records"}, ["Raz,", "dwa"]),
        (TEI, "a.xml", {"format": "tei"}, ["Hola Ana."]),
        ("عَنْ/عَنِ مَلِكَةِ 1/2", "a.txt", {"format": "vowelled-arabic"}, ["عن ملكة 1/2"]),
    ],
)
def test_unlabelled_text_is_read_as_paragraphs(read, content, name, reading, expected):
    assert read(content, name, **reading) == expected


@pytest.mark.parametrize(
    ("content", "name", "format_name", "message"),
    [
        ("{", "a.json", "records", "cannot be read as the JSON"),
        ('{"body": "Raz"}', "a.json", "records", "no text under `text`"),
        ("<TEI>", "a.xml", "tei", "line 1: not XML"),
        ("\n\n", "a.txt", "text", "holds no text"),
    ],
)
def test_a_wrong_file_is_refused(read, content, name, format_name, message):
    with pytest.raises(BadInputError, match=message):
        read(content, name, format=format_name)
