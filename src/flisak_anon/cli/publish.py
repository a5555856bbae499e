"""`flisak-anon publish`."""

from pathlib import Path
from typing import Annotated

import typer

from flisak_anon.cli.hub_option import HubChoice, HubOption


def publish(
    bundle: Annotated[Path, typer.Argument(help="A bundle that has its card.")],
    hub: HubOption = HubChoice.REAL,
    base: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The folder that stood in for the base.")
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show what would change. Needs no token.")
    ] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask before uploading.")] = False,
) -> None:
    """Verify a bundle, then publish it: one commit, one tag, a receipt."""
    from flisak_anon.release.publishing import run

    print(run.publish(bundle, local=hub is HubChoice.LOCAL, base=base, dry_run=dry_run, yes=yes))
