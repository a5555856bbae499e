"""A classifier that keeps its answers, so that further questions cost no second pass."""

from collections.abc import Sequence

from flisak_anon.masking.models.classifier import Classifier, Floats, Integers


class RememberingClassifier:
    """Records every window's logits, and reuses them only once `recalls` is set.

    Until then each window is really read, so that a timing never counts a cached text.
    """

    def __init__(self, classifier: Classifier) -> None:
        self.labels = classifier.labels
        self.longest_window = classifier.longest_window
        self.defaults = classifier.defaults
        self.tokenise = classifier.tokenise
        self.recalls = False
        self._classifier = classifier
        self._answers: dict[bytes, Floats] = {}

    def logits(self, windows: Sequence[Integers]) -> list[Floats]:
        """Read one batch."""
        unread = [w for w in windows if not (self.recalls and w.tobytes() in self._answers)]
        if unread:
            keys = [window.tobytes() for window in unread]
            self._answers.update(zip(keys, self._classifier.logits(unread), strict=True))
        return [self._answers[window.tobytes()] for window in windows]

    def forget(self) -> None:
        """Free the answers, and go back to reading every window."""
        self._answers.clear()
        self.recalls = False
