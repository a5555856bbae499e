"""The tokenizer: consumers get the ids that the model was trained on, and true offsets."""

import unicodedata
from collections.abc import Iterator, Sequence
from typing import Any

from flisak_anon.bundle import layout
from flisak_anon.bundle.hashing import describe_file
from flisak_anon.bundle.model_files import BUILT_IN_SETTINGS, read_vocabulary, some_of
from flisak_anon.errors import CheckFailedError
from flisak_anon.verify.context import Context
from flisak_anon.verify.outcomes import (
    REASSEMBLE,
    CannotCheckError,
    NoBaseError,
    fail_on,
    fail_on_library_error,
)
from flisak_anon.verify.probes import evaluation_texts, read_probes
from flisak_anon.verify.safe_loading import (
    auto_tokenizer,
    plain_tokenizer,
    require_safe_to_load,
    with_transformers,
)

_BATCH = 256


def check_built_in_settings(context: Context) -> str | None:
    """`tokenizer.json` neither truncates nor pads of its own accord."""
    if layout.TOKENIZER not in context.local_files:
        return None
    content = context.json(layout.TOKENIZER)
    built_in = " and ".join(setting for setting in BUILT_IN_SETTINGS if content.get(setting))
    if not built_in:
        return f"{layout.TOKENIZER} neither truncates nor pads."
    if _is_inherited(context):
        return f"{layout.TOKENIZER} has the base's own {built_in}, which a drop-in must keep."
    raise CheckFailedError(
        f"{layout.TOKENIZER} has {built_in} built in, which changes the text for all who read it "
        "without transformers.",
        "Save the tokenizer after `no_truncation()` and `no_padding()`.",
    )


def check_vocabulary(context: Context) -> str:
    """There is a vocabulary, and the model has a row for each of its pieces."""
    require_safe_to_load(context)
    vocabulary = read_vocabulary(context.folder)
    if vocabulary is None and any(name.endswith(".model") for name in context.all_files):
        raise CannotCheckError("It is a SentencePiece file, which only transformers reads.")
    if vocabulary is None:
        # transformers would build a tokenizer all the same, and read every word as unknown.
        raise CheckFailedError("There is no vocabulary file.", REASSEMBLE)
    rows, highest = context.json(layout.CONFIG).get("vocab_size"), max(vocabulary.values())
    if not isinstance(rows, int):
        raise CannotCheckError(f"{layout.CONFIG} gives no vocab_size.")
    if highest >= rows:
        raise CheckFailedError(
            f"The tokenizer has ids up to {highest:,}, and the model {rows:,} rows.",
            "Release the tokenizer that the model was trained with.",
        )
    return f"{len(vocabulary):,} pieces for the model's {rows:,} rows."


def check_parity(context: Context) -> str:
    """`AutoTokenizer` gives the ids and offsets of `tokenizer.json`: the base's, and its own.

    Two `AutoTokenizer` loads would always agree, so those files are read by `tokenizers` itself.
    """
    tokenizer = auto_tokenizer(context)
    references, no_base = _references(context)
    if not references:
        raise no_base or CannotCheckError(f"Neither it nor its base has a {layout.TOKENIZER}.")

    probes = read_probes().all
    recipe, load_set = context.recipe, context.load_set
    sets = evaluation_texts(recipe, load_set) if recipe and load_set else {}
    available = {name: texts for name, texts in sets.items() if texts is not None}
    faults = []
    with with_transformers(context, "Tokenising"):
        for owner, reference in references.items():
            unequal = [[*probes][n] for n in _unequal(tokenizer, reference, [*probes.values()])]
            for name, texts in available.items():
                count = len(list(_unequal(tokenizer, reference, texts)))
                unequal += [f"{count:,} texts of {name}"] if count else []
            if unequal:
                faults.append(f"AutoTokenizer and {owner} differ on: {some_of(unequal, 6)}")
    fail_on(faults, "Release the tokenizer files that the model was trained with, unchanged.")
    if no_base is not None and context.recipe is not None:
        raise no_base

    tried = [f"{len(probes)} probes", *(f"{len(t):,} texts of {n}" for n, t in available.items())]
    absent = sorted(sets.keys() - available.keys())
    return f"The ids and offsets of {' and '.join(references)}, on {', '.join(tried)}." + (
        f" Not available: {', '.join(absent)}." if absent else ""
    )


