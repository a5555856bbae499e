import json
import shutil

import pytest

from flisak_anon import Anonymiser
from flisak_anon.bundle.layout import QUANTISED_ONNX
from flisak_anon.bundle.run_record import Scores
from flisak_anon.bundle.tagger_record import TaggerRecord
from flisak_anon.training.tagger import tuning
from flisak_anon.training.tagger.graph import read_network

SIGNATURE = "Zlecenie {} przyjął dyspozytor qx."


def write_texts(path, count=40, label="PERSON"):
    """Write texts whose one person is a nickname that no model could know."""
    texts = [SIGNATURE.format(number) for number in range(count)]
    spans = ([{"start": len(text) - 3, "end": len(text) - 1, "label": label}] for text in texts)
    rows = (
        json.dumps({"text": text, "spans": own}) for text, own in zip(texts, spans, strict=True)
    )
    path.write_text("\ufeff" + "\r\n".join(rows), "utf-8")
    return path


def test_tuning_teaches_a_new_kind_of_name_and_keeps_the_old(cli, tagger, tmp_path, monkeypatch):
    # The small tagger needs larger steps than a real one, to move within a second.
    monkeypatch.setattr(tuning, "_LEARNING_RATE", 0.02)
    data, out = write_texts(tmp_path / "mine.jsonl"), tmp_path / "tuned"
    done = cli("tune", "--data", data, data, "--out", out, "--model", tagger)
    assert done.status == 0
    assert "Tuned on 32 texts.\nOn your 8 held-out texts:\n  before: F1 0.000" in done.out
    masked = Anonymiser.load(out).mask(SIGNATURE.format(77) + "\nWczoraj Jan Nowak podpisał.").text
    assert ("qx" in masked, "Nowak" in masked) == (False, False)
    (record,) = TaggerRecord.read(out / "tagger.json").tunings
    assert record.held_out_after.leak_rate < record.held_out_before.leak_rate
    assert out.stat().st_mode & 0o077 == 0


def test_tuning_keeps_the_models_loss_and_part_of_its_weights(tagger, tmp_path, monkeypatch):
    used = []

    def fit_to_zero(network, labels, settings, *_):
        used.append(settings.person_weight)
        network.classifier.bias.detach().zero_()

    monkeypatch.setattr("flisak_anon.training.tagger.fitting.fit", fit_to_zero)
    start, out = shutil.copytree(tagger, tmp_path / "start"), tmp_path / "tuned"
    record = json.loads((start / "tagger.json").read_text())
    record["settings"]["teaching"] = None
    record["settings"]["first_round"]["person_weight"] = 1.5
    (start / "tagger.json").write_text(json.dumps(record))
    tuning.tune([write_texts(tmp_path / "mine.jsonl")], out, model=start)

    size = TaggerRecord.read(out / "tagger.json").settings.network
    old, new = (read_network(each / QUANTISED_ONNX, size).classifier.bias for each in (start, out))
    assert (used, new.tolist()) == ([1.5], pytest.approx((0.3 * old).tolist()))


def test_a_worse_result_is_warned_of(cli, tmp_path, monkeypatch):
    def scores(leak):
        return Scores(texts=8, f1=0.9, leak_rate=leak, texts_with_leak=1)

    better, worse = (tuning.BeforeAndAfter(scores(0.05), scores(leak)) for leak in (0.01, 0.09))
    monkeypatch.setattr(tuning, "tune", lambda *_, **__: tuning.TuningResult(32, better, worse))
    warnings = cli("tune", "--data", "mine.jsonl", "--out", tmp_path).err
    assert "worse on general office text" in warnings
    assert "worse on your" not in warnings


@pytest.mark.parametrize(
    ("texts", "message"),
    [({"count": 19}, "needs 20 different texts"), ({"label": "CLIENT"}, "label a person")],
)
def test_too_little_to_learn_from_is_refused(cli, tagger, tmp_path, texts, message):
    data = write_texts(tmp_path / "mine.jsonl", **texts)
    refused = cli("tune", "--data", data, "--out", tmp_path / "tuned", "--model", tagger)
    assert (refused.status, message in refused.err) == (2, True)
    assert not (tmp_path / "tuned").exists()


def test_nothing_but_a_tuned_model_is_replaced(cli, tagger, tiny_base, tmp_path):
    data = write_texts(tmp_path / "mine.jsonl")
    for out in (tmp_path, tagger, data):
        assert (
            "other than a tuned model"
            in cli("tune", "--data", data, "--out", out, "--model", tagger).err
        )
    refused = cli("tune", "--data", data, "--out", tmp_path / "tuned", "--model", tiny_base)
    assert "is not a word tagger" in refused.err
