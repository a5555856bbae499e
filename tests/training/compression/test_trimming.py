import pytest
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from flisak_anon.errors import BadInputError
from flisak_anon.training.compression.vocabulary import count_pieces, trim

LETTERS = "abcdefghijklmnopqrstuvwxyz"
SPECIAL = ["[UNK]", "[CLS]", "[SEP]"]


def framed(model, pre_tokenizer):
    """The special tokens come last in each vocabulary, so trimming has to renumber them."""
    tokenizer = Tokenizer(model)
    tokenizer.pre_tokenizer = pre_tokenizer
    tokenizer.add_special_tokens(SPECIAL)
    frame = [(token, tokenizer.token_to_id(token)) for token in SPECIAL[1:]]
    tokenizer.post_processor = processors.TemplateProcessing("[CLS] $A [SEP]", special_tokens=frame)
    return tokenizer


def numbered(pieces):
    return {piece: index for index, piece in enumerate([*pieces, *SPECIAL])}


def unigram():
    pieces = ["▁pies", "▁lis", "▁kot", "中", "▁", *LETTERS, *SPECIAL]
    model = models.Unigram([(piece, -1.0) for piece in pieces], pieces.index("[UNK]"))
    return framed(model, pre_tokenizers.Metaspace())


def word_piece():
    pieces = ["pies", "lis", "kot", "中", *LETTERS, *(f"##{letter}" for letter in LETTERS)]
    return framed(
        models.WordPiece(numbered(pieces), unk_token="[UNK]"), pre_tokenizers.Whitespace()
    )


def bpe():
    merges = [
        ("p", "i"),
        ("pi", "e"),
        ("pie", "s"),
        ("l", "i"),
        ("li", "s"),
        ("k", "o"),
        ("ko", "t"),
    ]
    pieces = [*map("".join, merges), "中", *LETTERS]
    model = models.BPE(numbered(pieces), merges, unk_token="[UNK]")
    return framed(model, pre_tokenizers.Whitespace())


@pytest.mark.parametrize(("build", "size"), [(unigram, 31), (word_piece, 56), (bpe, 31)])
def test_used_pieces_stay_and_everything_else_is_still_read(build, size):
    whole = build()
    trimmed = trim(whole, count_pieces(whole, ["kot kot"]), size)
    small = trimmed.tokenizer

    assert small.get_vocab_size() == size
    assert trimmed.old_ids[small.encode("kot").ids].tolist() == whole.encode("kot").ids
    text = "pies 中 kot"
    encoding = small.encode(text)
    assert len(encoding.ids) > len(whole.encode(text).ids)
    assert [whole.id_to_token(old) for old in trimmed.old_ids[encoding.ids]].count("[UNK]") == 1
    covered = {at for start, end in encoding.offsets for at in range(start, end)}
    assert covered >= {at for at, character in enumerate(text) if character != " "}


def test_a_word_list_speaks_for_words_that_the_corpus_lacks():
    whole = unigram()
    small = trim(whole, count_pieces(whole, ["kot"], [["lis", "pies"]]), 31).tokenizer
    assert {"▁lis", "▁pies", "▁kot"} & small.get_vocab().keys() == {"▁lis"}


def test_a_size_below_the_alphabet_is_refused():
    with pytest.raises(BadInputError, match="cannot hold the 30 letters"):
        trim(unigram(), {}, 10)


def test_spare_room_goes_to_pieces_of_the_alphabet_before_other_scripts():
    pieces = [(piece, -1.0) for piece in ("中文", "▁كتاب", "▁", *SPECIAL)]
    whole = framed(models.Unigram(pieces, 3), pre_tokenizers.Metaspace())
    assert trim(whole, {}, 5).tokenizer.get_vocab().keys() == {"▁كتاب", "▁", *SPECIAL}
