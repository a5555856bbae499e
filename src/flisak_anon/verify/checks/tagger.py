"""A word tagger: its tables belong to its graph, and together they give what torch computed."""

from typing import TYPE_CHECKING

from flisak_anon.bundle import layout
from flisak_anon.bundle.parity import INT8_TOLERANCE, moved_probability
from flisak_anon.bundle.tagger_record import TaggerParity, TaggerRecord
from flisak_anon.errors import CheckFailedError
from flisak_anon.verify.context import Context
from flisak_anon.verify.outcomes import CannotCheckError, fail_on, fail_on_library_error
from flisak_anon.verify.probes import read_probes

if TYPE_CHECKING:
    from flisak_anon.masking.models.tagger.classifier import WordTagger

_TRAIN_AGAIN = "Assemble again from the folder that `flisak-anon train` or `tune` wrote."


def check_tables(context: Context) -> str:
    """The graph names the hashes of its tables, so its own hash stands for the whole model."""
    named = _tagger(context).table_hashes
    fail_on(
        [
            f"{name} is not the table that {layout.QUANTISED_ONNX} was trained with"
            for name in layout.TAGGER_TABLES
            if named.get(name) != context.file_entry(name).sha256
        ],
        _TRAIN_AGAIN,
    )
    return f"{layout.QUANTISED_ONNX} names the hashes of both tables."


def check_agreement(context: Context) -> str:
    """From each probe's text, features and graph together give torch's stored results."""
    import numpy as np

    if context.recipe is None and layout.PARITY not in context.local_files:
        raise CannotCheckError(f"There is no {layout.PARITY} with torch's logits.")
    probes, tagger = TaggerParity.read(context.path(layout.PARITY)).probes, _tagger(context)
    with fail_on_library_error("Running the model", _TRAIN_AGAIN):
        served = tagger.logits([tagger.tokenise(probe.text).ids for probe in probes])
        expected = (np.array(probe.logits) for probe in probes)
        # numpy's max keeps a NaN, where Python's would drop it.
        moved = np.max(list(map(moved_probability, served, expected)))
    finding = (
        f"At worst {moved:.2%} of a word's probability moves from torch's, "
        f"where {INT8_TOLERANCE:.0%} may; {len(probes)} texts."
    )
    if not moved <= INT8_TOLERANCE:
        raise CheckFailedError(finding, _TRAIN_AGAIN)
    return finding


def check_coverage(context: Context) -> str:
    """Every word of texts in many scripts gets a score for every label."""
    from flisak_anon.masking.models.reading import read_windows, tokenise

    tagger, texts = _tagger(context), read_probes().all.values()
    windows = [rows for text in texts if len(rows := tokenise(tagger, text).ids)]
    read_windows(tagger, windows, 1, lambda probabilities: probabilities)
    return f"All {sum(map(len, windows)):,} words of {len(texts)} probe texts are scored."


def check_record(context: Context) -> str | None:
    """The record of training is of this very graph."""
    if layout.TAGGER_RECORD not in context.local_files:
        return None
    sha256 = context.file_entry(layout.QUANTISED_ONNX).sha256
    if TaggerRecord.read(context.path(layout.TAGGER_RECORD)).onnx_sha256 != sha256:
        raise CheckFailedError(
            f"{layout.QUANTISED_ONNX} is not the file that {layout.TAGGER_RECORD} records.",
            _TRAIN_AGAIN,
        )
    return f"{layout.TAGGER_RECORD} names this file, {sha256}."


def _tagger(context: Context) -> "WordTagger":
    for name in context.kind.files_to_load:
        context.path(name)
    return context.in_background(_load, context).result()


def _load(context: Context) -> "WordTagger":
    from flisak_anon.bundle.onnx_graph import read_graph
    from flisak_anon.masking.models.tagger.classifier import WordTagger

    read_graph(context.path(layout.QUANTISED_ONNX))  # It refuses a graph that reads other files.
    # The probes were recorded without morfeusz2, so that they hold wherever they are checked.
    return WordTagger(context.folder, use_dictionary=False)


CHECKS = {
    "tables": check_tables,
    "agreement": check_agreement,
    "coverage": check_coverage,
    "record": check_record,
}
