"""What the placeholders of each masked text replaced, so that the text can come back exactly."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from pathlib import PurePath
from typing import BinaryIO

# What one masked text's placeholders replaced: a list for each time that masking wrote that text.
Turns = list[list[str]]
_UNNAMED = ""


class Originals:
    """Finds a masked text by its hash, and tells texts that masked alike apart by their file."""

    def __init__(self, texts: dict[str, dict[str, Turns]] | None = None) -> None:
        self.texts = texts or {}
        """The turns by the masked text's hash, and then by the document that holds it."""
        self._source = _UNNAMED
        self._met_in_source: Counter[str] = Counter()
        self._by_ending: dict[tuple[str, ...], str] | None = None

    def begin_document(self, source: str | None) -> None:
        """File the next texts under a path."""
        self._source = source or _UNNAMED
        self._met_in_source = Counter()

    def end_document(self, masked: BinaryIO) -> None:
        """File the texts of a document that has no path under the hash of its masked bytes."""
        if self._source == _UNNAMED and self._met_in_source:
            name = _name_by_content(masked)
            for digest, count in self._met_in_source.items():
                sources = self.texts[digest]
                sources[name] = sources[_UNNAMED][-count:]
                del sources[_UNNAMED][-count:]
                if not sources[_UNNAMED]:
                    del sources[_UNNAMED]
            self._by_ending = None
        self.begin_document(None)

    def source_of(self, masked: BinaryIO, path: str | None) -> str | None:
        """Return the name under which a masked document was filed: its path, or else its hash."""
        if path and self._closest(path) == path:
            return path
        return self._closest(_name_by_content(masked)) or path

    def remember(self, masked: str, values: list[str]) -> None:
        """Record what each placeholder of a masked text replaced."""
        digest = _digest_of(masked)
        sources = self.texts.setdefault(digest, {})
        turns = sources.pop(self._source, [])  # Putting it back makes it the latest.
        if self._source != _UNNAMED and digest not in self._met_in_source:
            # The file is being written again, so its earlier content no longer counts.
            self._by_ending, turns = None, []
        self._met_in_source[digest] += 1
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


def _name_by_content(masked: BinaryIO) -> str:
    """Hash a whole stream, and leave its position as it was."""
    position, digest = masked.tell(), hashlib.sha256()
    masked.seek(0)
    while block := masked.read(2**20):
        digest.update(block)
    masked.seek(position)
    return f"sha256-{digest.hexdigest()}"


def _digest_of(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()
