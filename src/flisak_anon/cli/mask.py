"""`flisak-anon mask`."""

from collections.abc import Callable
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from flisak_anon.cli import document_options as shared
from flisak_anon.errors import BadInputError

if TYPE_CHECKING:
    from flisak_anon.masking.anonymiser import Anonymiser


class _Mode(StrEnum):
    DEFAULT = "default"
    REFERENCE = "reference"


def _option(metavar: str, text: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=text, show_default=False)


def mask(
    paths: shared.Paths = None,
    out: shared.Out = None,
    format_: shared.FormatOption = None,
    encoding: shared.Encoding = None,
    mapping: Annotated[
        Path | None,
        _option("FILE", "Keep the originals here, for `restore`. An existing one is carried on."),
    ] = None,
    review: Annotated[
        Path | None, _option("FILE", "Write an HTML page for checking. It holds the originals.")
    ] = None,
    spans: Annotated[
        Path | None, _option("FILE", "Write where each value was hidden, and why, as JSON Lines.")
    ] = None,
    overwrite: shared.Overwrite = False,
    kinds: Annotated[
        list[str] | None,
        _option(
            "KIND,...", "What to hide, such as person,email. strict adds addresses, birth dates."
        ),
    ] = None,
    threshold: Annotated[
        float | None, _option("0..1", "The least score of a name. Lower hides more.")
    ] = None,
    always_hide: Annotated[list[str] | None, _option("TERM", "Hide this too. Repeatable.")] = None,
    always_hide_file: Annotated[Path | None, _option("FILE", "Such terms, one a line.")] = None,
    never_hide: Annotated[list[str] | None, _option("TERM", "Leave this. Repeatable.")] = None,
    never_hide_file: Annotated[Path | None, _option("FILE", "Such terms, one a line.")] = None,
    pattern: Annotated[
        list[str] | None, _option("KIND=REGEX", "Hide what this matches, as KIND. Repeatable.")
    ] = None,
    grammar: Annotated[
        bool,
        typer.Option("--grammar", help="Write a person's sex and case: <PERSON_1:f:gen>."),
    ] = False,
    column: Annotated[
        list[str] | None,
        _option(
            "NAME,...", "Mask only these CSV columns, by header or number.", "--columns", "--column"
        ),
    ] = None,
    keep_attachments: Annotated[
        bool,
        typer.Option("--keep-attachments", help="Keep, UNMASKED, attachments that cannot be read."),
    ] = False,
    skip_bad_messages: Annotated[
        bool,
        typer.Option("--skip-bad-messages", help="Leave unreadable messages out of a mailbox."),
    ] = False,
    model: Annotated[
        str | None, _option("M", "A folder or owner/name@revision. Default: the embedded model.")
    ] = None,
    mode: Annotated[_Mode, typer.Option(help="reference is the 0.1.0 pipeline.")] = _Mode.DEFAULT,
    device: Annotated[str, typer.Option(metavar="NAME", help="cpu, cuda or cuda:N.")] = "cpu",
    threads: Annotated[int | None, _option("N", "For the model. Default: every core.")] = None,
    batch_size: Annotated[int | None, _option("N", "Windows read at once.")] = None,
    scheduler: Annotated[
        str | None, _option("ADDRESS", "Run on this Dask cluster, which shares the storage.")
    ] = None,
    quiet: shared.Quiet = False,
) -> None:
    """Hide personal data in text, mail, Word, Excel, PowerPoint, PDF, HTML, XML, JSON and CSV.

    Check the result before you share it: no model finds every name.
    """
    from flisak_anon.documents.batch.api import mask_to
    from flisak_anon.documents.batch.destinations import Destinations
    from flisak_anon.documents.settings import Settings
    from flisak_anon.masking.user_patterns import parse_patterns

    settings = Settings(
        format=format_,
        encoding=shared.encoding_setting(encoding),
        columns=_split(column),
        keep_attachments=keep_attachments,
        skip_bad_messages=skip_bad_messages,
    )
    inputs, output = shared.inputs_and_output(paths, out)
    load = _loader(
        model,
        mode=mode.value,
        kinds=_split(kinds) if kinds else None,
        threshold=threshold,
        always_hide=_terms(always_hide, always_hide_file),
        never_hide=_terms(never_hide, never_hide_file),
        patterns=parse_patterns(pattern or ()),
        grammar=grammar,
        device=device,
        threads=threads,
        batch_size=batch_size,
    )
    cluster = None
    if scheduler:
        from flisak_anon.documents.batch.cluster import Cluster

        if not inputs or not output:
            raise BadInputError("A cluster works on files.", "Name the inputs, and pass --out.")
        cluster = Cluster(scheduler, load)
    destinations = Destinations(output, mapping, review, spans, overwrite)
    is_batch = destinations.is_folder_for(inputs)
    summary = mask_to(inputs, destinations, load, settings, cluster=cluster, raises=not is_batch)
    shared.finish(summary, "Hidden", quiet=quiet, is_batch=is_batch)


def _loader(model: str | None, **choices: Any) -> Callable[[], "Anonymiser"]:
    from flisak_anon.masking.anonymiser import Anonymiser

    if model and Path(model).is_dir():
        model = str(Path(model).resolve())  # A cluster's workers stand in other folders.
    return partial(Anonymiser.load, model, **choices)


def _split(values: list[str] | None) -> tuple[str, ...]:
    return tuple(
        filter(None, (item.strip() for value in values or () for item in value.split(",")))
    )


def _terms(terms: list[str] | None, file: Path | None) -> list[str]:
    if file is None:
        return terms or []
    from flisak_anon.stored import read_text

    return [*(terms or []), *read_text(file).splitlines()]
