"""`flisak-anon mask`."""

from collections.abc import Callable
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from flisak_anon.cli import detection_options as detection
from flisak_anon.cli import document_options as shared
from flisak_anon.cli.detection_options import comma_separated, option
from flisak_anon.errors import BadInputError

if TYPE_CHECKING:
    from flisak_anon.masking.anonymiser import Anonymiser


class _Mode(StrEnum):
    DEFAULT = "default"
    REFERENCE = "reference"


def mask(
    paths: shared.Paths = None,
    out: shared.Out = None,
    format_: shared.FormatOption = None,
    encoding: shared.Encoding = None,
    mapping: Annotated[
        Path | None,
        option("FILE", "Keep the originals here, for `restore`. An existing one is extended."),
    ] = None,
    review: Annotated[
        Path | None, option("FILE", "Write an HTML page for checking. It holds the originals.")
    ] = None,
    spans: Annotated[
        Path | None, option("FILE", "Write where each value was hidden, and why, as JSON Lines.")
    ] = None,
    overwrite: shared.Overwrite = False,
    kinds: Annotated[
        list[str] | None,
        option(
            "KIND,...", "What to hide, such as person,email. strict adds addresses, birth dates."
        ),
    ] = None,
    threshold: detection.Threshold = None,
    always_hide: detection.AlwaysHide = None,
    always_hide_file: detection.TermsFile = None,
    never_hide: detection.NeverHide = None,
    never_hide_file: detection.TermsFile = None,
    pattern: detection.Pattern = None,
    grammar: Annotated[
        bool,
        typer.Option("--grammar", help="Write a person's sex and case: <PERSON_1:f:gen>."),
    ] = False,
    column: Annotated[
        list[str] | None,
        option(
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
    model: detection.Model = None,
    mode: Annotated[_Mode, typer.Option(help="reference is the 0.1.0 pipeline.")] = _Mode.DEFAULT,
    device: detection.Device = "cpu",
    threads: detection.Threads = None,
    batch_size: Annotated[int | None, option("N", "Windows read at once.")] = None,
    scheduler: Annotated[
        str | None, option("ADDRESS", "Run on this Dask cluster, which shares the storage.")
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
        columns=comma_separated(column),
        keep_attachments=keep_attachments,
        skip_bad_messages=skip_bad_messages,
    )
    inputs, output = shared.inputs_and_output(paths, out)
    load = _loader(
        model,
        mode=mode.value,
        kinds=comma_separated(kinds) if kinds else None,
        threshold=threshold,
        always_hide=detection.terms(always_hide, always_hide_file),
        never_hide=detection.terms(never_hide, never_hide_file),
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
    summary = mask_to(inputs, destinations, load, settings, cluster=cluster, fail_fast=not is_batch)
    shared.finish(summary, "Hidden", quiet=quiet, is_batch=is_batch)


def _loader(model: str | None, **choices: Any) -> Callable[[], "Anonymiser"]:
    from flisak_anon.masking.anonymiser import Anonymiser

    if model and Path(model).is_dir():
        model = str(Path(model).resolve())  # Workers have other working folders.
    return partial(Anonymiser.load, model, **choices)
