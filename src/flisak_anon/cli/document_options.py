"""What `mask` and `restore` share: their options for files, and how a run ends."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from flisak_anon.documents.settings import Format
from flisak_anon.errors import BadInputError
from flisak_anon.progress import say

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
        help="Default: by extension, and text for standard input.",
    ),
]
Encoding = Annotated[
    str,
    typer.Option(
        metavar="NAME", help="Of text files, and of mail that declares none: cp1250, say."
    ),
]
Quiet = Annotated[bool, typer.Option("--quiet", "-q", help="Print no summary.")]


def inputs_and_output(paths: list[Path] | None, out: str | None) -> tuple[list[Path], Path | None]:
    """Return the inputs, none for standard input, and the output, None for standard output."""
    inputs = [] if paths == [Path("-")] else list(paths or [])
    for number, path in enumerate(inputs, 1):
        if not path.exists():
            raise BadInputError(
                f"Input {number} of {len(inputs)} does not exist.", "Check the path."
            )
    if out is None or out == "-":
        if len(inputs) > 1 or any(path.is_dir() for path in inputs):
            raise BadInputError(
                "A folder or several files cannot go to standard output.", "Pass --out FOLDER."
            )
        return inputs, None
    if out.endswith(("/", "\\")):
        Path(out).mkdir(parents=True, exist_ok=True)
    if not inputs and Path(out).is_dir():
        raise BadInputError("Standard input has no name to put in a folder.", "Pass --out FILE.")
    return inputs, Path(out)


def finish(summary: "Summary", verb: str, *, quiet: bool) -> None:
    """Report what went wrong and what was done. A file that failed makes the exit status 2."""
    for problem in (*summary.messages_left_out, *summary.failures):
        line = f"{problem.name}: {problem.cause} {problem.remedy}".removeprefix(": ")
        say("".join(c if c.isprintable() else " " for c in line))
    lines = summary.lines(verb)
    if not quiet:
        say("\n".join(lines))
    elif summary.unknown_placeholders:
        say(lines[-1])
    if summary.failures:
        raise BadInputError(
            f"{len(summary.failures):,} of the files gave no output.",
            "They are listed above, under their masked names. Put them right and run this again.",
        )
