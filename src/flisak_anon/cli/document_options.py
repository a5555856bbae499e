"""What `mask` and `restore` share: their options for files, and how a run ends."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from flisak_anon.documents.settings import ANY_ENCODING, Format
from flisak_anon.errors import BadInputError
from flisak_anon.progress import printable, say

if TYPE_CHECKING:
    from flisak_anon.documents.summary import Summary

Paths = Annotated[
    list[Path] | None,
    typer.Argument(
        metavar="[PATH]...",
        help="Files or folders. Standard input if none, or -.",
        show_default=False,
        readable=False,
    ),
]
Out = Annotated[
    str | None,
    typer.Option(
        "--out",
        "-o",
        metavar="PATH",
        help="The output file, or a folder to mirror the inputs in. Default: standard output.",
    ),
]
FormatOption = Annotated[
    Format | None,
    typer.Option(
        "--format",
        case_sensitive=False,
        help="Default: by content and extension, and text for standard input.",
    ),
]
Encoding = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="Of text files, and of mail that declares none. Default: each one's is recognised.",
    ),
]
Overwrite = Annotated[
    bool,
    typer.Option("--overwrite", help="In an output folder, replace files that others wrote."),
]
Quiet = Annotated[bool, typer.Option("--quiet", "-q", help="Print no summary.")]


def encoding_setting(flag: str | None) -> str:
    """Return `Settings.encoding` for an --encoding, which turns detection off.

    In `Settings`, utf-8-sig means "detect it", so that name becomes plain utf-8 here.
    """
    return ANY_ENCODING if flag is None else "utf-8" if flag == ANY_ENCODING else flag


def inputs_and_output(paths: list[Path] | None, out: str | None) -> tuple[list[Path], Path | None]:
    """Return the inputs, none for standard input, and the output, None for standard output."""
    inputs = [] if paths == [Path("-")] else list(paths or [])
    if out is None or out == "-":
        return inputs, None
    if out.endswith(("/", "\\")) and all(path.exists() for path in inputs):
        Path(out).mkdir(parents=True, exist_ok=True)
    return inputs, Path(out)


def finish(summary: "Summary", verb: str, *, quiet: bool, is_batch: bool) -> None:
    """Report what went wrong and what was done. A file that failed makes the exit status 2."""
    for problem in (*summary.messages_left_out, *summary.failures):
        say(printable(f"{problem.name}: {problem.cause} {problem.remedy}".removeprefix(": ")))
    for name in summary.stale_outputs:
        say(f"{printable(name)}: This run did not write this file. It may be stale, and hide less.")
    lines = (summary if is_batch else replace(summary, files=0)).lines(verb)
    if not quiet:
        say("\n".join(lines))
    elif summary.unknown_placeholders:
        say(lines[-1])
    if summary.failures:
        raise BadInputError(
            f"{len(summary.failures):,} of the files gave no output.",
            "They are listed above, under their masked names. Correct them and run this again.",
        )
