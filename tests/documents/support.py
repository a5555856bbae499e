"""What the tests of documents share: a cheap model, and readers that are not the product's."""

import email
import email.policy
import html
import json
import re
from urllib.parse import unquote

import numpy as np

from flisak_anon.documents import Settings, mask_bytes
from tests.masking.known_names import knowing

NAMES = ("Jan Kowalski", "Janem Kowalskim", "Anna Nowak", "Józef Górecki", "Grażyna Kołodziejska")
ANONYMISER = knowing(*NAMES)
PESEL = "44051401359"
# Values to plant in a generated document, and the parts of them to look for in the output.
SECRETS = ["Józef Górecki", "j.gorecki@example.com", PESEL, "+48 601 234 567"]
TRACES = ["Józef", "Górecki", "gorecki", PESEL, "234 567"]


def masked(content, format_, anonymiser=ANONYMISER, mapping=None, **settings):
    """Mask text or bytes, and return the same."""
    raw = content.encode() if isinstance(content, str) else content
    result = mask_bytes(raw, anonymiser, Settings(format=format_, **settings), mapping=mapping)
    return result.content.decode() if isinstance(content, str) else result.content


def parsed(raw):
    raw = raw.encode() if isinstance(raw, str) else raw
    return email.message_from_bytes(raw, policy=email.policy.default)


def decoded_mail(raw):
    """Return every header and part of a message, decoded, having checked that it is valid."""
    texts = []
    for part in parsed(raw).walk():
        assert not part.defects
        for name, value in part.items():
            assert not value.defects, name
            texts.append(f"{name}: {value}")
        if not part.is_multipart():
            text = part.get_payload(decode=True).decode(part.get_content_charset("latin-1"))
            texts.append(unquote(html.unescape(text)))
    return "\n".join(texts)


def json_texts(value):
    """Yield every key and scalar of a JSON value, as text."""
    if isinstance(value, dict):
        value = list(value.items())
    if isinstance(value, list | tuple):
        for item in value:
            yield from json_texts(item)
    else:
        yield str(value)


def shown(markup):
    """Return the text of simple HTML."""
    return html.unescape(re.sub(r"<[^>]*>", "", markup))


def write_tiny_model(folder, names=NAMES):
    """Write an ONNX model folder that tags each word of `names` wherever it stands."""
    from onnx import TensorProto, helper, numpy_helper, save
    from tokenizers import Tokenizer, models, pre_tokenizers

    tags = {word: 2 if index else 1 for name in names for index, word in enumerate(name.split())}
    vocabulary = {"[UNK]": 0} | {word: index for index, word in enumerate(tags, 1)}
    tokenizer = Tokenizer(models.WordLevel(vocabulary, unk_token="[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    table = (np.eye(3, dtype=np.float32) * 12)[[0, *tags.values()]]
    graph = helper.make_graph(
        [helper.make_node("Gather", ["table", "input_ids"], ["logits"])],
        "tagger",
        [
            helper.make_tensor_value_info(name, TensorProto.INT64, ["batch", "tokens"])
            for name in ("input_ids", "attention_mask")
        ],
        [helper.make_tensor_value_info("logits", TensorProto.FLOAT, ["batch", "tokens", 3])],
        [numpy_helper.from_array(table, "table")],
    )
    (folder / "onnx").mkdir(parents=True)
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    save(model, folder / "onnx" / "model.onnx")
    tokenizer.save(str(folder / "tokenizer.json"))
    labels = {"id2label": {"0": "O", "1": "B-PER", "2": "I-PER"}}
    (folder / "config.json").write_text(json.dumps(labels))
    return folder


def mailbox_of(count):
    """Return a mailbox in which each message answers the one before."""
    return b"".join(
        b"From jan.kowalski@example.com Mon Apr  1 07:55:00 2019\n"
        b"From: Jan Kowalski <jan.kowalski@example.com>\n"
        b"Message-ID: <%d@example.com>\nIn-Reply-To: <%d@example.com>\nSubject: Sprawa %d\n\n"
        b"Pisze Anna Nowak, tel. 601 234 567.\n\n" % (number, number - 1, number)
        for number in range(1, count + 1)
    )


def fill(folder, files):
    """Write files under a folder, and return the folder."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def tree(folder):
    """Return the content of every file under a folder, by its relative path."""
    files = (path for path in sorted(folder.rglob("*")) if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}
