"""The run record: what a training run was given, what it saw, and which step it kept."""

from typing import Literal

from flisak_anon.bundle.recipe.data import Sha256
from flisak_anon.bundle.recipe.schema import Base
from flisak_anon.bundle.recipe.training import TrainingSettings
from flisak_anon.stored import Strict


class DataUsed(Strict):
    """The edition of a data source that a run read."""

    source: str
    title: str
    edition: str
    sha256: Sha256


class CorpusSummary(Strict):
    """One epoch's texts. `sha256` is over all of them, as unmasked JSON Lines."""

    sha256: Sha256
    texts: int
    mails: int
    replayed: int
    swapped: int
    names: int


class Hardware(Strict):
    """Where a run took place."""

    device: str
    processor: str
    processes: int
    threads: int
    bf16: bool


class Scores(Strict):
    """Person scores of the whole pipeline on one validation set."""

    texts: int
    f1: float
    leak_rate: float
    texts_with_leak: int


class Validation(Strict):
    """One evaluation during training. `loss` is the mean since the one before."""

    step: int
    loss: float
    synthetic: Scores | None
    real: Scores | None
    eligible: bool


class RunRecord(Strict):
    """Stored as `run.json` beside the weights that `tensor_digest` names."""

    format_version: Literal[1] = 1
    recipe: str
    base: Base
    base_was_local: bool
    tensor_digest: Sha256
    settings: TrainingSettings
    data: tuple[DataUsed, ...]
    corpus: CorpusSummary
    windows: int
    tokens: int
    versions: dict[str, str]
    hardware: Hardware
    seconds: float
    planned_steps: int
    # On the real validation text; measured only where eligibility depends on it.
    base_scores: Scores | None
    validations: tuple[Validation, ...]
    chosen_step: int
