"""Writing a network as a model folder, and holding the int8 graph to what torch computes."""

import json
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import torch

from flisak_anon.atomic import write_atomically
from flisak_anon.bundle import layout
from flisak_anon.bundle.hashing import file_sha256
from flisak_anon.bundle.parity import INT8_TOLERANCE, moved_probability
from flisak_anon.bundle.tagger_record import TaggerParity, TaggerProbe
from flisak_anon.errors import CheckFailedError
from flisak_anon.masking.models.tagger.classifier import WordTagger
from flisak_anon.masking.models.tagger.features import FEATURES_VERSION, split_rows
from flisak_anon.training.tagger.graph import write_graph
from flisak_anon.training.tagger.network import Network

# The probes ship with the model, so they are written here rather than taken from training data.
_PROBES = (
    "Szanowna Pani Doroto,\n\nfaktura od Zbigniewa Żółtowskiego czeka w Łodzi od 3.04.2019.",
    "Could you ask Helen O'Neill at Northwind to call <PHONE_1>? dzięki, tomek",
    "ZAMÓWIENIE\tОксана Мельник\tوصل أحمد إلى القاهرة\tHerr Jürgen Weiß",
)


def export(
    network: Network,
    labels: Sequence[str],
    masking: Mapping[str, Any],
    tables: Path,
    folder: Path,
) -> None:
    """Fill `folder` with the graph, a copy of the tables in `tables`, and the configuration."""
    for name in layout.TAGGER_TABLES:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(tables / name, folder / name)
    config = {
        "model_type": "flisak-word-tagger",
        "features_version": FEATURES_VERSION,
        "id2label": dict(enumerate(labels)),
        "label2id": {label: index for index, label in enumerate(labels)},
        "network": network.size.model_dump(),
        "flisak_anon": dict(masking),
    }
    write_atomically(folder / layout.CONFIG, json.dumps(config, indent=2) + "\n")
    # A model is known by its graph's hash. With these inside, that hash covers the tables too.
    hashes = {name: file_sha256(folder / name) for name in layout.TAGGER_TABLES}
    write_atomically(folder / layout.QUANTISED_ONNX, write_graph(network, hashes))
    _write_parity(network, folder)


def _write_parity(network: Network, folder: Path) -> None:
    tagger, probes = WordTagger(folder, use_dictionary=False), []
    for text in _PROBES:
        rows = tagger.tokenise(text).ids
        with torch.no_grad():
            logits = network(*(torch.from_numpy(part)[None] for part in split_rows(rows)))[0]
        moved = moved_probability(tagger.logits([rows])[0], logits.numpy())
        if not moved <= INT8_TOLERANCE:
            raise CheckFailedError(
                f"In int8, {moved:.1%} of a word's probability moves to other labels, "
                f"and {INT8_TOLERANCE:.0%} is allowed.",
                "Train for longer: an undecided model is the one that rounding moves.",
            )
        probes.append(TaggerProbe(text=text, logits=logits.double().round(decimals=4).tolist()))
    parity = TaggerParity(probes=tuple(probes))
    write_atomically(folder / layout.PARITY, parity.model_dump_json() + "\n")
