"""The commands that change what a hub serves, and the one that serves the local hub."""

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
        Path | None, typer.Option(metavar="DIR", help="A local folder to use as the base.")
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
    """Assemble, evaluate, verify and publish a model. Finished steps are skipped."""
    from flisak_anon.bundle.recipe import load_recipe, with_changes
    from flisak_anon.release import pipeline
    from flisak_anon.release.steps.options import ReleaseOptions

    as_written = load_recipe(recipe)
    chosen = with_changes(as_written, version=version, repository=repo)
    options = ReleaseOptions(
        recipe=chosen.model_copy(update={"private": private or chosen.private}),
        recipe_argument=recipe,
        recipe_repository=as_written.repository,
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


def publish(
    bundle: Annotated[Path, typer.Argument(help="A bundle that has its card.")],
    hub: HubOption = HubChoice.REAL,
    base: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The --base that it was assembled with.")
    ] = None,
    private: Private = False,
    pull_request: PullRequest = False,
    dry_run: DryRun = False,
    yes: Yes = False,
) -> None:
    """Verify a bundle, then publish it: one commit, one tag, a receipt."""
    from flisak_anon.release.publish import publish as publish_bundle

    result = publish_bundle(
        bundle,
        local=hub is HubChoice.LOCAL,
        base=base,
        dry_run=dry_run,
        yes=yes,
        private=private,
        pull_request=pull_request,
    )
    print(result)


def withdraw(
    recipe: RecipeName,
    version: Annotated[str, typer.Option(metavar="X.Y.Z", help="The version to take back.")],
    reason: Annotated[
        str, typer.Option(metavar="TEXT", help="What is wrong with it. This is published.")
    ],
    repo: Repo = None,
    hub: HubOption = HubChoice.REAL,
    dry_run: DryRun = False,
    yes: Yes = False,
) -> None:
    """Take a version back: record why, and put the last good release on `main`. No tag moves."""
    from flisak_anon.bundle.recipe import load_recipe, with_changes
    from flisak_anon.errors import BadInputError
    from flisak_anon.release.withdraw import withdraw as withdraw_version

    if not version:  # An unset shell variable must not stand for the recipe's own version.
        raise BadInputError("--version is empty.", "Give the version to withdraw, such as 0.2.0.")
    chosen = with_changes(load_recipe(recipe), version=version, repository=repo)
    local = hub is HubChoice.LOCAL
    print(withdraw_version(chosen, reason, local=local, dry_run=dry_run, yes=yes))


def hub(
    port: Annotated[
        int, typer.Option(min=0, max=65535, help="The loopback port; 0 takes a free one.")
    ] = 8765,
) -> None:
    """Serve what `--hub local` published from this folder, until Ctrl-C."""
    import threading
    from contextlib import suppress

    from flisak_anon.hub.hubs import LOCAL_TOKEN, local_hub_folder
    from flisak_anon.hub.local.app import make_app
    from flisak_anon.hub.local.server import serving
    from flisak_anon.hub.local.store import Store
    from flisak_anon.progress import say

    folder = local_hub_folder()
    with serving(make_app(folder), port) as address, suppress(KeyboardInterrupt):
        print(address, flush=True)
        say(f"Serving {', '.join(Store(folder).repositories()) or 'nothing yet'} from {folder}.")
        say("These settings send your code here, and keep your own token and cache out of it:")
        say(f"  export HF_ENDPOINT={address} HF_TOKEN={LOCAL_TOKEN}")
        say('  export HF_HUB_CACHE="$(mktemp -d)" HF_HUB_DISABLE_XET=1')
        threading.Event().wait()
