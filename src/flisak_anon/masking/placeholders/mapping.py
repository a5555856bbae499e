"""Which value each placeholder stands for. It is as sensitive as the original text."""

from collections import Counter
from pathlib import Path
from typing import Any, Self

from flisak_anon.errors import BadInputError
from flisak_anon.masking.placeholders.ledger import Ledger
from flisak_anon.masking.placeholders.restoring import (
    Replacement,
    Restored,
    put_back,
    reply_replacements,
)
from flisak_anon.masking.placeholders.syntax import PLACEHOLDER, placeholder_kind, without_tags

# `mapping_file` is imported where it is used, so that masking alone does not wait for pydantic.


class Mapping:
    """Pass one to `Anonymiser.mask` to carry numbering on through a thread; it is added to.

    With `exact` off, masked texts are not remembered: they restore to base forms like any other,
    and memory grows only with the number of different values. One mapping serves one thread of
    the program at a time.
    """

    def __init__(self, *, exact: bool = True) -> None:
        self.ledger = Ledger(exact=exact)

    def __repr__(self) -> str:
        return f"<Mapping of {len(self.ledger.values)} values>"

    @property
    def placeholders(self) -> list[str]:
        """The placeholders given out so far."""
        return list(self.ledger.values)

    def join(self, keep: str, other: str) -> None:
        """Declare that two placeholders are one person, or one value.

        From now on masking writes `keep` for both. Texts that hold `other` still restore.
        """
        keep, other = without_tags(keep), without_tags(other)
        if keep not in self.ledger.values or other not in self.ledger.values:
            raise BadInputError(
                "A placeholder to be joined is not in the mapping.",
                "Give two that it lists, spelt like <PERSON_1>.",
            )
        if placeholder_kind(keep) != placeholder_kind(other):
            raise BadInputError(f"{keep} and {other} differ in kind.", "Join two of one kind.")
        self.ledger.join(keep, other)

    def begin_document(self, source: str | Path | None) -> None:
        """Name the file that the next masked texts go to, or None if they go to none.

        Given that path again, `restore` tells apart files whose masked texts are the same.
        """
        self.ledger.originals.begin_document(str(source or ""))

    def restore(
        self, text: str, *, inflect: bool = False, source: str | Path | None = None
    ) -> Restored:
        """Put the values back: exactly for a text masked with this mapping, else as in a reply."""
        return put_back(text, self.replacements(text, inflect=inflect, source=source))

    def restore_reply(self, text: str, *, inflect: bool = False) -> Restored:
        """Put base forms back, or with `inflect` the forms that tags and sentences ask for."""
        return put_back(text, reply_replacements(text, self.ledger, inflect=inflect))

    def replacements(
        self,
        text: str,
        seen: Counter[str] | None = None,
        *,
        inflect: bool = False,
        source: str | Path | None = None,
    ) -> list[Replacement]:
        """Return what `restore` would put where.

        Different originals can give one masked text. Those of the file `source` count, and of
        several the latest. To restore a document part by part, pass the same `seen` each time:
        they then come back in turn.
        """
        values = self.ledger.originals.recall(text, seen, str(source or ""))
        if values is not None:
            spans = [match.span() for match in PLACEHOLDER.finditer(text)]
            if len(spans) == len(values):  # They differ only in a mapping that was edited.
                return [
                    Replacement(*span, value) for span, value in zip(spans, values, strict=True)
                ]
        return reply_replacements(text, self.ledger, inflect=inflect)

    def base_forms(self, text: str) -> list[Replacement]:
        """Return the base form for each placeholder of a text."""
        return reply_replacements(text, self.ledger, inflect=False)

    def to_dict(self) -> dict[str, Any]:
        """Return the JSON form as Python objects. docs/formats.md lists its keys."""
        from flisak_anon.masking.placeholders import mapping_file

        return mapping_file.dump(self.ledger)

    def to_json(self) -> str:
        """Return the JSON form, compact and in ASCII."""
        from flisak_anon.masking.placeholders import mapping_file

        return mapping_file.encode(self.to_dict())

    def save(self, path: str | Path) -> None:
        """Write the JSON form to a file that only its owner can read."""
        from flisak_anon.masking.placeholders import mapping_file

        mapping_file.write(Path(path), self.to_dict())

    @classmethod
    def from_dict(cls, content: object) -> Self:
        """Read what `to_dict` gave, in this or an earlier version, or raise `BadInputError`."""
        from flisak_anon.masking.placeholders import mapping_file

        return cls._of(mapping_file.parse(content))

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """Read what `to_json` gave, or the content of a saved file."""
        from flisak_anon.masking.placeholders import mapping_file

        return cls._of(mapping_file.parse(mapping_file.decode(text)))

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """Read a file that `save` wrote."""
        from flisak_anon.masking.placeholders import mapping_file

        return cls._of(mapping_file.read(Path(path)))

    @classmethod
    def _of(cls, ledger: Ledger) -> Self:
        mapping = cls()
        mapping.ledger = ledger
        return mapping
