"""Address headers. All that is not an address is taken for a name, so nothing goes unread."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from email.utils import quote

from flisak_anon.documents.draft import Draft, Render, rewritten
from flisak_anon.documents.escapes import (
    MASKED_DOMAIN,
    PLACEHOLDER_IN_ADDRESS,
    Escapes,
    apply_edits,
    in_address,
    placeholder_of,
)
from flisak_anon.documents.formats.prose import ENCODED_WORD
from flisak_anon.documents.mail.header_text import decode_words, encode_words, one_line
from flisak_anon.languages.morphology import look_up
from flisak_anon.languages.packs import phrases
from flisak_anon.masking.field_labels import is_role_name

_TOKEN = re.compile(
    # jan@example.com, "jan k"@example.com and jan@[192.0.2.1], with no angle brackets
    r'(?P<bare>(?:"[^"]{1,64}"|(?!=\?)[^\s"<>(),;:@]{1,200}+)@(?:\[[^\]]{1,60}\]|[^\s"<>(),;:]+))'
    # "Kowalski, Jan" and <jan@example.com>
    rf'|{ENCODED_WORD}|"(?P<quoted>(?:[^"\\]|\\.)*+)"|<(?P<angled>[^<>]*+)>'
    # (Jan Kowalski), a separator, a word, or any other character
    r'|(?P<comment>\([^()]*+\))|(?P<separator>[,;:])|(?:[^\s"<>(),;:\\]|\\.)++|.'
)
_NO_RECIPIENTS = re.compile(r"(?i)undisclosed[- ]recipients")
# In "Jan Kowalski | Orlen", "Jan Kowalski via Teams" and "Jan Kowalski (Kadry)", only what comes
# first is surely the name.
_END_OF_NAME = re.compile(
    rf"\s(?:[-–—|/]|{'|'.join(sorted(phrases('senders_via')))})\s|[|(\[]|(?<=\s)<"
)
# The name in "Jan Kowalski@Orlen", as some Exchange servers write it.
_NAME_AT_SITE = re.compile(r"([^\s@]+(?: [^\s@]+)+)@[^.]*$")
_IN_BRACKETS = re.compile(r"\(([^\W\d_]+)\)")  # The one word of "(Gus)".
# The "jan.kowalski" of jan.kowalski7@example.com.
_NAME_IN_ADDRESS = re.compile(r"((?:[^\W\d_]{2,}[._-])+[^\W\d_]{3,})\d*@")
_MASKED_ADDRESS = Escapes(re.compile(PLACEHOLDER_IN_ADDRESS), placeholder_of)


def read_addresses(
    draft: Draft, value: str, charsets: Sequence[str], hint: Callable[[str], None]
) -> Render:
    """Read a list of mailboxes. `hint` gets "Jan Kowalski" for jan.kowalski@example.com."""
    mailboxes = []
    for raw_name, raw_address in _split(value):
        name = unicodedata.normalize("NFC", decode_words(raw_name, charsets)).strip("'\" ")
        address = decode_words(raw_address, charsets)
        if not name and (local_part := _NAME_IN_ADDRESS.match(address)):
            hint(re.sub(r"[._]", " ", local_part[1]).title())
        mailboxes.append((_read_name(draft, name), _read_address(draft, address)))
    return lambda: ", ".join(_format_mailbox(name(), address()) for name, address in mailboxes)


def _split(value: str) -> Iterator[tuple[str, str]]:
    """Yield (name, address). An unquoted "Kowalski, Jan <…>" is one mailbox, as it was meant."""
    name: list[str] = []
    address: str | None = None
    for token in _TOKEN.finditer(value):
        match token.lastgroup:
            case "bare" | "angled":
                if address and token.lastgroup == "angled":
                    name.append(address)
                elif address:
                    yield "".join(name), address
                    name = []
                address = token[token.lastgroup].strip().removeprefix("mailto:")
            case "separator" if address is not None or token[0] != ",":
                if address is not None or "".join(name).strip():
                    yield "".join(name), address or ""
                name, address = [], None
            case "quoted":
                name.append(re.sub(r"\\(.)", r"\1", token["quoted"]))
            case "comment" if not "".join(name).strip():
                name = [token[0][1:-1]]
            case _:
                name.append(token[0])
    if address is not None or "".join(name).strip(" ,"):
        yield "".join(name), address or ""


def _read_address(draft: Draft, address: str) -> Render:
    if draft.restoring:
        return draft.text(address, _MASKED_ADDRESS)
    passage = draft.add(address, kind="EMAIL")

    def render() -> str:
        edits = [edit._replace(text=in_address(edit.text)) for edit in passage.edits]
        # The whole address is replaced, even if only part of it was found: VERP addresses such as
        # bounce-jan=example.com@example.net hold a second address in front.
        return next((edit.text for edit in edits if "@" in edit.text), apply_edits(address, edits))

    return render


def _read_name(draft: Draft, name: str) -> Render:
    if _NO_RECIPIENTS.fullmatch(name):
        return lambda: name
    end = cut.start() if (cut := _END_OF_NAME.search(name)) else len(name)
    person = at_site[1] if (at_site := _NAME_AT_SITE.match(name, 0, end)) else name[:end].rstrip()
    if not person or (is_role_name(person) and not draft.restoring):
        return draft.text(name)
    parts = [(0, len(person), draft.text(person, kind="PERSON"))]
    other = _IN_BRACKETS.search(name, len(person))
    if other and _is_other_name(other[1], person):
        start, end = other.span(1)
        parts.append((len(person), start, draft.text(name[len(person) : start])))
        parts.append((start, end, draft.text(other[1], kind="PERSON")))
    rest = parts[-1][1]
    return rewritten(name, [*parts, (rest, len(name), draft.text(name[rest:]))])


def _is_other_name(word: str, person: str) -> bool:
    """Tell a nickname, or the name in another script, from a department or a firm."""
    is_caseless = word.upper() == word.lower()
    spells_out_initial = re.search(r"\b\w\.?$", person) is not None and word.istitle()
    return not is_role_name(word) and (
        is_caseless or spells_out_initial or look_up(word).first_name
    )


def _format_mailbox(name: str, address: str) -> str:
    phrase = encode_words(name)
    if phrase == name and name and not _NO_RECIPIENTS.fullmatch(name):
        phrase = f'"{quote(name)}"'
    address = one_line(address)
    if not address:
        # A name with no address can only stand as an empty group.
        return f"{phrase}{' ' * phrase.endswith('?=')}:;" if name else "<>"
    if "@" not in address:
        address = f"{re.sub(r'[^A-Za-z0-9_-]', '_', address)}@{MASKED_DOMAIN}"
    return f"{phrase} <{address}>" if name else f"<{address}>"
