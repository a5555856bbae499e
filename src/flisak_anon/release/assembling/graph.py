"""Assembling an ONNX model: the checkpoint's own files and records, with nothing from a base."""

from flisak_anon.bundle import layout
from flisak_anon.bundle.compression_record import CompressionRecord
from flisak_anon.bundle.hashing import describe_files
from flisak_anon.bundle.layout import COMPRESSION_RECORD, RUN_RECORD, TAGGER_RECORD
from flisak_anon.bundle.onnx_graph import read_graph
from flisak_anon.bundle.parity import Parity
from flisak_anon.bundle.run_record import RunRecord
from flisak_anon.bundle.tagger_record import TaggerRecord
from flisak_anon.release.assembling.copying import (
    AssemblyInputs,
    AssemblyResult,
    copy_own_files,
    copy_record,
)


def assemble_graph(inputs: AssemblyInputs) -> AssemblyResult:
    """Fill the bundle's folder from a checkpoint, or from an earlier bundle of it."""
    kind = inputs.recipe.model_kind
    assert kind.graph is not None
    remedy = f"Give the folder that `flisak-anon {kind.command}` wrote."
    copy_own_files(inputs, kind.required_files, remedy=remedy)
    read_graph(inputs.checkpoint / kind.graph.file)
    if layout.PARITY in kind.required_files and "agreement" in kind.checks["onnx"]:
        Parity.read(inputs.checkpoint / layout.PARITY)
    hashed = describe_files(inputs.folder, [kind.graph.file])
    _copy_records(inputs, hashed[kind.graph.file].sha256)
    return AssemblyResult(hashed)


def _copy_records(inputs: AssemblyInputs, onnx_sha256: str) -> None:
    """Copy the records that name this ONNX file. A compressed model's run is its teacher's."""
    trained = onnx_sha256
    optional = inputs.recipe.model_kind.optional_files
    present = {name for name in optional if (inputs.checkpoint / name).is_file()}
    if TAGGER_RECORD in present:
        named = TaggerRecord.read(inputs.checkpoint / TAGGER_RECORD).onnx_sha256
        copy_record(inputs, TAGGER_RECORD, belongs=named == onnx_sha256)
    if COMPRESSION_RECORD in present:
        record = CompressionRecord.read(inputs.checkpoint / COMPRESSION_RECORD)
        belongs = bool(record.students) and record.onnx_sha256 == onnx_sha256
        trained = record.teacher.tensor_digest if belongs else trained
        copy_record(inputs, COMPRESSION_RECORD, belongs=belongs)
    if RUN_RECORD in present:
        named = RunRecord.read(inputs.checkpoint / RUN_RECORD).tensor_digest
        copy_record(inputs, RUN_RECORD, belongs=named == trained)
