"""A recipe's compression: the teacher, what is kept of it, and how the student is taught."""

from pydantic import Field

from flisak_anon.bundle.recipe.data import CommitId
from flisak_anon.bundle.recipe.training import Schedule, TrainingSource
from flisak_anon.stored import Strict, added_key


class WordList(Strict):
    """Another model's WordPiece vocabulary, read as a language's words, commonest first."""

    repository: str
    revision: CommitId
    words: int = Field(gt=0)


class CompressionSettings(Strict):
    """Everything that decides the student, given the teacher."""

    # A recipe's name or path. Its corpus is the student's too.
    teacher: str
    layers: int = Field(gt=0)
    vocabulary: int = Field(gt=0)
    # For a language that the corpus shows too little of to say which pieces it needs.
    word_lists: tuple[WordList, ...] = ()
    # The share of the corpus's windows to distil on. All seeds use the same sample, so the teacher
    # has to label only that.
    corpus_share: float = Field(1, gt=0, le=1)
    # More labelled text, read whole, for languages that the teacher's corpus has too little of.
    sources: tuple[TrainingSource, ...] = added_key(())
    # The first seed's student ships; the others show how much of a result is luck.
    seeds: tuple[int, ...] = Field((0, 1), min_length=1)
    temperature: float = Field(2, gt=0)
    gold_weight: float = Field(0.5, ge=0, le=1)
    schedule: Schedule
    # The largest difference allowed between a logit of torch and of the unquantised ONNX model.
    export_tolerance: float = Field(1e-3, gt=0)
    # The model's own masking defaults, such as `threshold`; they go into its config.json.
    masking: dict[str, bool | int | float] = {}
    # How many times faster the student must be than the teacher in reference mode.
    lowest_speedup: float = Field(gt=0)
    conflicts_of_interest: tuple[str, ...] = ()
