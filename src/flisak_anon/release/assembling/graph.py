"""A model that is an ONNX graph: the checkpoint's own files, with nothing taken from a base."""

from flisak_anon.bundle import layout
from flisak_anon.bundle.hashing import describe_files
from flisak_anon.bundle.onnx_graph import read_graph
from flisak_anon.bundle.parity import Parity
from flisak_anon.release.assembling.parts import Assembled, Job, copy_own_files
from flisak_anon.release.assembling.records import copy_graph_records


def assemble_graph(job: Job) -> Assembled:
    """Fill the job's folder from a checkpoint, or from an earlier bundle of it."""
    kind = job.recipe.model_kind
    assert kind.graph is not None
    remedy = f"Give the folder that `flisak-anon {kind.command}` wrote."
    copy_own_files(job, kind.required_files, remedy=remedy)
    read_graph(job.checkpoint / kind.graph.file)
    if layout.PARITY in kind.required_files:
        Parity.read(job.checkpoint / layout.PARITY)
    hashed = describe_files(job.folder, [kind.graph.file])
    copy_graph_records(job, hashed[kind.graph.file].sha256)
    return Assembled(hashed)
