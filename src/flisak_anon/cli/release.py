"""`flisak-anon release`."""

from pathlib import Path
from typing import Annotated

import typer

from flisak_anon.cli.hub_option import HubChoice, HubOption


def release(
    recipe: Annotated[str, typer.Argument(help="A shipped recipe's name, or a TOML file.")],
    checkpoint: Annotated[
        str | None,
        typer.Option(
            metavar="MODEL",
            help="A folder or owner/name@revision. Without it: the version's pinned weights, the "
            "package's own model or, for the local hub, newly trained weights.",
        ),
    ] = None,
    version: Annotated[
        str | None, typer.Option(metavar="X.Y.Z", help="Instead of the recipe's version.")
    ] = None,
    repo: Annotated[
        str | None, typer.Option(metavar="OWNER/NAME", help="Instead of the recipe's repository.")
    ] = None,
    base: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A folder that stands in for the base.")
    ] = None,
    hub: HubOption = HubChoice.REAL,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Stop before the upload. Needs no token.")
    ] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask before uploading.")] = False,
    accept: Annotated[
        list[str] | None,
        typer.Option(
            metavar="GATE",
            help="Go on despite this gate; the card says so at its top. May be repeated.",
        ),
    ] = None,
) -> None:
    """Do every step that is still due, from weights to a verified, tagged revision."""
    from flisak_anon.bundle.recipe import load_recipe, with_changes
    from flisak_anon.release.steps import run
    from flisak_anon.release.steps.request import Request

    as_written = load_recipe(recipe)
    request = Request(
        recipe=with_changes(as_written, version=version, repository=repo),
        home=as_written.repository,
        checkpoint=checkpoint,
        base=base,
        local=hub is HubChoice.LOCAL,
        dry_run=dry_run,
        yes=yes,
        accepted_misses=tuple(accept or ()),
    )
    for result in run.release(request):
        print(result, flush=True)
