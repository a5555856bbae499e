"""Which value each placeholder stands for. It is as sensitive as the original text."""

from collections import Counter
from pathlib import Path
from typing import Self

from flisak_anon.masking.kinds import PERSON
from flisak_anon.masking.placeholders.ledger import Ledger, digest_of
from flisak_anon.masking.placeholders.restoring import Replacement, Restored, put_back
from flisak_anon.masking.placeholders.syntax import PLACEHOLDER, comparable


class Mapping:
    """Pass one to `Anonymiser.mask` to carry numbering on through a thread; it is added to.

    With `exact` off, masked texts are not remembered: they restore to base forms like any other,
    and memory grows only with the number of different values.
    """

    def __init__(self, *, exact: bool = True) -> None:
        self.ledger = Ledger(exact=exact)

    def __repr__(self) -> str:
        return f"<Mapping of {len(self.ledger.base_forms)} values>"

    @property
    def placeholders(self) -> list[str]:
        """The placeholders given out so far."""
        return list(self.ledger.base_forms)

    def restore(self, text: str) -> Restored:
        """Put the values back: exactly for a text masked with this mapping, else as base forms."""
        return put_back(text, self.replacements(text))

    def replacements(self, text: str, seen: Counter[str] | None = None) -> list[Replacement]:
        """Return what `restore` would put where.

        Different originals can give one masked text, and then the latest counts. To restore a
        document part by part, pass the same `seen` each time: they then come back in turn.
        """
        replacements = self.base_forms(text)
        if not replacements or not (
            originals := self.ledger.originals.get(digest := digest_of(text))
        ):
            return replacements
        turn = -1
        if seen is not None:
            turn = min(seen[digest], len(originals) - 1)
            seen[digest] += 1
        if len(originals[turn]) != len(replacements):  # an edited file
            return replacements
        pairs = zip(replacements, originals[turn], strict=True)
        return [Replacement(start, end, value) for (start, end, _), value in pairs]

    def base_forms(self, text: str) -> list[Replacement]:
        """Return the base form for each placeholder of a text."""
        self.ledger.settle_base_forms()
        return [
            Replacement(
                *match.span(),
                self.ledger.base_forms.get(
                    match[0], match[0] if match[0] in self.ledger.literals else None
                ),
            )
            for match in PLACEHOLDER.finditer(text)
        ]

    def save(self, path: str | Path) -> None:
        """Write a file that only its owner can read."""
        from flisak_anon.masking.placeholders import mapping_file

        self.ledger.settle_base_forms()
        spellings: dict[str, list[str]] = {name: [] for name in self.ledger.base_forms}
        for (_, value, sex), name in self.ledger.spellings.items():
            if not sex:
                spellings[name].append(value)
        content = {
            "values": {
                name: {"base_form": base, "spellings": spellings[name]}
                for name, base in self.ledger.base_forms.items()
            },
            "names": self.ledger.names,
            "literals": sorted(self.ledger.literals),
            "texts": self.ledger.originals,
        }
        mapping_file.write(Path(path), content)

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """Read a file that `save` wrote."""
        from flisak_anon.masking.placeholders import mapping_file

        stored = mapping_file.read(Path(path))
        mapping = cls()
        for name, value in stored.values.items():
            mapping.ledger.base_forms[name] = value.base_form
            kind = name[1:].rpartition("_")[0]
            mapping.ledger.spellings.update({(kind, one, ""): name for one in value.spellings})
        for name, written, sex, _ in stored.names:
            mapping.ledger.spellings[PERSON, comparable(PERSON, written), sex] = name
        mapping.ledger.names = list(stored.names)
        mapping.ledger.literals = set(stored.literals)
        mapping.ledger.originals = {digest: list(turns) for digest, turns in stored.texts.items()}
        return mapping
