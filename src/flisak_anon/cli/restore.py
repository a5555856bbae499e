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
    encoding: shared.Encoding = "utf-8-sig",
    quiet: shared.Quiet = False,
) -> None:
    """Put the originals back into masked files, or into a reply that uses their placeholders."""
    from flisak_anon.documents.destinations import check_destinations, is_folder_run
    from flisak_anon.documents.editors import Restorer
    from flisak_anon.documents.settings import Settings
    from flisak_anon.documents.single_stream import rewrite_one
    from flisak_anon.masking.placeholders.mapping import Mapping

    settings = Settings(format=format_, encoding=encoding)
    inputs, output = shared.inputs_and_output(paths, out)
    if output and is_folder_run(inputs, output):
        from flisak_anon.documents.batch.api import restore_paths

        summary = restore_paths(inputs, output, mapping, settings)
    else:
        check_destinations(inputs, output, mapping)
        editor = Restorer(Mapping.load(mapping))
        rewrite_one(inputs[0] if inputs else None, output, settings, editor)
        summary = editor.summary
    shared.finish(summary, "Restored", quiet=quiet)
