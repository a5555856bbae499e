"""Models with random weights, small enough to build in a test."""

import json
import string

LABELS = ["O", "B-PER", "I-PER", "B-LOC", "I-LOC", "B-nam_num_phone"]
_LETTERS = string.ascii_letters + string.digits + "ąćęłńóśźżŁŚŻ"


def letter_tokenizer():
    """Return a `tokenizers` WordPiece with one piece a letter."""
    from tokenizers import Tokenizer, models, pre_tokenizers, processors

    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *string.punctuation, *_LETTERS]
    pieces += [f"##{letter}" for letter in _LETTERS]
    tokenizer = Tokenizer(models.WordPiece({p: i for i, p in enumerate(pieces)}, unk_token="[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    return tokenizer


def write_torch_model(folder):
    """Write a BERT that tags at random, in windows of 128 tokens."""
    import torch
    from transformers import BertConfig, BertForTokenClassification, PreTrainedTokenizerFast

    tokenizer = PreTrainedTokenizerFast(
        tokenizer_object=letter_tokenizer(),
        unk_token="[UNK]",
        pad_token="[PAD]",
        model_max_length=128,
    )
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=len(tokenizer),
        hidden_size=16,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=16,
        max_position_embeddings=128,
        initializer_range=0.4,
        id2label=dict(enumerate(LABELS)),
    )
    BertForTokenClassification(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def write_onnx_model(folder, defaults=None):
    """Write a model that takes each word with a capital Q for a person."""
    import numpy as np
    import onnx
    from onnx import TensorProto, helper, numpy_helper

    tokenizer = letter_tokenizer()
    table = np.zeros((tokenizer.get_vocab_size(), len(LABELS)), dtype=np.float32)
    table[:, 0] = 9
    table[tokenizer.token_to_id("Q"), 1] = 12
    graph = helper.make_graph(
        [helper.make_node("Gather", ["table", "input_ids"], ["logits"])],
        "capital_q",
        [
            helper.make_tensor_value_info(name, TensorProto.INT64, ["batch", "tokens"])
            for name in ("input_ids", "attention_mask")
        ],
        [helper.make_tensor_value_info("logits", TensorProto.FLOAT, None)],
        [numpy_helper.from_array(table, "table")],
    )
    (folder / "onnx").mkdir(parents=True)
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=9)
    onnx.save(model, folder / "onnx" / "model_quantized.onnx")
    # Some published files have truncation built in.
    tokenizer.enable_truncation(16)
    tokenizer.save(str(folder / "tokenizer.json"))
    config = {"id2label": dict(enumerate(LABELS)), "max_position_embeddings": 64}
    (folder / "config.json").write_text(json.dumps(config | {"flisak_anon": defaults or {}}))
    return folder
