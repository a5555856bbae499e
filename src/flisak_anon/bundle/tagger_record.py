"""What a word tagger was made from, and the probes that hold its graph to torch."""

from typing import Literal

from pydantic import Field

from flisak_anon.bundle.recipe.data import Sha256
from flisak_anon.bundle.recipe.schema import Base
from flisak_anon.bundle.recipe.tagger import TaggerSettings
from flisak_anon.bundle.run_record import DataUsed, Hardware, Scores
from flisak_anon.stored import Strict

TEACHER_FILE = "teacher.json"


class EpochRecord(Strict):
    """One epoch of training. `seconds` includes drawing and preparing its texts."""

    words: int
    loss: float
    seconds: float


class RoundRecord(Strict):
    """One round, with the scores of the whole pipeline on each validation set at its end."""

    epochs: tuple[EpochRecord, ...]
    validation: dict[str, Scores]


class ScoringTeacher(Strict):
    """Stored as `teacher.json` in a folder of scores, once the teacher has read every source."""

    format_version: Literal[1] = 1
    recipe: str
    tensor_digest: Sha256


class TeacherRecord(Strict):
    """The teacher, and how many characters of each unlabelled source it labelled."""

    recipe: str
    tensor_digest: Sha256
    characters: dict[str, int]


class Tuning(Strict):
    """One run of `tune`. It says how much text there was, and nothing of what the text held."""

    tuned_from: Sha256
    training_texts: int
    held_out_before: Scores
    held_out_after: Scores


class TaggerRecord(Strict):
    """Stored as `tagger.json` beside the graph that `onnx_sha256` names."""

    format_version: Literal[1] = 1
    recipe: str
    base: Base
    base_was_local: bool
    onnx_sha256: Sha256
    settings: TaggerSettings
    data: tuple[DataUsed, ...]
    rounds: tuple[RoundRecord, ...] = Field(min_length=1)
    teacher: TeacherRecord | None
    hardware: Hardware
    versions: dict[str, str]
    tunings: tuple[Tuning, ...] = ()


class TaggerProbe(Strict):
    """A text, and torch's logits for its words."""

    text: str
    logits: list[list[float]]


class TaggerParity(Strict):
    """Stored as a word tagger's `parity.json`. The features are those without morfeusz2."""

    format_version: Literal[1] = 1
    probes: tuple[TaggerProbe, ...] = Field(min_length=1)
