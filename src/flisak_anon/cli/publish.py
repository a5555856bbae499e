"""`flisak-anon publish`."""

from pathlib import Path
from typing import Annotated

import typer

from flisak_anon.cli.hub_options import DryRun, HubChoice, HubOption, Private, PullRequest, Yes


def publish(
    bundle: Annotated[Path, typer.Argument(help="A bundle that has its card.")],
    hub: HubOption = HubChoice.REAL,
    base: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The folder that stood in for the base.")
    ] = None,
    private: Private = False,
    pull_request: PullRequest = False,
    dry_run: DryRun = False,
    yes: Yes = False,
) -> None:
    """Verify a bundle, then publish it: one commit, one tag, a receipt."""
    from flisak_anon.release import publish as publishing

    result = publishing.publish(
        bundle,
        local=hub is HubChoice.LOCAL,
        base=base,
        dry_run=dry_run,
        yes=yes,
        private=private,
        pull_request=pull_request,
    )
    print(result)
