import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer, models

from flisak_anon.masking.models.tagger.features import GROUPS, Featuriser, split_rows
from flisak_anon.masking.models.tagger.lexicon import FIELDS, STEM_FIELDS
from flisak_anon.masking.models.tagger.pieces import FIRST_ID, Vocabulary
from flisak_anon.training.tagger import tables


@pytest.fixture(scope="module")
def featuriser(piece_base, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")
    tables.write_pieces(piece_base, folder)
    tables.write_lexicon(None, ["to żyrafa, a to Zbyszko"] * 4 + ["to okapi"] * 2, folder)
    return Featuriser.load(folder, words_cached=8)


def group_of(featuriser, text, group, word=0):
    return split_rows(featuriser.read(text).ids)[1][word, GROUPS[group]].tolist()


def test_words_are_letters_digits_placeholders_line_breaks_and_marks(featuriser):
    text = "Żak-Nowak2  <PHONE_1>\n\n-----\tمُحَمَّد"
    words = featuriser.read(text)
    assert [text[start:end] for start, end in zip(words.starts, words.ends, strict=True)] == [
        "Żak", "-", "Nowak", "2", "<PHONE_1>", "\n\n", "-----", "\t", "مُحَمَّد",
    ]  # fmt: skip


@given(
    st.text(st.characters(exclude_categories=["Cs"]))
    | st.text("İßǅﬁ²\u064b\u0640aA<_1> ", min_size=30)
)
def test_every_character_but_a_space_is_in_one_word(featuriser, text):
    words = featuriser.read(text)
    spans = zip(words.starts, words.ends, strict=True)
    assert "".join(text[start:end] for start, end in spans) == text.replace(" ", "")
    assert len(words.ids) == len(words.starts)


def test_the_lexicon_is_asked_without_accents_case_or_alphabet(featuriser):
    spellings = ("żyrafa", "ZYRAFA", "Зирафа")
    entries = [group_of(featuriser, word, "lexicon") for word in spellings]
    assert entries[0] == entries[1] == entries[2] != group_of(featuriser, "Zbyszko", "lexicon")
    assert any(entries[0])


def test_a_place_is_known_in_any_alphabet_and_by_its_stem(featuriser):
    place = list(FIELDS).index("place")
    assert group_of(featuriser, "Албания", "lexicon")[place] > 0
    assert group_of(featuriser, "Bergamo", "lexicon")[place] > 0
    assert any(group_of(featuriser, "Албанию", "lexicon")[len(FIELDS) + place :: STEM_FIELDS])
    assert group_of(featuriser, "Zbyszko", "lexicon")[place] == 0


def test_a_word_of_too_few_documents_stays_out_of_the_lexicon(featuriser):
    assert not any(group_of(featuriser, "okapi", "lexicon")[2:4])


def test_a_word_knows_how_the_rest_of_its_text_spells_it(featuriser):
    texts = ("Wilk je.", "Wilk je. To wilk.", "Wilk je. To pan Wilk.")
    assert len({tuple(group_of(featuriser, text, "context")) for text in texts}) == 3


def test_the_dictionary_tells_a_name_from_a_noun_and_its_absence_is_a_feature(featuriser, request):
    pytest.importorskip("morfeusz2")
    name, noun, unknown = (group_of(featuriser, w, "dictionary") for w in ("Annie", "Urlop", "Xq"))
    assert name != noun != unknown == [0] * len(unknown)
    request.getfixturevalue("without_dictionary")
    featuriser.forget_words()
    assert np.flatnonzero(group_of(featuriser, "Annie", "dictionary")).tolist() == [len(name) - 1]
    featuriser.forget_words()


SCORED = [("▁a", -3.1), ("▁b", -3.3), ("a", -2.0), ("b", -2.7), ("ab", -3.9), ("bab", -4.3)]
SCORED += [("▁abba", -5.7), ("aaaaaaa", -6.1)]


@given(st.text("ab", min_size=1, max_size=20))
def test_a_split_is_as_likely_as_the_tokenizer_librarys(word):
    ours, ids = Vocabulary(*zip(*SCORED, strict=True)).split(word)
    theirs = Tokenizer(models.Unigram([*SCORED, ("?", -99.0)], len(SCORED))).encode("▁" + word).ids
    assert "".join(SCORED[index - FIRST_ID][0] for index in ids) == "▁" + word
    assert ours == pytest.approx(sum(SCORED[index][1] for index in theirs))
