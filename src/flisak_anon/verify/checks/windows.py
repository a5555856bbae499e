"""Windows: a text longer than the model reads at once is read to its end."""

from importlib.metadata import version

from flisak_anon.bundle import layout
from flisak_anon.errors import CheckFailedError
from flisak_anon.verify.context import Context
from flisak_anon.verify.outcomes import fail_on_library_error
from flisak_anon.verify.probes import read_probes
from flisak_anon.verify.safe_loading import auto_tokenizer, plain_tokenizer, with_transformers

_WINDOW, _STRIDE = 512, 64
# These models number their positions from 2, and so read two tokens fewer than they have positions.
_OFFSET_POSITION_MODELS = ("roberta", "xlm-roberta", "camembert")
# transformers writes a number of 31 digits to mean that there is no limit.
_UNSET = 10**9

# A token's id, start and end.
Token = tuple[int, int, int]


def check_limit(context: Context) -> str:
    """`model_max_length` is set, since the pipeline makes windows of that length or none at all."""
    settings, config = context.json(layout.TOKENIZER_CONFIG), context.json(layout.CONFIG)
    limit = settings.get("model_max_length", settings.get("max_len"))
    remedy = f"Set model_max_length in {layout.TOKENIZER_CONFIG} to what the model can read."
    if type(limit) is not int or not _STRIDE < limit < _UNSET:
        raise CheckFailedError(
            "model_max_length is not set to a usable length, so the pipeline makes no windows.",
            remedy,
        )
    positions = config.get("max_position_embeddings")
    if type(positions) is int:
        positions -= 2 if config.get("model_type") in _OFFSET_POSITION_MODELS else 0
        if limit > positions:
            raise CheckFailedError(
                f"model_max_length is {limit}, and the model reads {positions} tokens.", remedy
            )
    return f"model_max_length is {limit}."


def check_assert(context: Context) -> str:
    """The `assert` in the card's snippet holds: 2,000 words make more than two windows."""
    _, windows = _tokenise(context, "a " * 2000, _WINDOW)
    if len(windows) <= 2:
        raise _lost_text(f"2,000 words make only {len(windows)} windows")
    return f"2,000 words make {len(windows)} windows under tokenizers {version('tokenizers')}."


def check_coverage(context: Context) -> str:
    """Put end to end, without what they share, the windows give every token of a long text."""
    tokens, windows = _tokenise(context, read_probes().long_text, None)
    joined = windows[0] + [token for window in windows[1:] for token in window[_STRIDE:]]
    if joined != tokens:
        raise _lost_text(f"The windows give {len(joined):,} tokens of a text's {len(tokens):,}")
    if len(windows) < 2:
        raise CheckFailedError(
            f"A text of {len(tokens):,} tokens is left in one window.",
            f"Set model_max_length in {layout.TOKENIZER_CONFIG}.",
        )
    return f"{len(windows)} windows cover all {len(tokens):,} tokens of a long text, in order."


def _tokenise(
    context: Context, text: str, length: int | None
) -> tuple[list[Token], list[list[Token]]]:
    """Return a text's tokens, and its windows as consumers ask for them."""
    if not context.kind.uses_transformers:
        plain = plain_tokenizer(context.path(layout.TOKENIZER))
        with fail_on_library_error("Making windows"):
            whole = plain.encode(text)
            plain.enable_truncation(length or _WINDOW, stride=_STRIDE)
            first = plain.encode(text)
            encodings = [whole, first, *first.overflowing]
    else:
        tokenizer = auto_tokenizer(context)
        with with_transformers(context, "Making windows"):
            windowed = tokenizer(
                text,
                truncation=True,
                max_length=length,
                stride=_STRIDE,
                return_overflowing_tokens=True,
            )
            encodings = [*tokenizer(text).encodings, *windowed.encodings]
    tokens, *windows = (
        [
            (number, *offsets)
            for number, offsets, added in zip(e.ids, e.offsets, e.special_tokens_mask, strict=True)
            if not added
        ]
        for e in encodings
    )
    return tokens, windows


def _lost_text(finding: str) -> CheckFailedError:
    return CheckFailedError(
        f"{finding} under tokenizers {version('tokenizers')}, so the rest would go unmasked.",
        "Install tokenizers 0.22.2 or 0.23.3; if you have, assemble the bundle again.",
    )


CHECKS = {"limit": check_limit, "assert": check_assert, "coverage": check_coverage}
