"""`flisak-anon release`."""

from pathlib import Path
from typing import Annotated

import typer

from flisak_anon.cli.hub_options import (
    DryRun,
    HubChoice,
    HubOption,
    Private,
    PullRequest,
    RecipeName,
    Repo,
    Yes,
)


def release(
    recipe: RecipeName,
    checkpoint: Annotated[
        str | None,
        typer.Option(
            metavar="MODEL",
            help="A folder or owner/name@revision. Without it: the version's pinned weights, the "
            "package's own model or, for the local hub, newly trained weights.",
        ),
    ] = None,
    same_weights: Annotated[
        bool,
        typer.Option(
            "--same-weights", help="Take the weights that `main` serves, as for a new card."
        ),
    ] = False,
    version: Annotated[
        str | None, typer.Option(metavar="X.Y.Z", help="Instead of the recipe's version.")
    ] = None,
    repo: Repo = None,
    base: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A folder that stands in for the base.")
    ] = None,
    hub: HubOption = HubChoice.REAL,
    private: Private = False,
    pull_request: PullRequest = False,
    dry_run: DryRun = False,
    yes: Yes = False,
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
    from flisak_anon.release import pipeline
    from flisak_anon.release.steps.options import ReleaseOptions

    as_written = load_recipe(recipe)
    chosen = with_changes(as_written, version=version, repository=repo)
    options = ReleaseOptions(
        recipe=chosen.model_copy(update={"private": private or chosen.private}),
        recipe_argument=recipe,
        home=as_written.repository,
        checkpoint=checkpoint,
        same_weights=same_weights,
        base=base,
        local=hub is HubChoice.LOCAL,
        pull_request=pull_request,
        dry_run=dry_run,
        yes=yes,
        accepted_misses=tuple(accept or ()),
    )
    for result in pipeline.release(options):
        print(result, flush=True)
