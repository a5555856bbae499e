"""Cutting a tokenizer down to the pieces that a corpus needs: Unigram, BPE or WordPiece."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from flisak_anon.errors import BadInputError
from flisak_anon.masking.models.classifier import Integers

# Single characters of these ranges are always kept. Any other script becomes unknown tokens,
# which keep their offsets.
_ALPHABET = (
    range(0x530),  # Latin, Greek and Cyrillic
    range(0x600, 0x700),  # Arabic
    range(0x1E00, 0x1F00),  # Vietnamese
    range(0x2000, 0x20D0),  # punctuation and currency signs
    (ord("▁"),),  # SentencePiece's space
)
# A word list has ranks but no counts. Its last word is given this count, and the others get
# theirs by Zipf's law, in inverse proportion to their rank.
_COUNT_OF_LAST_WORD = 2


@dataclass(frozen=True)
class Trimmed:
    """A smaller tokenizer. `old_ids[n]` is the id that its piece n had before."""

    tokenizer: Any
    old_ids: Integers


def count_pieces(
    tokenizer: Any, texts: Sequence[str], word_lists: Iterable[Sequence[str]] = ()
) -> Counter[int]:
    """Count the uses of each subword piece. A word list must have its commonest words first."""
    counts: Counter[int] = Counter()
    for encoding in tokenizer.encode_batch(texts):
        counts.update(encoding.ids)
    for words in word_lists:
        for rank, encoding in enumerate(tokenizer.encode_batch(words), start=1):
            for piece in encoding.ids:
                counts[piece] += _COUNT_OF_LAST_WORD * len(words) // rank
    return counts


def trim(tokenizer: Any, counts: Mapping[int, int], size: int) -> Trimmed:
    """Keep the special tokens, the alphabet, and then the most used pieces, up to `size`."""
    content = json.loads(tokenizer.to_str())
    model = content["model"]
    if model["type"] not in ("Unigram", "BPE", "WordPiece"):
        raise BadInputError(f"A {model['type']} tokenizer cannot be trimmed.", "Use BERT or XLM-R.")
    ids: dict[str, int] = tokenizer.get_vocab()
    parts = _merge_parts(model, ids)
    kept = {token["id"] for token in content["added_tokens"]}
    kept |= {index for piece, index in ids.items() if _is_letter(piece, model)}
    kept |= {ids[model["unk_token"]]} if model.get("unk_token") in ids else set()
    if len(kept) > size:
        raise BadInputError(
            f"A vocabulary of {size} cannot hold the {len(kept)} letters and special tokens.",
            "Raise `compression.vocabulary`.",
        )
    # Among pieces used equally often, those in the alphabet come first. After that the tokenizer's
    # own order decides, which is commonest first.
    ranks = {
        index: (-counts.get(index, 0), not _is_in_alphabet(piece), index)
        for piece, index in ids.items()
    }
    for index in sorted(ranks, key=ranks.__getitem__):
        needed = set(_with_parts(index, parts)) - kept
        if len(kept) + len(needed) <= size:
            kept |= needed
        if len(kept) == size:
            break
    old_ids = sorted(kept)
    _renumber(content, ids, {old: new for new, old in enumerate(old_ids)})
    return Trimmed(Tokenizer.from_str(json.dumps(content)), np.array(old_ids, dtype=np.int64))


def _is_letter(piece: str, model: Mapping[str, Any]) -> bool:
    bare = piece.removeprefix(model.get("continuing_subword_prefix") or "")
    bare = bare.removesuffix(model.get("end_of_word_suffix") or "") or piece
    return len(bare) == 1 and _is_in_alphabet(bare)


def _is_in_alphabet(piece: str) -> bool:
    return all(any(ord(letter) in block for block in _ALPHABET) for letter in piece)


def _merged(model: Mapping[str, Any], left: str, right: str) -> str:
    return left + right.removeprefix(model.get("continuing_subword_prefix") or "")


def _merge_parts(model: Mapping[str, Any], ids: Mapping[str, int]) -> dict[int, tuple[int, int]]:
    return {
        ids[_merged(model, left, right)]: (ids[left], ids[right])
        for left, right in reversed(model.get("merges", ()))
    }


def _with_parts(index: int, parts: Mapping[int, tuple[int, int]]) -> Iterator[int]:
    # BPE reaches a piece only through the pieces that it was merged from.
    yield index
    for part in parts.get(index, ()):
        yield from _with_parts(part, parts)


def _renumber(content: dict[str, Any], ids: Mapping[str, int], new_ids: Mapping[int, int]) -> None:
    model = content["model"]
    if model["type"] == "Unigram":
        model["vocab"] = [entry for old, entry in enumerate(model["vocab"]) if old in new_ids]
        model["unk_id"] = new_ids[model["unk_id"]]
    else:
        model["vocab"] = {p: new_ids[old] for p, old in model["vocab"].items() if old in new_ids}
    if model["type"] == "BPE":
        model["merges"] = [
            merge
            for merge in model["merges"]
            if all(ids[piece] in new_ids for piece in (*merge, _merged(model, *merge)))
        ]
    for token in content["added_tokens"]:
        token["id"] = new_ids[token["id"]]
    post_processor = content["post_processor"] or {}
    for step in post_processor.get("processors", [post_processor]):
        for token in step.get("special_tokens", {}).values():
            token["ids"] = [new_ids[old] for old in token["ids"]]
        for role in {"cls", "sep"} & step.keys():
            step[role][1] = new_ids[step[role][1]]
