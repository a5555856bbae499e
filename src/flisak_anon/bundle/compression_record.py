"""The compression record: the teacher, what was kept of it, and what the export cost and gained."""

from typing import Literal

from flisak_anon.bundle.recipe.compression import CompressionSettings
from flisak_anon.bundle.recipe.data import Sha256
from flisak_anon.bundle.run_record import CorpusSummary, DataUsed, Hardware
from flisak_anon.stored import Strict, added_key


class Teacher(Strict):
    """The model that was compressed."""

    recipe: str
    tensor_digest: Sha256
    layers: int
    vocabulary: int


class Student(Strict):
    """The student trained from one seed. `loss` is the mean over the last tenth of its steps."""

    seed: int
    steps: int
    seconds: float
    loss: float
    onnx_sha256: Sha256


class Speed(Strict):
    """The times of the reference pipeline and of the student, which took turns on each text."""

    data: str
    characters: int
    threads: int
    processor: str
    load_average: float | None
    reference_ms_per_1000_characters: float
    student_ms_per_1000_characters: float

    @property
    def speedup(self) -> float:
        """How many times faster than the reference pipeline the student was."""
        return self.reference_ms_per_1000_characters / self.student_ms_per_1000_characters


class CompressionRecord(Strict):
    """Stored as `compression.json` beside the ONNX file of the first student."""

    format_version: Literal[1] = 1
    recipe: str
    settings: CompressionSettings
    teacher: Teacher
    # Checked against the teacher's run record, by count and hash.
    corpus: CorpusSummary
    # The files of `settings.sources`.
    data: tuple[DataUsed, ...] = added_key(())
    tokens: int
    vocabulary: int
    students: tuple[Student, ...]
    # The largest difference between a logit of torch and of the unquantised export.
    export_difference: float
    speed: Speed
    versions: dict[str, str]
    hardware: Hardware

    @property
    def onnx_sha256(self) -> str:
        """The hash of the file that ships."""
        return self.students[0].onnx_sha256
