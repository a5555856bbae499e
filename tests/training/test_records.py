"""The first version of each stored format, which every later release must open whole."""

import json
from pathlib import Path

import pytest

from flisak_anon.bundle.compression_record import CompressionRecord
from flisak_anon.bundle.parity import Parity
from flisak_anon.bundle.run_record import RunRecord
from flisak_anon.training.run_folder import RunInputs

FORMATS = Path(__file__).parents[1] / "fixtures/formats"


@pytest.mark.parametrize(
    ("model", "name"),
    [
        (RunRecord, "run"),
        (RunInputs, "run-inputs"),
        (CompressionRecord, "compression"),
        (Parity, "parity"),
    ],
)
def test_version_1_opens_whole(model, name):
    file = FORMATS / f"{name}-v1.json"
    opened = model.read(file).model_dump(mode="json", exclude_unset=True)
    assert opened == json.loads(file.read_bytes())
