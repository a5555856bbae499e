"""The data that a recipe names: public files, its owner's files, and generated mail."""

from typing import Annotated, Literal, Self, get_args

from pydantic import Field, StringConstraints, model_validator

from flisak_anon.stored import Strict, added_key

Sha256 = Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{64}$")]
CommitId = Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{40}$")]

Part = Literal["training", "validation", "test"]
# docs/training.md describes each format.
LabelledFormat = Literal["labelled", "numbered-iob", "unbroken-iob", "tweets", "nkjp"]
UnlabelledFormat = Literal["text", "sentences", "records", "tei", "vowelled-arabic"]


class ReaderSettings(Strict):
    """How a file is read. The default format is IOB or JSON Lines, whichever the file is."""

    format: LabelledFormat | UnlabelledFormat = added_key("labelled")
    language: str | None = None
    # The key or column that holds the text, in the format `records`.
    text_key: str = added_key("text")
    # The file's own labels, each with the kind that it means, "none" or "unsure". Usual labels,
    # such as PER and nam_liv_person, need no entry.
    labels: dict[str, str] = added_key({})

    @property
    def is_labelled(self) -> bool:
        """Whether the format holds labels."""
        return self.format in get_args(LabelledFormat)


class Edition(Strict):
    """One accepted version of a data file. `path` is its place under `FLISAK_DATA`."""

    name: str
    path: str
    # Absent where the publisher's file has no agreed hash: the run then records what it got.
    sha256: Sha256 | None = None


class HubFile(Strict):
    """A file of a Hub data set, at a commit."""

    dataset: str
    revision: CommitId
    file: str


class Cut(Strict):
    """The shares of a source's documents that are set aside for validation and for testing.

    It applies to the documents whose id starts with `documents`.
    """

    documents: str = ""
    validation: float = Field(0, ge=0, lt=1)
    test: float = Field(0, ge=0, lt=1)


class DataSource(ReaderSettings):
    """A public corpus: one file in any of its `editions`, or all of several `files`.

    `hub` or `url` serves the first edition. With `files`, `url` is the folder that holds them.
    """

    title: str
    # The part that a document belongs to, unless one of `cuts` sets it aside.
    use: Part
    editions: tuple[Edition, ...] = ()
    hub: HubFile | None = None
    url: str | None = None
    # Each file's place under `FLISAK_DATA`, with its hash.
    files: dict[str, Sha256] = added_key({})
    # The file is in this repository's release/data folder.
    shipped: bool = added_key(False)
    cuts: tuple[Cut, ...] = added_key(())
    # The entry of release/credits.toml that gives its authors and its licence.
    credit: str | None = added_key(None)

    @model_validator(mode="after")
    def _names_its_files(self) -> Self:
        if bool(self.editions) == bool(self.files):
            raise ValueError("give either `editions` or `files`")
        return self

    @property
    def hashes(self) -> list[tuple[str, str | None]]:
        """The path and the hash of every file that may belong to this source."""
        return [*((each.path, each.sha256) for each in self.editions), *self.files.items()]


class NameLists(Strict):
    """The data sources that hold the four PESEL lists."""

    first_names_male: str
    first_names_female: str
    surnames_male: str
    surnames_female: str


class GeneratedMail(Strict):
    """A run of the generator. The profile `0.1.0` writes the kind of mail that release used."""

    split: Literal["train", "validation", "test"]
    count: int = Field(gt=0)
    seed: int = 0
    profile: Literal["extended", "office", "0.1.0"] = "extended"
    # Faker's names are used when there are no lists.
    names: NameLists | None = None
    addresses_and_dates: bool = False
    # The codes of the languages that the profile `office` writes in; all of them when empty.
    languages: tuple[str, ...] = added_key(())

    @model_validator(mode="after")
    def _only_office_has_languages(self) -> Self:
        if self.languages and self.profile != "office":
            raise ValueError('`languages` needs `profile = "office"`')
        return self


class DataSet(Strict):
    """A set of labelled texts: a data source, a file beside the recipe, or generated mail."""

    name: str
    source: str | None = None
    generated: GeneratedMail | None = None
    # Keeps only the documents whose id has this prefix.
    documents: str | None = None
    path: str | None = added_key(None)
    # Which part of a source with `cuts` is meant.
    part: Literal["validation", "test"] = added_key("test")
    # Keeps a fixed sample of about this size.
    characters: int | None = added_key(None, gt=0)

    @model_validator(mode="after")
    def _has_one_origin(self) -> Self:
        if sum(origin is not None for origin in (self.source, self.path, self.generated)) != 1:
            raise ValueError("give one of `source`, `path` and `generated`")
        return self
