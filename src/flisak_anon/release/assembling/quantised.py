"""An ONNX model: the files that `compress` wrote, with nothing taken from the base."""

from flisak_anon.bundle import layout
from flisak_anon.bundle.hashing import describe_files
from flisak_anon.bundle.onnx_graph import read_graph
from flisak_anon.release.assembling.parts import Assembled, Job, copy_own_files
from flisak_anon.release.assembling.records import copy_compression_records
from flisak_anon.training.compression.parity import Parity


def assemble_quantised(job: Job) -> Assembled:
    """Fill the job's folder from a compression's checkpoint, or from an earlier bundle of it."""
    remedy = "Give the folder that `flisak-anon compress` wrote."
    copy_own_files(job, layout.ONNX_MODEL_FILES, remedy=remedy)
    read_graph(job.checkpoint / layout.QUANTISED_ONNX)
    Parity.read(job.checkpoint / layout.PARITY)
    hashed = describe_files(job.folder, [layout.QUANTISED_ONNX])
    copy_compression_records(job, hashed[layout.QUANTISED_ONNX].sha256)
    return Assembled(hashed)
