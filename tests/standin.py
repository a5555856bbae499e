"""A base and a checkpoint shaped like FastPDN's, with random weights. They measure nothing."""

import json
import shutil
import string
from pathlib import Path
from typing import NamedTuple

_TINY = {
    "hidden_size": 32,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "intermediate_size": 64,
}
_POSITIONS = 514
_CATEGORIES = (
    "nam_adj_person", "nam_fac_road", "nam_liv_character", "nam_liv_god", "nam_liv_person",
    "nam_loc_gpe_city", "nam_num_phone", "nam_org_company", "nam_org_institution", "nam_pro_brand",
)  # fmt: skip
_SPECIAL_TOKENS = {
    "bos_token": "<s>",
    "cls_token": "<s>",
    "pad_token": "<pad>",
    "sep_token": "</s>",
    "unk_token": "<unk>",
    "mask_token": "<mask>",
}
_CHARACTERS = string.ascii_letters + string.digits + string.punctuation + "ąćęłńóśźżĄĆĘŁŃÓŚŹŻ"
_WORDS = (
    "nie", "się", "jest", "oraz", "dla", "przez", "pani", "Pan", "Jan", "Anna", "Kowalski",
    "Cześć", "Dzień", "dobry", "Pozdrawiam", "przesyłam", "umowę", "faktura", "the", "and",
)  # fmt: skip


class StandIn(NamedTuple):
    base: Path
    checkpoint: Path


def make_standin(folder, data_folder=None, tiny=True):
    """Write `folder`/base and `folder`/checkpoint. The latter is a config and weights alone.

    With the public data, the tokenizer and the labels are FastPDN's own.
    """
    import torch
    from transformers import BertConfig, BertForTokenClassification

    standin = StandIn(folder / "base", folder / "checkpoint")
    standin.base.mkdir(parents=True)
    if data_folder is None:
        categories = _CATEGORIES
        _write_small_tokenizer(standin.base)
    else:
        categories = (data_folder / "kpwr" / "categories.txt").read_text("utf-8").split()
        for file in (data_folder / "fastpdn").iterdir():
            shutil.copyfile(file, standin.base / file.name)

    labels = ["O", *(f"{side}-{category}" for category in categories for side in "BI")]
    config = BertConfig(
        vocab_size=len(json.loads((standin.base / "vocab.json").read_bytes())),
        max_position_embeddings=_POSITIONS,
        pad_token_id=1,
        id2label=dict(enumerate(labels)),
        label2id={label: number for number, label in enumerate(labels)},
        architectures=["BertForTokenClassification"],
        tokenizer_class="HerbertTokenizerFast",
        **(_TINY if tiny else {}),
    )
    config.save_pretrained(standin.base)
    with torch.random.fork_rng(devices=[]), torch.no_grad():
        torch.manual_seed(0)
        model = BertForTokenClassification(config)
        buffers = {"bert.embeddings.position_ids": torch.arange(_POSITIONS).unsqueeze(0)}
        torch.save(buffers | model.state_dict(), standin.base / "pytorch_model.bin")
        for parameter in model.parameters():
            parameter.add_(torch.randn_like(parameter), alpha=1e-3)
    model.save_pretrained(standin.checkpoint)
    return standin


def _write_small_tokenizer(folder):
    from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers, processors

    special = list(dict.fromkeys(_SPECIAL_TOKENS.values()))
    pieces = [*special, *_CHARACTERS, *(f"{character}</w>" for character in _CHARACTERS)]
    # Spelt out, because the library's trainer breaks ties differently from run to run.
    merges = dict.fromkeys(
        (word[:end], word[end] + ("</w>" if end == len(word) - 1 else ""))
        for word in _WORDS
        for end in range(1, len(word))
    )
    pieces += ["".join(pair) for pair in merges]
    vocabulary = {piece: number for number, piece in enumerate(dict.fromkeys(pieces))}

    tokenizer = Tokenizer(
        models.BPE(vocabulary, list(merges), unk_token="<unk>", end_of_word_suffix="</w>")
    )
    tokenizer.normalizer = normalizers.BertNormalizer(lowercase=False, strip_accents=False)
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(("</s>", 2), ("<s>", 0))
    tokenizer.decoder = decoders.BPEDecoder()
    tokenizer.add_special_tokens(special)
    # FastPDN's tokenizer.json has this built in, and whatever reads the file must cope with it.
    tokenizer.enable_truncation(512)
    tokenizer.save(str(folder / "tokenizer.json"))
    tokenizer.model.save(str(folder))
    settings = _SPECIAL_TOKENS | {"model_max_length": 512, "tokenizer_class": "HerbertTokenizer"}
    (folder / "tokenizer_config.json").write_text(json.dumps(settings, indent=2))
    (folder / "special_tokens_map.json").write_text(json.dumps(_SPECIAL_TOKENS, indent=2))
