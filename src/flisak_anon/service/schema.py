"""What the routes take and give. The OpenAPI schema is made from these models.

Requests are validated by them. Responses are written as plain dictionaries, which is faster, and
the tests hold those to the schema.
"""

from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    SkipValidation,
    StrictBool,
    StrictInt,
    model_validator,
)

from flisak_anon.documents.registry import Format
from flisak_anon.errors import BadInputError
from flisak_anon.masking.findings import Reason
from flisak_anon.masking.kinds import ALL_KINDS, PERSON
from flisak_anon.masking.options import Options
from flisak_anon.masking.placeholders.mapping_file import MappingFile, MappingFileV1
from flisak_anon.masking.placeholders.syntax import KIND

MOST_CORRECTIONS = 5_000
LONGEST_CORRECTION = 1_000  # characters


def _spelt_out(kinds: list[str]) -> list[str]:
    try:
        return list(Options(kinds=kinds).kinds)
    except BadInputError:  # Its message quotes the wrong value.
        raise ValueError(f"choose from strict, default, {', '.join(ALL_KINDS)}") from None


def _words(text: str) -> str:
    # pydantic's own limits of length would refuse a lone surrogate.
    if not text.strip() or len(text) > LONGEST_CORRECTION:
        raise ValueError(f"give 1 to {LONGEST_CORRECTION:,} characters, not all of them spaces")
    return text


_Words = Annotated[
    str,
    AfterValidator(_words),
    Field(json_schema_extra={"minLength": 1, "maxLength": LONGEST_CORRECTION}),
]
_Kinds = Annotated[list[str], AfterValidator(_spelt_out), Field(examples=[["person", "email"]])]
# `Mapping.from_dict` validates it, in words that quote none of its keys.
_GivenMapping = SkipValidation[MappingFile | MappingFileV1]
_Offset = Annotated[StrictInt, Field(ge=0)]


class _Model(BaseModel):
    model_config = ConfigDict(
        extra="forbid", hide_input_in_errors=True, use_attribute_docstrings=True
    )


class Position(_Model):
    """Where one occurrence of a text begins."""

    passage: _Offset = 0
    """The index of a document's passage. A text is passage 0."""
    start: _Offset
    """In code points."""


class Correction(_Model):
    """A reviewer's decision. Corrections apply in order, so a later one overrules an earlier."""

    action: Literal["hide", "show", "join"]
    text: _Words
    """The original words."""
    at: Position | None = None
    """The one occurrence to hide or show. Without it, the correction applies to every one."""
    kind: Annotated[str, Field(pattern=f"^{KIND}$")] = PERSON
    """What to hide the text as."""
    same_as: _Words | None = None
    """For `join`: other hidden words that name the same person or value."""

    @model_validator(mode="after")
    def _fits_its_action(self) -> Self:
        is_join = self.action == "join"
        if is_join != (self.same_as is not None) or (is_join and self.at):
            raise ValueError("join takes same_as but not at; hide and show do not take same_as")
        return self


class MaskingChoices(_Model):
    """What the two routes that mask have in common."""

    kinds: _Kinds | None = None
    """What to hide: kinds, `default` or `strict`. Without it, the service's own choice."""
    mapping: _GivenMapping | None = None
    """That of an earlier response, to carry on the numbering of a thread."""
    grammar: StrictBool = False
    """Write a person's sex and case into the placeholder: `<PERSON_1:f:gen>`."""
    corrections: Annotated[list[Correction], Field(max_length=MOST_CORRECTIONS)] = []


class MaskRequest(MaskingChoices):
    """A text to mask."""

    text: Annotated[str, Field(examples=["Umowę ma Anna Nowak, tel. 601 234 567."])]


class RestoreRequest(_Model):
    """A masked text, or a reply that uses its placeholders."""

    text: str
    mapping: _GivenMapping
    inflect: StrictBool = False
    """Put each name in the case that its tag, a preposition or a title asks for."""


class DocumentRequest(MaskingChoices):
    """A form with a file to mask. `mapping` and `corrections` are JSON; lists may use commas."""

    file: Annotated[bytes, Field(json_schema_extra={"format": "binary"})]
    format: Format | None = None
    """Without it, the format is told by the file's bytes and then by its name."""
    keep_attachments: StrictBool = False
    """Keep, unmasked, the attachments and pictures that cannot be read."""
    include: list[Literal["spans", "mapping", "labels"]] = []
    """With any of these, the response is JSON that holds them and the file."""


class _Found(_Model):
    start: int
    """In code points of the original text."""
    end: int
    kind: str
    score: float
    reason: Reason
    """The evidence. `list` stands for the user's own terms, patterns and corrections."""


class HiddenSpan(_Found):
    """Characters that were hidden."""

    placeholder: str


class NearMissSpan(_Found):
    """Characters that stayed readable, though they may be personal data."""

    left_because: str
    """`threshold` if the score was just too low, or else the rule that spared them."""


class MaskResponse(_Model):
    """A masked text."""

    text: str
    spans: list[HiddenSpan]
    near_misses: list[NearMissSpan]
    mapping: MappingFile
    """As sensitive as the original. Send it back as it is, to restore or to carry on a thread."""


class RestoreResponse(_Model):
    """A text with its values put back."""

    text: str
    unknown: list[str]
    """The placeholders that stand for nothing in the mapping, and were left as they were."""


class DocumentPassage(_Model):
    """One piece of a document's original text: a paragraph, a header or a cell."""

    title: str
    """Which message of a mailbox it is in."""
    place: str
    """Its header, page, line or part."""
    label: str
    """The name of its column or field."""
    is_formatting: bool
    """It names a style, a font or a layout of an Office file, and is not part of the content."""
    text: str
    spans: list[HiddenSpan]
    near_misses: list[NearMissSpan]


class DocumentResponse(_Model):
    """A masked file, with what `include` asked for."""

    content: Annotated[str, Field(json_schema_extra={"contentEncoding": "base64"})]
    name: str
    """`masked` and an extension, since the name that was sent may be a person's."""
    media_type: str
    format: Format
    """The format that the file was read in."""
    attachments_removed: int
    attachments_kept: int
    passages: list[DocumentPassage] | None = None
    """For `include=spans`."""
    mapping: MappingFile | None = None
    labels: str | None = None
    """The original passages as labelled JSON Lines, which `evaluate` and `tune` read."""


class Health(_Model):
    """The service is up, and its model is loaded."""

    status: Literal["ok"]
    version: str


class Problem(_Model):
    """Why a request was refused. It quotes nothing of the request."""

    error: str
    remedy: str


MODELS: tuple[type[BaseModel], ...] = (
    MaskRequest, MaskResponse, RestoreRequest, RestoreResponse, DocumentRequest, DocumentResponse,
    Health, Problem,
)  # fmt: skip
Json = dict[str, Any]
