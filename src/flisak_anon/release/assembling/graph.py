"""A model that is an ONNX graph: the checkpoint's own files, with nothing taken from a base."""

from flisak_anon.bundle import layout
from flisak_anon.bundle.hashing import describe_files
from flisak_anon.bundle.onnx_graph import read_graph
from flisak_anon.bundle.parity import Parity
from flisak_anon.release.assembling.parts import (
    Assembled,
    Assembly,
    copy_graph_records,
    copy_own_files,
)


def assemble_graph(assembly: Assembly) -> Assembled:
    """Fill the bundle's folder from a checkpoint, or from an earlier bundle of it."""
    kind = assembly.recipe.model_kind
    assert kind.graph is not None
    remedy = f"Give the folder that `flisak-anon {kind.command}` wrote."
    copy_own_files(assembly, kind.required_files, remedy=remedy)
    read_graph(assembly.checkpoint / kind.graph.file)
    if layout.PARITY in kind.required_files and "agreement" in kind.checks["onnx"]:
        Parity.read(assembly.checkpoint / layout.PARITY)
    hashed = describe_files(assembly.folder, [kind.graph.file])
    copy_graph_records(assembly, hashed[kind.graph.file].sha256)
    return Assembled(hashed)
