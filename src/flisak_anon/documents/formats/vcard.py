"""vCard contacts and iCalendar invitations, which share a syntax that folds lines in mid-word."""

import binascii
import re

from flisak_anon.documents.draft import Draft, Render, rewritten
from flisak_anon.documents.escapes import pseudonymous_id
from flisak_anon.documents.formats.joined_words import read_link
from flisak_anon.documents.formats.values import read_value
from flisak_anon.errors import BadInputError

# A line with its continuations, which begin with a space or follow quoted-printable's "=".
_LINE = re.compile(r"(?:[^\r\n]++|\r?\n[ \t]|(?<==)\r?\n(?![A-Za-z-]+[;:]))++")
# item1.TEL;TYPE="cell":601 234 567 gives the group and name, the name, the parameters, the value.
_PROPERTY = re.compile(r'((?:\w+\.)?([A-Za-z0-9-]+))((?:;(?:"[^"]*+"|[^";:])*+)*+):(.*)', re.DOTALL)
# ;CN="Adam Grzmot"
_PARAMETER = re.compile(r';([\w-]+)=("[^"]*"|[^;]*)')
# "Mróz" and "Ewa" in N:Mróz;Ewa
_COMPONENT = re.compile(r"(?:[^\\;]|\\.)++")
_STRUCTURE = frozenset({
    "BEGIN", "END", "VERSION", "METHOD", "CALSCALE", "DTSTART", "DTEND", "DTSTAMP", "DUE",
    "DURATION", "CREATED", "LAST-MODIFIED", "REV", "SEQUENCE", "STATUS", "TRANSP", "CLASS",
    "PRIORITY", "RRULE", "RDATE", "EXDATE", "RECURRENCE-ID", "TRIGGER", "ACTION", "TZID", "TZNAME",
    "TZOFFSETFROM", "TZOFFSETTO",
})  # fmt: skip
_STRUCTURAL_PARAMETERS = frozenset({
    "TYPE", "VALUE", "TZID", "ROLE", "PARTSTAT", "RSVP", "CUTYPE", "LANGUAGE", "PREF", "RELATED",
    "FMTTYPE",
})  # fmt: skip
# The label under which each property is read. Any language pack's label for the kind would do.
_LABELS = {
    **dict.fromkeys(("FN", "N", "NICKNAME", "CN"), "nazwisko"),
    "TEL": "telefon",
    "EMAIL": "e-mail",
    "BDAY": "data urodzenia",
    "ADR": "adres",
    "ORG": "firma",
}
_FOLD_WIDTH = 70


def read_vcard(draft: Draft, source: str) -> Render:
    """Read a vCard or an iCalendar file. A line is written anew only if it changes."""
    newline = "\r\n" if "\r\n" in source else "\n"
    lines = _LINE.finditer(source.removeprefix("\ufeff"))
    parts = [(*line.span(), _read_line(draft, line[0], newline)) for line in lines]
    return rewritten(source.removeprefix("\ufeff"), parts)


def _read_line(draft: Draft, line: str, newline: str) -> Render:
    draft.count_pieces()
    match = _PROPERTY.fullmatch(re.sub(r"\r?\n[ \t]", "", line))
    if match is None:
        return draft.text(line)
    head, name, parameters, value = match[1], match[2].upper(), match[3], match[4]
    if name in _STRUCTURE:
        return lambda: line
    if re.search(r"(?i);(?:ENCODING=B|BASE64)", parameters):
        stays = draft.keeps_attachment()
        return lambda: line if stays else f"{head}:"
    if "QUOTED-PRINTABLE" in parameters.upper():
        parameters, value = _unquoted_printable(parameters, value)
    edited_parameters = rewritten(
        parameters,
        [
            (*found.span(2), _read_parameter(draft, found[1].upper(), found[2]))
            for found in _PARAMETER.finditer(parameters)
            if found[1].upper() not in _STRUCTURAL_PARAMETERS
        ],
    )
    edited_value = _read_property(draft, name, value)

    def render() -> str:
        edited = f"{head}{edited_parameters()}:{edited_value()}"
        if edited == match[0]:
            return line
        pieces = (edited[at : at + _FOLD_WIDTH] for at in range(0, len(edited), _FOLD_WIDTH))
        return f"{newline} ".join(pieces)

    return render


def _unquoted_printable(parameters: str, value: str) -> tuple[str, str]:
    charset = re.search(r"(?i);CHARSET=([\w-]+)", parameters)
    try:
        text = binascii.a2b_qp(value.encode()).decode(charset[1] if charset else "utf-8")
    except (LookupError, ValueError):
        raise BadInputError("A vCard does not fit its charset.", "Export it again.") from None
    rest = re.sub(r"(?i);(?:CHARSET=[\w-]+|(?:ENCODING=)?QUOTED-PRINTABLE)", "", parameters)
    return rest, re.sub(r"\r?\n", r"\\n", text)


def _read_parameter(draft: Draft, name: str, raw: str) -> Render:
    text = raw.strip('"')
    edited = read_value(draft, text, _LABELS.get(name, ""))
    return lambda: raw if edited() == text else '"' + edited().replace('"', "'") + '"'


def _read_property(draft: Draft, name: str, value: str) -> Render:
    if name == "UID" and not draft.restoring:
        return lambda: pseudonymous_id(value)
    if re.match(r"(?i)mailto:|https?:|tel:|data:", value):
        return read_link(draft, value)
    if name not in ("N", "ADR", "ORG"):
        return _read_text(draft, value, _LABELS.get(name, ""))
    components = _COMPONENT.finditer(value)
    return rewritten(
        value, [(*each.span(), _read_text(draft, each[0], _LABELS[name])) for each in components]
    )


def _read_text(draft: Draft, raw: str, label: str) -> Render:
    text = re.sub(r"\\(.)", lambda escape: "\n" if escape[1] in "nN" else escape[1], raw)
    edited = read_value(draft, text, label)

    def render() -> str:
        new = edited()
        return raw if new == text else re.sub(r"([\\;,])", r"\\\1", new).replace("\n", "\\n")

    return render
