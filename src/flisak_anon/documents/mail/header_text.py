"""Decoding a header's raw bytes and encoded words (RFC 2047), and writing it back as ASCII."""

import re
from collections.abc import Sequence
from email.errors import HeaderParseError
from email.header import Header, decode_header

from flisak_anon.documents.decoding import decoded
from flisak_anon.documents.formats.prose import ENCODED_WORD

UNREADABLE = "[unreadable]"

# Encoded words side by side, which may split a character: =?utf-8?q?J=C3?= =?utf-8?q?=B3zef?=
_ENCODED_RUN = re.compile(rf"{ENCODED_WORD}(?:\s*{ENCODED_WORD}){{0,200}}")
# A restored value or a decoded word must not be able to start another header.
_CONTROLS = re.compile("[\x00-\x1f\x7f\x85\u2028\u2029\ud800-\udfff]+")
_LINE_WIDTH = 78
_LONGEST_PLAIN_WORD = 900  # A line of mail may have 998 characters, and a word cannot be folded.
_ENCODED_WORD_WIDTH = 60  # RFC 2047 allows 75, and the header's name needs room too.


def raw_text(value: str, charsets: Sequence[str]) -> str:
    """Decode a header's 8-bit bytes, which Python's mail parser keeps as surrogates."""
    if value.isascii():
        return value
    return decoded(value.encode(errors="surrogateescape"), charsets) or UNREADABLE


def decode_words(value: str, charsets: Sequence[str]) -> str:
    """Decode a header's encoded words. One that fails may hold a name, so it is replaced."""

    def decode_run(run: re.Match[str]) -> str:
        try:
            words = decode_header(run[0])
        except HeaderParseError:
            return UNREADABLE
        # A charset may carry a language after a star: "utf-8*pl".
        texts = (
            decoded(content, [(charset or "ascii").partition("*")[0], *charsets])
            for content, charset in words
            if isinstance(content, bytes)
        )
        return "".join(UNREADABLE if text is None else text for text in texts)

    return one_line(_ENCODED_RUN.sub(decode_run, value)).strip()


def one_line(text: str) -> str:
    """Return `text` with a space for each run of control characters."""
    return _CONTROLS.sub(" ", text)


def encode_words(text: str) -> str:
    """Return `text` as it may stand in a header: as it is if possible, else in encoded words."""
    text = one_line(text)
    if text.isascii() and "=?" not in text and max(map(len, text.split(" "))) < _LONGEST_PLAIN_WORD:
        return text
    return Header(text, "utf-8").encode(maxlinelen=_ENCODED_WORD_WIDTH).replace("\n", "")


def header_line(name: str, value: str, newline: str) -> bytes:
    """Return a header, folded at spaces."""
    lines = [f"{name}:"]
    for index, word in enumerate(value.split(" ")):
        if index and word and len(lines[-1]) + len(word) >= _LINE_WIDTH:
            lines.append("")
        lines[-1] += f" {word}"
    return (newline.join(lines) + newline).encode(errors="surrogateescape")
