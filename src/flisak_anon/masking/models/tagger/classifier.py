"""A word tagger's folder as a `Classifier`, whose tokens are whole words."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from flisak_anon.bundle import layout
from flisak_anon.errors import BadInputError
from flisak_anon.masking.models.classifier import Floats, Integers, Tokens
from flisak_anon.masking.models.onnx_model import open_session
from flisak_anon.masking.models.subwords import labels_of
from flisak_anon.masking.models.tagger.features import FEATURES_VERSION, Featuriser, split_rows


class WordTagger:
    """Runs on onnxruntime, with neither torch nor a tokenizer library."""

    # An LSTM has no limit of its own. This one bounds the memory of a call.
    longest_window = 510

    def __init__(self, folder: Path, *, device: str = "cpu", use_dictionary: bool = True) -> None:
        """Without `use_dictionary`, it reads as it does where morfeusz2 is not installed."""
        try:
            config = dict(json.loads((folder / layout.CONFIG).read_text(encoding="utf-8-sig")))
            if config["features_version"] != FEATURES_VERSION:
                raise BadInputError(
                    f"The word tagger in {folder} needs features that this release lacks.",
                    "Upgrade flisak-anon.",
                )
            self.featuriser = Featuriser.load(folder, use_dictionary=use_dictionary)
        except (OSError, EOFError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise BadInputError(
                f"Cannot load the word tagger in {folder}: {type(error).__name__}.",
                f"It needs whole copies of {layout.CONFIG}, {layout.TAGGER_PIECES} and "
                f"{layout.TAGGER_LEXICON}.",
            ) from error
        self.labels = labels_of(config)
        self.defaults: Mapping[str, Any] = config.get("flisak_anon") or {}
        # An LSTM reads word after word, so a second thread has nothing to do within one call.
        self._session = open_session(folder / layout.QUANTISED_ONNX, device, threads=1)

    @property
    def table_hashes(self) -> Mapping[str, str]:
        """The sha256 of each table that the graph was trained with, by file name."""
        return dict(self._session.get_modelmeta().custom_metadata_map)

    def tokenise(self, text: str) -> Tokens:
        """Split a whole text into words."""
        return self.featuriser.read(text)

    def logits(self, windows: Sequence[Integers]) -> list[Floats]:
        """Return for each window a row a word and a column a label."""
        # One window a call: an int8 graph rounds by the range of all that it is given, and a
        # text's result must not depend on its neighbours in a batch.
        inputs = (dict(zip(("ids", "values"), split_rows(rows), strict=True)) for rows in windows)
        return [self._session.run(None, each)[0] for each in inputs]
