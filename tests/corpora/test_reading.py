import hashlib

import pytest

from flisak_anon.bundle.recipe.data import ReaderSettings
from flisak_anon.corpora import reading
from flisak_anon.corpora.reading import read_corpus, read_documents
from flisak_anon.errors import BadInputError
from flisak_anon.evaluation.metrics import score
from tests.evaluation.marked import gold

KPWR = """\
-DOCSTART CONFIG FEATURES orth base ctag
-DOCSTART FILE blogi/1
Jan\tJan\tsubst\tB-nam_liv_person
Lis\tLis\tsubst\tI-nam_liv_person
pisze\tpisać\tfin\tO
.\t.\tinterp\tO

#\t#\tinterp\tO
Ewa\tEwa\tsubst\tB-nam_liv_person

-DOCSTART FILE prasa/2
Orlen\tOrlen\tsubst\tB-nam_org_company
"""
UNER = """\
# newdoc id = email-1
# sent_id = email-1-1
# text = Ask Bob's  wife (Ann)!
1\tAsk\tO\t-\t-
2\tBob\tB-PER\t-\tannotator
3\t's\tO\t-\t-
4\twife\tO\t-\t-
5\t(\tO\t-\t-
6\tAnn\tB-PER\t-\tannotator
7\t)\tO\t-\t-
8\t!\tO\t-\t-

# newdoc id = reviews-1
# text = Fine
1\tFine\tO\t-\t-
"""


@pytest.fixture
def saved(tmp_path):
    def save(content, name="set.iob"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


def test_a_kpwr_document_becomes_one_text(saved):
    corpus = read_corpus(saved(KPWR), language="pl")
    assert corpus.texts == (
        gold("[Jan Lis|nam_liv_person] pisze. #[Ewa|nam_liv_person]", language="pl"),
        gold("[Orlen|nam_org_company]", language="pl"),
    )
    assert (corpus.name, corpus.sha256) == ("set", hashlib.sha256(KPWR.encode()).hexdigest())


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\t", " "),
        lambda text: text.replace("\n\n", "\n \n\n").rstrip(),
        lambda text: text.replace("\n", "\t\n"),
    ],
)
def test_how_a_file_was_saved_changes_nothing(saved, resave):
    assert read_corpus(saved(resave(KPWR))).texts == read_corpus(saved(KPWR)).texts


def test_uner_keeps_its_own_spacing_and_filters_by_id(saved):
    assert read_corpus(saved(UNER), documents="email-").texts == (
        gold("Ask [Bob|PER]'s  wife ([Ann|PER])!"),
    )
    assert len(read_corpus(saved(UNER)).texts) == 2


def test_a_text_line_that_differs_from_its_tokens_is_not_used(saved):
    [text] = read_corpus(saved("# text = Something else\nAnn\tB-PER\nwrote\tO\n")).texts
    assert text == gold("[Ann|PER] wrote")


def test_conll_marks_documents_and_may_open_with_an_inside_tag(saved):
    content = "-DOCSTART- -X- -X- O\n\nAnn NNP I-NP I-PER\nLee NNP I-NP B-PER\n\nHi UH O O\n"
    assert read_corpus(saved(content * 2)).texts == (gold("[Ann|PER] [Lee|PER]\nHi"),) * 2


def test_without_document_marks_each_sentence_is_a_text(saved):
    path = saved("Jan B-PER\n! O\n \nEwa B-PER\n")
    assert read_corpus(path).texts == (gold("[Jan|PER]!"), gold("[Ewa|PER]"))


def test_json_lines_round_trip(saved):
    texts = (gold("hej [aniu|nam_liv_person|lower]\u2028x", language="pl", format="csv"), gold(""))
    assert read_corpus(saved("\n".join(t.json_line() for t in texts), "set.txt")).texts == texts


@pytest.mark.parametrize(
    ("name", "content", "complaint"),
    [
        ("a.iob", "Jan B-PER\nKowalski\n", "a.iob, line 2"),
        ("a.iob", "Jan B-PER\n\nKowalski PER\n", "a.iob, line 3"),
        ("a.iob", "Jan\tB-PER\n#\tPER\n", "a.iob, line 2"),
        ("a.iob", "\n\n", "holds no text"),
        ("a.iob", "Kowalski ż O".encode("cp1250"), "not UTF-8"),
        ("a.jsonl", '{"text": "a", "spans": []}\n{"text": "Kowalski"', "a.jsonl, line 2"),
        ("a.jsonl", '{"text": "Kowalski"}', "line 1: spans"),
        (
            "a.jsonl",
            '{"text": "Kowalski", "spans": [{"start": 0, "end": 9, "label": "PER"}]}',
            "0-9",
        ),
        (
            "a.jsonl",
            '{"text": "Kowalski", "spans": [{"start": -1, "end": 2, "label": "PER"}]}',
            "-1-2",
        ),
        ("a.jsonl", "[" * 100_000, "line 1"),
    ],
)
def test_a_bad_line_is_named_but_not_quoted(saved, name, content, complaint):
    with pytest.raises(BadInputError, match=complaint) as refusal:
        read_corpus(saved(content, name))
    assert "Kowalski" not in str(refusal.value)


def test_a_filter_that_keeps_nothing_is_refused(saved):
    with pytest.raises(BadInputError, match="starts with mail"):
        read_corpus(saved(UNER), documents="mail")
    with pytest.raises(BadInputError, match="no document ids"):
        read_corpus(saved(gold("a").json_line()), documents="mail")


def test_an_oversized_file_is_refused(saved, monkeypatch):
    monkeypatch.setattr(reading, "LARGEST_CORPUS_BYTES", 10)
    with pytest.raises(BadInputError, match="larger than"):
        read_corpus(saved(KPWR))


def test_kpwr_test_has_its_published_counts(data_folder):
    path = data_folder / "kpwr" / "kpwr-ner-n82-test.iob"
    texts = read_corpus(path).texts
    counts = score(texts, [[]] * len(texts))
    assert (counts.texts, counts.names, counts.name_characters, counts.other_entities) == (
        304, 1002, 10443, 3428,
    )  # fmt: skip
    assert sum(len(each.sentences) for each in read_documents(path, ReaderSettings())) == 4323
