"""`flisak-anon restore`."""

from pathlib import Path
from typing import Annotated

import typer

from flisak_anon.cli import document_options as shared


def restore(
    mapping: Annotated[
        Path, typer.Option(metavar="FILE", help="The file that `mask --mapping` wrote.")
    ],
    paths: shared.Paths = None,
    out: shared.Out = None,
    format_: shared.FormatOption = None,
    encoding: shared.Encoding = None,
    inflect: Annotated[
        bool,
        typer.Option(
            "--inflect",
            help="Put names in the case that a tag such as <PERSON_1:gen>, a preposition or a "
            "title asks for.",
        ),
    ] = False,
    overwrite: shared.Overwrite = False,
    quiet: shared.Quiet = False,
) -> None:
    """Put the originals back into masked files, or into a reply that uses their placeholders."""
    from flisak_anon.documents.batch.api import restore_to
    from flisak_anon.documents.batch.destinations import Destinations
    from flisak_anon.documents.settings import Settings

    settings = Settings(format=format_, encoding=shared.encoding_setting(encoding), inflect=inflect)
    inputs, output = shared.inputs_and_output(paths, out)
    destinations = Destinations(output, mapping, overwrite=overwrite)
    is_batch = destinations.is_folder_for(inputs)
    summary = restore_to(inputs, destinations, settings, fail_fast=not is_batch)
    shared.finish(summary, "Restored", quiet=quiet, is_batch=is_batch)
