"""A small drop-in with random weights, whose tokenizer is a vocab.json and a merges.txt."""

import json
import string
from pathlib import Path

from flisak_anon.bundle import layout
from flisak_anon.bundle.weights import read_weights
from flisak_anon.bundle.weights.pickle_file import write_pickled

DESCRIPTION = "a small BERT with random weights, a HerBERT-style tokenizer and no tokenizer.json"
_CHARACTERS = string.ascii_letters + string.punctuation + "ąćęłńóśźż"
_MERGES = (("n", "i"), ("r", "z"), ("n", "i</w>"))
_LABELS = ("O", "B-PERSON", "I-PERSON")


def write_sample(folder: Path) -> None:
    """Write the model, with both weight files."""
    import torch
    from transformers import BertConfig, BertForTokenClassification

    special = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    pieces = [*special, *_CHARACTERS, *(f"{c}</w>" for c in _CHARACTERS), *map("".join, _MERGES)]
    config = BertConfig(
        vocab_size=len(pieces),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=64,
        # Wide enough that the labels differ from token to token, so the output shows a wrong id.
        initializer_range=0.2,
        id2label=dict(enumerate(_LABELS)),
        label2id={label: number for number, label in enumerate(_LABELS)},
    )
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        BertForTokenClassification(config).save_pretrained(folder)
    write_pickled(folder / layout.PICKLED, read_weights(folder.absolute()))

    texts = {
        "vocab.json": json.dumps({piece: number for number, piece in enumerate(pieces)}),
        "merges.txt": "#version: 0.2\n" + "".join(f"{left} {right}\n" for left, right in _MERGES),
        layout.TOKENIZER_CONFIG: json.dumps(
            {"tokenizer_class": "HerbertTokenizer", "model_max_length": 512}
        ),
    }
    for name, text in texts.items():
        (folder / name).write_text(text, "utf-8")
