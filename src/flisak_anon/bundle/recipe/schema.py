"""The recipe: what to release."""

from pathlib import Path
from typing import Annotated, ClassVar, Literal, Self

from pydantic import AfterValidator, Field, PrivateAttr, StringConstraints, model_validator

from flisak_anon.bundle.kinds import KINDS, ModelKind
from flisak_anon.bundle.layout import is_safe_path
from flisak_anon.bundle.recipe.compression import CompressionSettings
from flisak_anon.bundle.recipe.consistency import contradictions
from flisak_anon.bundle.recipe.data import CommitId, DataSource, Sha256
from flisak_anon.bundle.recipe.data_rules import data_contradictions
from flisak_anon.bundle.recipe.evaluation import EvaluationSettings, Gate
from flisak_anon.bundle.recipe.tagger import TaggerSettings
from flisak_anon.bundle.recipe.training import TrainingSettings
from flisak_anon.errors import BadInputError
from flisak_anon.stored import Strict, added_key

# A name as the Hub allows it (flisak-anon), and three numbers without leading zeros (0.10.2).
_NAME = r"[A-Za-z0-9][A-Za-z0-9._-]{0,95}"
Name = Annotated[str, StringConstraints(pattern=f"^{_NAME}$")]
RepositoryName = Annotated[str, StringConstraints(pattern=f"^{_NAME}/{_NAME}$")]
Version = Annotated[
    str, StringConstraints(pattern=r"^(0|[1-9][0-9]{0,8})(\.(0|[1-9][0-9]{0,8})){2}$")
]
WebAddress = Annotated[str, StringConstraints(pattern=r"^https?://\S+$")]


def _require_safe_path(name: str) -> str:
    if not is_safe_path(name):
        raise ValueError("must be a relative path inside the folder, such as onnx/model.onnx")
    return name


def _require_known_kind(name: str) -> str:
    if name not in KINDS:
        raise ValueError(f"must be one of {', '.join(KINDS)}")
    return name


SafePath = Annotated[str, AfterValidator(_require_safe_path)]


class Base(Strict):
    """The model that a release starts from, at a full commit id."""

    repository: RepositoryName
    revision: CommitId


class Pin(Strict):
    """The bytes that a file was published with."""

    sha256: Sha256
    size: int = Field(ge=0)


class Credit(Strict):
    """A work that the model is made from."""

    work: str
    by: str
    licence: str
    url: str | None = None
    changes: str | None = None
    citation: str | None = None
    bibtex: str | None = None


class Recipe(Strict):
    """Everything about one model that a release needs. The manual explains each key."""

    documented_in: ClassVar[str] = "docs/recipes.md"

    format_version: Literal[1]
    name: Name
    kind: Annotated[str, AfterValidator(_require_known_kind)]
    repository: RepositoryName
    version: Version
    author: str
    licence: str
    languages: tuple[str, ...]
    tags: tuple[str, ...] = ()
    private: bool = added_key(False)
    # The model's own prose: a file beside the recipe, or a template in model_card/models/.
    card: SafePath | None = None
    # The text of that file and of those that it refers to, filled in when the recipe is read.
    card_files: dict[SafePath, str] = added_key({})
    # Where this package can be had. Without it the card does not name the package, since a reader
    # would then install whatever an index has under that name.
    package_url: WebAddress | None = added_key(None)
    # Optional only for a kind that reads none of its base's files.
    base: Base | None = None
    inherited: tuple[SafePath, ...] = ()
    # A new head's entity names, without B- and I-. A drop-in keeps its base's labels.
    labels: tuple[str, ...] = ()
    # For each version, the hashes that its files must have. They bind no other version.
    pins: dict[Version, dict[SafePath, Pin]] = Field(default_factory=dict)
    # Subjects of `verify` whose checks may not be skipped at publishing.
    required_checks: tuple[str, ...] = ()
    data: dict[str, DataSource] = Field(default_factory=dict)
    training: TrainingSettings | None = None
    compression: CompressionSettings | None = None
    tagger: TaggerSettings | None = added_key(None)
    evaluation: EvaluationSettings = EvaluationSettings()
    gates: tuple[Gate, ...] = ()
    credits: tuple[Credit, ...] = ()

    # This is not a key, because a recipe is published and must not reveal a local path.
    _folder: Path = PrivateAttr(Path())

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if found := contradictions(self.model_dump()) + data_contradictions(self):
            raise ValueError("; ".join(found))
        return self

    def __eq__(self, other: object) -> bool:
        """Compare the keys alone: a manifest's copy of a recipe is still that recipe."""
        return isinstance(other, Recipe) and self.__dict__ == other.__dict__

    @property
    def folder(self) -> Path:
        """Where the recipe's relative paths start: its file's folder, or else the working one."""
        return self._folder

    def in_folder(self, folder: Path) -> Self:
        """Return the recipe with its relative paths starting at `folder`."""
        moved = self.model_copy()
        moved._folder = folder
        return moved

    @property
    def model_kind(self) -> ModelKind:
        """The definition of `kind`."""
        return KINDS[self.kind]

    @property
    def required_base(self) -> Base:
        """The base, for a step that cannot do without one."""
        if self.base is None:
            raise BadInputError(f"The recipe {self.name} names no base.", "Add a [base] table.")
        return self.base

    @property
    def current_pins(self) -> dict[str, Pin]:
        """The pins that bind this version, by file name."""
        return self.pins.get(self.version, {})
