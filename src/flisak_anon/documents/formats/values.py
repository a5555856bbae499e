"""One value of a record: a CSV cell, a JSON string, an HTML attribute.

Exports put whole documents into such values, so each is read as what it turns out to be.
"""

import base64
import io
import re
from collections.abc import Callable
from contextlib import suppress

from flisak_anon.documents.decoding import decoded, encoding_of
from flisak_anon.documents.draft import Draft, Render
from flisak_anon.documents.embedded import read_embedded
from flisak_anon.documents.formats.joined_words import (
    JOINED_WORDS,
    base64_bytes,
    may_hold_name,
    read_link,
)
from flisak_anon.documents.formats.prose import PROSE, read_prose
from flisak_anon.documents.signatures import is_pdf
from flisak_anon.masking.field_labels import kind_under

_LINK = re.compile(r"(?i:https?://|mailto:|tel:|data:\w+/)\S+")
# A login, a file's name or a path: jan.kowalski, CV_Kowalski.pdf.
_RUN_TOGETHER = re.compile(r"(?=.*?(?:[_\\]|[a-z][./-][a-z]))[\w.:/\\-]{1,260}")
# {"a, ["a, [{ and [[
_JSON_START = re.compile(r'\s*(?:\{\s*"|\[\s*["{\[])')
# <?xml version=…, or one element straight inside another: <Klient><NIP>
_XML_START = re.compile(r"\s*<\?xml\s|\s*<[\w:.-]+(?:\s[^<>]*)?>\s*<[\w:]")
# A common end tag, or a tag that has none: </p>, <br>, <img …
_HTML_TAG = re.compile(
    r"</(?:html|body|div|p|span|a|b|i|u|em|strong|font|td|li|h\d)>|<(?:br|hr|p) ?/?>|<img\s", re.I
)
# Lines of 16 or more characters in either alphabet of base64: UGlzemUgSmFuIEtvd2Fsc2tp
_BASE64 = re.compile(r"(?:[A-Za-z0-9+/_-]{16,}+(?:\r?\n)?)++[A-Za-z0-9+/_-]*+={0,2}\s*")
# Lines of headers, with no empty one, up to a header that only a MIME message has.
_MIME_MESSAGE = re.compile(
    r"(?=[\w-]+:)(?:.+\n){1,500}?(?i:mime-version:|content-transfer-encoding:)"
)
# Bytes with no control character among them, or with the byte-order mark of UTF-16.
_TEXT_BYTES = re.compile(rb"[^\x00-\x08\x0e-\x1f]++|(?:\xff\xfe|\xfe\xff).++", re.DOTALL)
# Letters, digits and plain punctuation up to the first space, or to the end: "Paweł, tel. …".
_WORDS = re.compile(r"\s*+[\w!-/:-@\[\]{}„”–]++(?:\s.*)?", re.DOTALL)
# Longer than any key or hash: base64 of this length that is not text is a file.
_SHORTEST_EMBEDDED_FILE = 1024
# The model is not asked about these: "12,50", a UUID, 2024-05-01T10:00:00Z, "true".
_CODE = re.compile(r"[\d\W_]*|[\dA-Fa-f-]{12,}|\d{4}-\d\d-\d\dT[\d:.+-]+Z?|(?i:true|false|null)")


def bare_value(value: str) -> str:
    """Strip the marks with which a spreadsheet keeps a number as text: '0123 or ="0123"."""
    bare = value.strip()
    return bare[2:-1] if bare.startswith('="') and bare.endswith('"') else bare.lstrip("'")


def read_value(draft: Draft, value: str, label: str = "") -> Render:
    """Read a value. Its `label`, a column's header or a key, may say what kind it is."""
    bare = bare_value(value)
    if (kind := kind_under(label, bare)) and not _HTML_TAG.search(value):
        before, _, after = value.partition(bare)
        whole = draft.text(bare, PROSE, label=label, kind=kind)
        return (lambda: before + whole() + after) if before or after else whole
    if _CODE.fullmatch(value):
        return draft.text(value, label=label, read=False)
    if _LINK.fullmatch(value):
        return read_link(draft, value)
    if embedded := _read_embedded(draft, value, label):
        return embedded
    if _RUN_TOGETHER.fullmatch(value):
        return draft.text(value, JOINED_WORDS, label=label, read=may_hold_name)
    return read_prose(draft, value, label=label)


def _read_embedded(draft: Draft, value: str, label: str) -> Render | None:
    # These readers call `read_value` in their turn, and most values need none of them.
    if _JSON_START.match(value):
        from flisak_anon.documents.formats.json_text import InvalidJsonError, read_json

        with suppress(InvalidJsonError), draft.embedded():
            return read_json(draft, value, label)
    if _MIME_MESSAGE.match(value):
        from flisak_anon.documents.mail.message import read_message

        with draft.embedded():
            message = read_message(draft, value.encode(errors="replace"), transcoded=True)
        return lambda: message().decode(errors="replace")
    if _HTML_TAG.search(value) and not value.startswith("<?xml"):
        from flisak_anon.documents.formats.html_text import read_html

        with draft.embedded():
            return read_html(draft, value, label)
    if _XML_START.match(value):
        from flisak_anon.documents.formats.xml_text import read_xml

        with draft.attempt(), draft.embedded():
            return read_xml(draft, value)
    return _read_base64(draft, value, label) if _BASE64.fullmatch(value) else None


def text_in_base64(encoded: str) -> str | None:
    """Return the text that base64 encodes, in any encoding; None for a file, key or hash."""
    content = base64_bytes(encoded)
    if content is None or not _TEXT_BYTES.fullmatch(content):
        return None
    text = decoded(content)
    if text is None or not "".join(text.split()).isprintable():
        return None
    # A few random bytes often pass for cp1250, but seldom for words in it.
    return text if text.encode() in content or _WORDS.fullmatch(text) else None


def _read_base64(draft: Draft, value: str, label: str) -> Render | None:
    content = base64_bytes(value) or b""
    edited: Callable[[], bytes]
    if (text := text_in_base64(value)) is not None and not is_pdf(io.BytesIO(content)):
        encoding = encoding_of(content)
        with draft.embedded():
            inner = read_value(draft, text, label)
        edited = lambda: encoding.mark() + encoding.encode(inner())  # noqa: E731
    elif len(value) < _SHORTEST_EMBEDDED_FILE:
        return None
    elif file := read_embedded(draft, content):
        edited = file.render
    else:
        return str
    encode = base64.urlsafe_b64encode if re.search("[-_]", value) else base64.b64encode
    return lambda: value if (new := edited()) == content else encode(new).decode()
