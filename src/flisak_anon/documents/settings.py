"""The formats, and how files are to be read."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import PurePath

from flisak_anon.errors import BadInputError


class Format(StrEnum):
    """A kind of file that can be masked."""

    TEXT = "text"
    EML = "eml"
    MBOX = "mbox"
    HTML = "html"
    JSON = "json"
    JSONL = "jsonl"
    CSV = "csv"


EXTENSIONS = {
    **dict.fromkeys((".txt", ".text", ".md", ".log"), Format.TEXT),
    ".eml": Format.EML,
    **dict.fromkeys((".mbox", ".mbx"), Format.MBOX),
    **dict.fromkeys((".html", ".htm", ".xhtml"), Format.HTML),
    ".json": Format.JSON,
    **dict.fromkeys((".jsonl", ".ndjson"), Format.JSONL),
    **dict.fromkeys((".csv", ".tsv"), Format.CSV),
}
OFFICE_EXTENSIONS = frozenset({
    ".doc", ".docx", ".docm", ".dotx", ".rtf", ".odt", ".pages", ".xls", ".xlsx", ".xlsm", ".xlsb",
    ".ods", ".numbers", ".ppt", ".pptx", ".odp", ".msg", ".pst", ".ost",
})  # fmt: skip
_SIGNATURES = {
    b"%PDF-": "a PDF",
    b"PK\x03\x04": "an office file or a ZIP archive",
    b"\xd0\xcf\x11\xe0": "an office file",
    b"!BDN": "an Outlook data file",
    b"{\\rtf": "an RTF document",
}
_EXPORT_IT = "Export it as text, HTML, CSV, .eml or mbox, and mask that."


@dataclass(frozen=True, kw_only=True)
class Settings:
    """How files are read. What is hidden in them is the `Anonymiser`'s choice."""

    format: Format | None = None
    """Overrides the extension."""
    encoding: str = "utf-8-sig"
    """Of text files, and of mail that does not declare its own."""
    columns: tuple[str, ...] = ()
    """The CSV columns to mask, by header or by number from 1; all of them if empty."""
    keep_attachments: bool = False
    """Keep, unmasked, the attachments that cannot be read."""
    skip_bad_messages: bool = False
    """Leave a mailbox's unreadable messages out, rather than refuse the mailbox."""

    def __post_init__(self) -> None:
        try:
            "".encode(self.encoding)
        except (LookupError, ValueError):
            raise BadInputError(
                f"There is no text encoding called {self.encoding!r}.",
                "Common ones are utf-8, cp1250, iso-8859-2 and utf-16.",
            ) from None
        if self.format is not None and self.format not in list(Format):
            raise BadInputError(
                f"There is no format called {self.format!r}.", f"Choose from {', '.join(Format)}."
            )


def format_of(name: str, chosen: Format | None) -> Format:
    """Return the format in which to read the file called `name`, or refuse the file."""
    extension = PurePath(name).suffix.lower()
    if extension == ".pdf":
        raise BadInputError("A PDF cannot be masked.", _EXPORT_IT)
    if extension in OFFICE_EXTENSIONS:
        raise BadInputError(f"An office file ({extension}) cannot be masked.", _EXPORT_IT)
    # Apple Mail exports a mailbox as a file called just "mbox".
    known = chosen or EXTENSIONS.get(extension) or (Format.MBOX if name == "mbox" else None)
    if known is None:
        raise BadInputError(
            "The extension is not that of a format that can be masked.",
            f"If the file is one of {', '.join(Format)}, say which with --format.",
        )
    return Format(known)


def refuse_binary(start: bytes) -> None:
    """Refuse a PDF or office file by its first bytes, whatever it is called."""
    for signature, what in _SIGNATURES.items():
        if start.startswith(signature):
            raise BadInputError(f"This is {what}, which cannot be masked.", _EXPORT_IT)
