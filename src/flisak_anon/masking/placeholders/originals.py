"""What the placeholders of each masked text replaced, so that the text can come back exactly."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from pathlib import PurePath

# What one text's placeholders replaced, for each time that the text arose.
Turns = list[list[str]]
_UNNAMED = ""


class Originals:
    """Finds a masked text by its hash, and tells texts that masked alike apart by their file."""

    def __init__(self, texts: dict[str, dict[str, Turns]] | None = None) -> None:
        self.texts = texts or {}
        """The turns by the masked text's hash, and then by the path of the file that holds it."""
        self._source = _UNNAMED
        self._met_in_source: set[str] = set()
        self._by_ending: dict[tuple[str, ...], str] | None = None

    def begin_document(self, source: str | None) -> None:
        """File the next texts under a path."""
        self._source = source or _UNNAMED
        self._met_in_source = set()

    def remember(self, masked: str, values: list[str]) -> None:
        """Record what each placeholder of a masked text replaced."""
        digest = _digest_of(masked)
        sources = self.texts.setdefault(digest, {})
        turns = sources.pop(self._source, [])  # Putting it back makes it the latest.
        if self._source != _UNNAMED and digest not in self._met_in_source:
            # The file is being written again, so its earlier content no longer counts.
            self._met_in_source.add(digest)
            self._by_ending, turns = None, []
        turns.append(values)
        sources[self._source] = turns

    def recall(
        self, masked: str, seen: Counter[str] | None, source: str | None
    ) -> Sequence[str] | None:
        """Return what a text's placeholders replaced: in turn with `seen`, or else most lately."""
        digest = _digest_of(masked)
        sources = self.texts.get(digest)
        if not sources:
            return None
        turns = sources.get(self._closest(source)) or next(reversed(sources.values()))
        if seen is None:
            return turns[-1]
        seen[digest] += 1
        return turns[min(seen[digest], len(turns)) - 1]

    def _closest(self, source: str | None) -> str:
        """Return the known path that shares the longest ending with one: folders get moved."""
        if not source:
            return _UNNAMED
        if self._by_ending is None:
            known = {path: None for sources in self.texts.values() for path in sources}
            self._by_ending = {ending: path for path in known for ending in _endings(path)}
        found = (self._by_ending.get(ending) for ending in _endings(source))
        return next(filter(None, found), _UNNAMED)


def _endings(path: str) -> list[tuple[str, ...]]:
    parts = PurePath(path).parts[-32:]
    return [parts[start:] for start in range(len(parts))]


def _digest_of(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()
