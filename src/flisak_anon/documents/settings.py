"""How files are to be read."""

from dataclasses import dataclass

from flisak_anon.documents.registry import Format
from flisak_anon.errors import BadInputError

__all__ = ["ANY_ENCODING", "Format", "Settings"]

ANY_ENCODING = "utf-8-sig"


@dataclass(frozen=True, kw_only=True)
class Settings:
    """How files are read. What is hidden in them is the `Anonymiser`'s choice."""

    format: Format | None = None
    """Overrides the extension."""
    encoding: str = ANY_ENCODING
    """For text files, and mail parts that declare none. The default detects each one's encoding."""
    columns: tuple[str, ...] = ()
    """The CSV columns to mask, by header or by number from 1; all of them if empty."""
    keep_attachments: bool = False
    """Keep, unmasked, the attachments that cannot be read."""
    skip_bad_messages: bool = False
    """Leave a mailbox's unreadable messages out, rather than refuse the mailbox."""
    inflect: bool = False
    """When restoring, put each name in the grammatical case that its sentence needs."""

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

    @property
    def named_encoding(self) -> str | None:
        """The encoding that the user asked for, or None if it is to be recognised."""
        return None if self.encoding == ANY_ENCODING else self.encoding
