"""The `--hub` option, which several commands share."""

from enum import StrEnum
from typing import Annotated

import typer


class HubChoice(StrEnum):
    """Which hub a command talks to."""

    REAL = "real"
    LOCAL = "local"


HubOption = Annotated[
    HubChoice,
    typer.Option(
        case_sensitive=False,
        help="`local` is served from artifacts/build/hub for as long as the command runs.",
    ),
]
