"""The word tagger's recipe and base, shrunk until a run takes a few seconds."""

import json
import string

import numpy as np
from safetensors.numpy import save_file

from flisak_anon.bundle.recipe import load_recipe
from tests.training.small_runs import changed, small

LETTERS = string.ascii_letters + string.digits + ".,ąęłóż"
PIECES = {
    **dict.fromkeys(("<s>", "<pad>", "東京", "a.b"), -1.0),
    **{start + letter: -9.0 for letter in LETTERS for start in ("", "▁")},
    "▁Jan": -8.0,
    "▁Now": -9.0,
    "▁now": -7.0,
    "ak": -6.0,
    "▁faktur": -8.0,
}


def write_base(folder):
    """Write the two files of XLM-R that a word tagger reads, with random vectors."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "config.json").write_text("{}")
    (folder / "tokenizer.json").write_text(json.dumps({"model": {"vocab": [*PIECES.items()]}}))
    vectors = np.random.default_rng(0).normal(size=(len(PIECES), 16)).astype(np.float32)
    save_file({"roberta.embeddings.word_embeddings.weight": vectors}, folder / "model.safetensors")
    return folder


def small_tagger(changes=None):
    """Return the shipped recipe on `write_real_text` and a few generated mails."""
    sizes = {"piece": 8, "hash_buckets": 512, "spelling": 8, "word": 32, "lstm": 16, "head": 16}
    tagger = {
        "sources": [{"source": "kpwr-train", "held_out": 0.1}],
        "mail": {"split": "train", "count": 30},
        "network": sizes,
        "first_round": {"epochs": 3, "learning_rate": 0.02, "words_in_a_batch": 192},
        "masking": {"threshold": 0.45},
    }
    shrinking = {
        "data": {"kpwr-train": small("flisak-anon").data["kpwr-train"].model_dump()},
        "tagger": tagger,
        "evaluation.sets": [{"name": "mail", "generated": {"split": "test", "count": 4}}],
        "gates": [],
    }
    return changed(load_recipe("embedded"), shrinking | (changes or {}))
