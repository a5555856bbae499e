import json

import pytest
import torch
from safetensors.torch import save_file

from flisak_anon.bundle.weights import digest_of, read_weight_file
from flisak_anon.bundle.weights.safetensors_file import write_safetensors
from flisak_anon.errors import BadInputError
from tests.assembled import load_state


def pickled(folder, state):
    torch.save(state, folder / "w.bin")
    return read_weight_file(folder / "w.bin")


def test_both_formats_agree_with_the_libraries_on_odd_tensors(tmp_path):
    state = {
        "flag": torch.tensor([True]),
        "view": torch.arange(600_000.0).reshape(600, 1000).T[1:],
        "half": torch.ones(3, dtype=torch.bfloat16),
        "scalar": torch.tensor(7),
        "empty": torch.ones(0, 2),
    }
    tensors = pickled(tmp_path, state)
    save_file({k: v.contiguous() for k, v in state.items()}, tmp_path / "theirs.safetensors")
    assert digest_of(read_weight_file(tmp_path / "theirs.safetensors")) == digest_of(tensors)
    write_safetensors(tmp_path / "ours.safetensors", tensors)
    assert all(state[k].equal(v) for k, v in load_state(tmp_path / "ours.safetensors").items())


def test_the_digest_sees_names_dtypes_shapes_and_bits_but_not_buffers(tmp_path):
    zeros = torch.zeros(2)
    states = [{"a": zeros}, {"b": zeros}, {"a": zeros.int()}, {"a": zeros[None]}, {"a": -zeros}]
    digests = [digest_of(pickled(tmp_path, state)) for state in states]
    assert len(set(digests)) == len(states)
    assert digest_of(pickled(tmp_path, {"x.position_ids": zeros, "a": zeros})) == digests[0]


@pytest.mark.parametrize("dtype", [torch.float64, torch.float32, torch.float16, torch.bfloat16])
def test_finiteness_is_told_for_every_float(dtype, tmp_path):
    values = {"least": torch.finfo(dtype).min, "nan": float("nan"), "inf": float("-inf")}
    tensors = pickled(tmp_path, {k: torch.tensor([0, v], dtype=dtype) for k, v in values.items()})
    assert [name for name, tensor in tensors.items() if tensor.is_finite()] == ["least"]


class NotATensor:
    def __reduce__(self):
        return print, ("ran",)


@pytest.mark.parametrize(
    ("state", "cause"),
    [
        ({"a": NotATensor()}, "would run code"),
        ({"model": {"a": torch.ones(1)}}, "not a plain mapping"),
        ({"a": torch.ones(1).expand(10**11)}, "claims more bytes"),
    ],
)
def test_a_pickle_of_anything_else_is_refused(state, cause, tmp_path, capsys):
    with pytest.raises(BadInputError, match=cause):
        pickled(tmp_path, state)
    assert not capsys.readouterr().out


def test_a_vast_header_and_an_escaping_shard_are_refused(tmp_path):
    (tmp_path / "w.safetensors").write_bytes((2**40).to_bytes(8, "little") + b"{}")
    with pytest.raises(BadInputError, match="more than 16 MiB"):
        read_weight_file(tmp_path / "w.safetensors")
    index = tmp_path / "model.safetensors.index.json"
    index.write_text(json.dumps({"weight_map": {"a": "../w.safetensors"}}))
    with pytest.raises(BadInputError, match="its own folder"):
        read_weight_file(index)