def check_offsets(context: Context) -> str:
    """An ONNX model's trimmed tokenizer gives offsets that are in order and miss no character."""
    return _check_coverage(context, read_probes().texts, "probes")


def check_scripts(context: Context) -> str:
    """It still reads any script: a piece may be unknown, but no character may vanish."""
    return _check_coverage(context, read_probes().scripts, "samples of scripts")


def _check_coverage(context: Context, texts: dict[str, str], what: str) -> str:
    tokenizer = plain_tokenizer(context.path(layout.TOKENIZER))
    with fail_on_library_error("Tokenising"):
        encodings = tokenizer.encode_batch(list(texts.values()), add_special_tokens=False)
    lossy = [
        name
        for (name, text), encoding in zip(texts.items(), encodings, strict=True)
        if not _covers(text, encoding.offsets)
    ]
    fail_on(
        [f"characters lie in no token, or offsets are out of order, in: {some_of(lossy)}"]
        if lossy
        else [],
        "What lies in no token cannot be masked. Keep the unknown piece when trimming.",
    )
    return f"Every character of {len(texts)} {what} lies in a token."


def _covers(text: str, offsets: Sequence[tuple[int, int]]) -> bool:
    starts = [start for start, _ in offsets]
    if starts != sorted(starts) or any(not start <= end <= len(text) for start, end in offsets):
        return False
    covered = {position for start, end in offsets for position in range(start, end)}
    # Normalisers drop spaces and controls, and fold a combining mark into the letter before it.
    return all(
        position in covered or unicodedata.category(character)[0] in "ZCM"
        for position, character in enumerate(text)
    )


def _is_inherited(context: Context) -> bool:
    if context.recipe is not None:
        return layout.TOKENIZER in context.recipe.inherited
    if not context.base.given or layout.TOKENIZER not in context.base.names():
        return False
    return context.file_entry(layout.TOKENIZER) == describe_file(
        context.base.path(layout.TOKENIZER)
    )


def _references(context: Context) -> tuple[dict[str, Any], NoBaseError | None]:
    paths, no_base = {}, None
    try:
        if layout.TOKENIZER in context.base.names():
            paths[f"the base's {layout.TOKENIZER}"] = context.base.path(layout.TOKENIZER)
    except NoBaseError as error:
        no_base = error
    if layout.TOKENIZER in context.local_files and all(
        describe_file(path) != context.file_entry(layout.TOKENIZER) for path in paths.values()
    ):
        paths[f"its own {layout.TOKENIZER}"] = context.path(layout.TOKENIZER)
    return {owner: plain_tokenizer(path) for owner, path in paths.items()}, no_base


def _unequal(tokenizer: Any, reference: Any, texts: Sequence[str]) -> Iterator[int]:
    for first in range(0, len(texts), _BATCH):
        batch = list(texts[first : first + _BATCH])
        served = tokenizer(batch, return_offsets_mapping=True, return_attention_mask=False)
        rows = zip(served["input_ids"], served["offset_mapping"], strict=True)
        for row, (ours, theirs) in enumerate(zip(rows, reference.encode_batch(batch), strict=True)):
            if ours != (theirs.ids, theirs.offsets):
                yield first + row


CHECKS = {
    "built-in settings": check_built_in_settings,
    "vocabulary": check_vocabulary,
    "parity": check_parity,
    "offsets": check_offsets,
    "scripts": check_scripts,
}
