"""What `mask` and `serve` share: the options that choose a model, and what it is to hide."""

from pathlib import Path
from typing import Annotated, Any

import typer


def option(metavar: str, text: str, *names: str) -> Any:
    """Declare an option whose help text says what its default is, if it has one."""
    return typer.Option(*names, metavar=metavar, help=text, show_default=False)


Threshold = Annotated[float | None, option("0..1", "The score a name needs. Lower hides more.")]
AlwaysHide = Annotated[list[str] | None, option("TERM", "Hide this too. Repeatable.")]
NeverHide = Annotated[list[str] | None, option("TERM", "Leave this. Repeatable.")]
TermsFile = Annotated[Path | None, option("FILE", "Read such terms from a file, one a line.")]
Pattern = Annotated[
    list[str] | None, option("KIND=REGEX", "Hide what this matches, as KIND. Repeatable.")
]
Model = Annotated[
    str | None, option("M", "A folder or owner/name@revision. Default: the embedded model.")
]
Device = Annotated[str, typer.Option(metavar="NAME", help="cpu, cuda or cuda:N.")]
Threads = Annotated[int | None, option("N", "For the model. Default: every core.")]


def comma_separated(values: list[str] | None) -> tuple[str, ...]:
    """Return the items of an option that may be repeated, and may list several at a time."""
    return tuple(
        filter(None, (item.strip() for value in values or () for item in value.split(",")))
    )


def terms(given: list[str] | None, file: Path | None) -> list[str]:
    """Return the terms of the command line, and then those of a file."""
    if file is None:
        return given or []
    from flisak_anon.stored import read_text

    return [*(given or []), *read_text(file).splitlines()]
