import pytest
from tokenizers import Tokenizer

from flisak_anon.corpora.labelled import UNSURE, LabelledSpan, LabelledText
from flisak_anon.errors import BadInputError
from flisak_anon.training.windows import NO_LABEL, TagEncoder, as_model_input, training_windows

LABELS = ["O", "B-PER", "I-PER"]


def labelled(text, **spans):
    found = [(text.index(words), len(words), label) for label, words in spans.items()]
    return LabelledText(text, tuple(LabelledSpan(at, at + n, label) for at, n, label in found))


@pytest.fixture(scope="module")
def tokenizer(tiny_base):
    loaded = Tokenizer.from_file(str(tiny_base / "tokenizer.json"))
    loaded.no_truncation()
    return loaded


def test_gold_spans_follow_the_pattern_stage():
    text = labelled("tel. 601 234 567, Ewa", nam_num_phone="601 234 567", nam_liv_person="Ewa")
    assert as_model_input(text) == labelled("tel. <PHONE_1>, Ewa", nam_liv_person="Ewa")


def test_every_subword_is_tagged_and_other_label_sets_go_by_kind(tokenizer):
    text = labelled("dla Ewy Bo i Fiat", nam_liv_person="Ewy Bo", nam_pro_brand="Fiat")
    (window,) = training_windows([text], tokenizer, TagEncoder(LABELS, [text]), 64, 8)
    assert window.labels.tolist() == [NO_LABEL, 0, 1, 2, 2, 2, 2, 0, 0, 0, 0, 0, NO_LABEL]


@pytest.mark.parametrize("count", [1, 14, 15, 24, 25, 100])
def test_windows_overlap_and_cover_every_token(tokenizer, count):
    text = labelled(" ".join("a,b,c,d"[n % 7] for n in range(count)))
    windows = list(training_windows([text], tokenizer, TagEncoder(LABELS, []), 16, 4))
    inner = [window.input_ids[1:-1].tolist() for window in windows]
    assert max(len(window.input_ids) for window in windows) <= 16
    joined = inner[0] + [piece for ids in inner[1:] for piece in ids[4:]]
    assert joined == tokenizer.encode(text.text).ids[1:-1]


def test_a_category_that_a_kpwr_model_lacks_is_refused():
    text = labelled("Ewa, Polna 3", nam_liv_person="Ewa", address="Polna 3")
    with pytest.raises(BadInputError, match="needs the label B-address"):
        TagEncoder(["O", "B-nam_liv_person", "I-nam_liv_person"], [text])


def test_a_users_labels_and_the_generators_meet_in_a_model_with_either(tokenizer):
    text = labelled("a b c", PERSON="a", nam_liv_person="c")
    kpwr = ["O", "B-nam_adj_person", "I-nam_adj_person", "B-nam_liv_person", "I-nam_liv_person"]
    for labels, person in ((["O", "B-PERSON", "I-PERSON"], 1), (kpwr, 3)):
        (window,) = training_windows([text], tokenizer, TagEncoder(labels, [text]), 64, 8)
        assert window.labels.tolist() == [NO_LABEL, person, 0, person, NO_LABEL]


def test_an_unsure_span_teaches_nothing(tokenizer):
    text = labelled("a b c", **{UNSURE: "b"})
    (window,) = training_windows([text], tokenizer, TagEncoder(LABELS, [text]), 64, 8)
    assert window.labels.tolist() == [NO_LABEL, 0, NO_LABEL, 0, NO_LABEL]


def test_a_model_is_shown_what_its_own_mode_will_show_it():
    text = labelled("NIP 526-025-02-74, Ewa", nam_liv_person="Ewa")
    assert as_model_input(text) == labelled("NIP <NIP_1>, Ewa", nam_liv_person="Ewa")
    assert as_model_input(text, "reference") == text
