"""The headers that an Outlook message would have as ordinary mail."""

import re
from collections.abc import Iterator
from email.utils import format_datetime, quote

from flisak_anon.documents import limits
from flisak_anon.documents.mail.header_text import encode_words, one_line
from flisak_anon.documents.outlook.properties import PidTag, Properties

_MOST_RECIPIENTS = 2_048  # The format's own limit.
_RECIPIENT_HEADERS = {1: "To", 2: "Cc", 3: "Bcc"}
_IMPORTANCE = {0: "low", 2: "high"}
_IDENTIFIERS = {
    "Message-ID": PidTag.INTERNET_MESSAGE_ID,
    "In-Reply-To": PidTag.IN_REPLY_TO_ID,
    "References": PidTag.INTERNET_REFERENCES,
}
_EXCHANGE_DOMAIN = "exchange.invalid"


def headers_of(message: Properties) -> list[tuple[str, str]]:
    """Return a message's headers, each fit to be written as it is."""
    transport = message.text(PidTag.TRANSPORT_MESSAGE_HEADERS)
    sent = message.time(PidTag.CLIENT_SUBMIT_TIME) or message.time(PidTag.MESSAGE_DELIVERY_TIME)
    reply_names = message.text(PidTag.REPLY_RECIPIENT_NAMES).split(";")
    reply_to = ", ".join(filter(None, (_mailbox(name, "") for name in reply_names)))
    headers = [
        *_authors(message, _as_sent("From", transport)),
        ("Reply-To", _as_sent("Reply-To", transport) or reply_to),
        *_recipients(message),
        ("Subject", encode_words(message.text(PidTag.SUBJECT))),
        ("Date", _as_sent("Date", transport) or (format_datetime(sent) if sent else "")),
        *((name, one_line(message.text(tag))) for name, tag in _IDENTIFIERS.items()),
        ("Importance", _IMPORTANCE.get(message.number(PidTag.IMPORTANCE, default=1), "")),
        ("MIME-Version", "1.0"),
    ]
    return [(name, value) for name, value in headers if value]


def _as_sent(name: str, transport: str) -> str:
    """Return one of the headers with which the message arrived, if Outlook kept them."""
    own = re.split(r"\n\r?\n", transport.strip(), maxsplit=1)[0]
    # The header's line, and the indented lines that continue it.
    found = re.search(rf"^{name}:(.*(?:\n[ \t].*)*)", own, re.IGNORECASE | re.MULTILINE)
    return " ".join(one_line(found[1]).split()) if found else ""


def _authors(message: Properties, as_sent: str) -> Iterator[tuple[str, str]]:
    """Yield From and, if a delegate sent the message on another's behalf, Sender."""
    sender_name = message.text(PidTag.SENDER_NAME)
    sender = message.text(PidTag.SENDER_SMTP_ADDRESS, PidTag.SENDER_EMAIL_ADDRESS)
    name = message.text(PidTag.SENT_REPRESENTING_NAME) or sender_name
    address = message.text(
        PidTag.SENT_REPRESENTING_SMTP_ADDRESS, PidTag.SENT_REPRESENTING_EMAIL_ADDRESS
    )
    if name == sender_name and "@" not in address:
        address = sender or address
    yield "From", as_sent if "@" in as_sent and "@" not in address else _mailbox(name, address)
    if sender_name and sender_name != name:
        yield "Sender", _mailbox(sender_name, sender)


def _recipients(message: Properties) -> Iterator[tuple[str, str]]:
    folders = message.folders("__recip")
    if len(folders) > _MOST_RECIPIENTS:
        raise limits.past_limit("The message", _MOST_RECIPIENTS, "recipients")
    mailboxes: dict[str, list[str]] = {header: [] for header in _RECIPIENT_HEADERS.values()}
    for recipient in map(message.child, folders):
        # The higher bits are flags about delivery.
        header = _RECIPIENT_HEADERS.get(recipient.number(PidTag.RECIPIENT_TYPE) & 0xF, "To")
        address = recipient.text(PidTag.SMTP_ADDRESS, PidTag.EMAIL_ADDRESS)
        mailboxes[header].append(_mailbox(recipient.text(PidTag.DISPLAY_NAME), address))
    return ((header, ", ".join(filter(None, each))) for header, each in mailboxes.items())


def _mailbox(name: str, address: str) -> str:
    name, address = one_line(name).strip("' "), one_line(address).strip()
    if not address and "@" in name and " " not in name:
        address = name
    if address.startswith("/") or (address and "@" not in address):
        # Within Exchange, an address is a path: /O=FIRM/OU=…/CN=RECIPIENTS/CN=JKOWALSKI.
        alias = re.sub(r"[^\w.-]", "", address.rpartition("=")[2], flags=re.ASCII)
        address = f"{alias[-64:] or 'unknown'}@{_EXCHANGE_DOMAIN}"
    phrase = "" if name.lower() == address.lower() else encode_words(name)
    if phrase and phrase == name:
        phrase = f'"{quote(name)}"'
    if not address:
        return f"{phrase} :;" if phrase else ""
    return f"{phrase} <{encode_words(re.sub('[<>]', '', address))}>".strip()
