"""The data that a recipe names: public files, and generated mail."""

from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints, model_validator

from flisak_anon.stored import Strict

Sha256 = Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{64}$")]
CommitId = Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{40}$")]


class Edition(Strict):
    """One accepted edition of a file. `path` is its place under `FLISAK_DATA`."""

    name: str
    path: str
    # Absent where the publisher's file has no agreed hash: the run then records what it got.
    sha256: Sha256 | None = None


class HubFile(Strict):
    """A file of a Hub data set, at a commit."""

    dataset: str
    revision: CommitId
    file: str


class DataSource(Strict):
    """A public file. What `hub` or `url` serves is the first edition."""

    title: str
    use: Literal["training", "test"]
    editions: tuple[Edition, ...] = Field(min_length=1)
    hub: HubFile | None = None
    url: str | None = None
    language: str | None = None


class NameLists(Strict):
    """The data sources that hold the four PESEL lists."""

    first_names_male: str
    first_names_female: str
    surnames_male: str
    surnames_female: str


class GeneratedMail(Strict):
    """A run of the generator. The profile `0.1.0` keeps to that release's recipe."""

    split: Literal["train", "validation", "test"]
    count: int = Field(gt=0)
    seed: int = 0
    profile: Literal["extended", "0.1.0"] = "extended"
    # Faker's names are used when there are no lists.
    names: NameLists | None = None
    addresses_and_dates: bool = False


class DataSet(Strict):
    """A set of labelled texts: a data source, or generated mail."""

    name: str
    source: str | None = None
    generated: GeneratedMail | None = None
    # Keeps the documents whose id starts so.
    documents: str | None = None

    @model_validator(mode="after")
    def _has_one_origin(self) -> Self:
        if (self.source is None) == (self.generated is None):
            raise ValueError("give either `source` or `generated`")
        return self
