"""The records of training and compression, which are published only with their own weights."""

import shutil

from flisak_anon.bundle.layout import COMPRESSION_RECORD, RUN_RECORD
from flisak_anon.bundle.weights import Tensors
from flisak_anon.bundle.weights.digest import is_digest_of
from flisak_anon.progress import say
from flisak_anon.release.assembling.parts import Job
from flisak_anon.training.compression.record import CompressionRecord
from flisak_anon.training.record import RunRecord


def copy_run_record(job: Job, digest: str, tensors: Tensors) -> None:
    """Copy the checkpoint's run record, if it has one and that names these weights."""
    if (job.checkpoint / RUN_RECORD).is_file():
        named = RunRecord.read(job.checkpoint / RUN_RECORD).tensor_digest
        _copy_if(job, RUN_RECORD, belongs=is_digest_of(named, tensors, digest))


def copy_compression_records(job: Job, onnx_sha256: str) -> None:
    """Copy the compression record of this ONNX file, and the run record of its teacher."""
    teacher = None
    if (job.checkpoint / COMPRESSION_RECORD).is_file():
        record = CompressionRecord.read(job.checkpoint / COMPRESSION_RECORD)
        belongs = bool(record.students) and record.onnx_sha256 == onnx_sha256
        teacher = record.teacher.tensor_digest if belongs else None
        _copy_if(job, COMPRESSION_RECORD, belongs=belongs)
    if (job.checkpoint / RUN_RECORD).is_file():
        named = RunRecord.read(job.checkpoint / RUN_RECORD).tensor_digest
        _copy_if(job, RUN_RECORD, belongs=named == teacher)


def _copy_if(job: Job, name: str, *, belongs: bool) -> None:
    if belongs:
        shutil.copyfile(job.checkpoint / name, job.folder / name)
    else:
        say(f"Leaving out the checkpoint's {name}: it is the record of other weights")
