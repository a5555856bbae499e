"""The records of training and compression, which are published only with their own weights."""

import shutil

from flisak_anon.bundle.compression_record import CompressionRecord
from flisak_anon.bundle.layout import COMPRESSION_RECORD, RUN_RECORD
from flisak_anon.bundle.run_record import RunRecord
from flisak_anon.bundle.weights import Tensors, digest_of
from flisak_anon.progress import say
from flisak_anon.release.assembling.parts import Job


def copy_run_record(job: Job, digest: str, trained: Tensors) -> None:
    """Copy the checkpoint's run record, if it has one and that names these weights."""
    if not (job.checkpoint / RUN_RECORD).is_file():
        return
    record = RunRecord.read(job.checkpoint / RUN_RECORD)
    if record.tensor_digest != digest and record.tensor_digest == digest_of(trained):
        # Restoring the base's pooler or its old names gave the same model another digest.
        record.model_copy(update={"tensor_digest": digest}).write(job.folder / RUN_RECORD)
    else:
        _copy_if(job, RUN_RECORD, belongs=record.tensor_digest == digest)


def copy_graph_records(job: Job, onnx_sha256: str) -> None:
    """Copy the records that name this ONNX file. A compressed model's run is its teacher's."""
    trained = onnx_sha256
    has_compression = COMPRESSION_RECORD in job.recipe.model_kind.optional_files
    if has_compression and (job.checkpoint / COMPRESSION_RECORD).is_file():
        record = CompressionRecord.read(job.checkpoint / COMPRESSION_RECORD)
        belongs = bool(record.students) and record.onnx_sha256 == onnx_sha256
        trained = record.teacher.tensor_digest if belongs else trained
        _copy_if(job, COMPRESSION_RECORD, belongs=belongs)
    if (job.checkpoint / RUN_RECORD).is_file():
        named = RunRecord.read(job.checkpoint / RUN_RECORD).tensor_digest
        _copy_if(job, RUN_RECORD, belongs=named == trained)


def _copy_if(job: Job, name: str, *, belongs: bool) -> None:
    if belongs:
        shutil.copyfile(job.checkpoint / name, job.folder / name)
    else:
        say(f"Leaving out the checkpoint's {name}: it is the record of other weights")
