"""The options that the commands which talk to a hub share."""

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
RecipeName = Annotated[str, typer.Argument(help="A shipped recipe's name, or a TOML file.")]
Repo = Annotated[
    str | None, typer.Option(metavar="OWNER/NAME", help="Instead of the recipe's repository.")
]
DryRun = Annotated[
    bool, typer.Option("--dry-run", help="Show what would change, and stop. Needs no token.")
]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask before changing anything.")]
Private = Annotated[
    bool, typer.Option("--private", help="Create a private repository, and refuse a public one.")
]
PullRequest = Annotated[
    bool,
    typer.Option(
        "--pull-request", help="Propose the commit. After the merge, run it again to tag it."
    ),
]
