"""The text that a model reads. Training builds it in the same way, so the two cannot differ."""

from flisak_anon.masking.findings import Finding, outside
from flisak_anon.masking.identifiers import find_identifiers
from flisak_anon.masking.kinds import MODEL_KINDS
from flisak_anon.masking.placeholders.syntax import PLACEHOLDER, with_placeholders
from flisak_anon.masking.view import normalise


class ModelInput:
    """`text` is the normalised view of the original, with placeholders for its identifiers.

    Every kind of identifier is replaced, whichever kinds the user hides. Addresses and dates stay,
    because the model looks for them too. `context` is a field's label as it would stand before
    the value, such as "last name: ". It opens `text`, and has no place in the original.
    """

    def __init__(self, original: str, context: str = "") -> None:
        self.context = context
        self.view = normalise(original)
        self.literals = [match.span() for match in PLACEHOLDER.finditer(self.view.text)]
        """The placeholders that the original already held, at their offsets in the view."""
        self.identifiers = list(outside(self._find_identifiers(), self.literals))
        """What the identifier patterns found, at its offsets in the view."""
        replaced = [found for found in self.identifiers if found.kind not in MODEL_KINDS]
        self._staged = with_placeholders(self.view.text, replaced)
        self.text = context + self._staged.text

    @property
    def replacements(self) -> list[tuple[int, int]]:
        """Where the placeholder of each identifier stands in `text`."""
        shift = len(self.context)
        return [(start + shift, end + shift) for start, end in self._staged.replacements]

    def to_view(self, start: int, end: int) -> tuple[int, int]:
        """Map a span of `text` to the normalised view."""
        return self._staged.to_original(start - len(self.context), end - len(self.context))

    def to_original(self, start: int, end: int) -> tuple[int, int]:
        """Map a span of `text` to the original."""
        return self.view.to_original(*self.to_view(start, end))

    def from_original(self, start: int, end: int) -> tuple[int, int]:
        """Map a span of the original, such as a gold label, to `text`."""
        start, end = self._staged.from_original(*self.view.from_original(start, end))
        return start + len(self.context), end + len(self.context)

    def _find_identifiers(self) -> list[Finding]:
        shift = len(self.context)
        return [
            found._replace(start=max(found.start - shift, 0), end=found.end - shift)
            for found in find_identifiers(self.context + self.view.text)
            if found.end > shift
        ]
