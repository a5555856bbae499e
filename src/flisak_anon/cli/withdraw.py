"""`flisak-anon withdraw`."""

from typing import Annotated

import typer

from flisak_anon.cli.hub_options import DryRun, HubChoice, HubOption, RecipeName, Repo, Yes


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
    from flisak_anon.release import withdraw as withdrawing

    if not version:  # An unset shell variable must not stand for the recipe's own version.
        raise BadInputError("--version is empty.", "Give the version to withdraw, such as 0.2.0.")
    chosen = with_changes(load_recipe(recipe), version=version, repository=repo)
    local = hub is HubChoice.LOCAL
    print(withdrawing.withdraw(chosen, reason, local=local, dry_run=dry_run, yes=yes))
