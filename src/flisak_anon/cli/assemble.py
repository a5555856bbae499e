"""`flisak-anon assemble`."""

from pathlib import Path
from typing import Annotated

import typer


def assemble(
    recipe: Annotated[str, typer.Argument(help="A shipped recipe's name, or a TOML file.")],
    checkpoint: Annotated[
        str, typer.Option(metavar="MODEL", help="The weights: a folder, or owner/name@revision.")
    ],
    out: Annotated[
        Path, typer.Option(metavar="BUNDLE", help="A new folder, or a bundle to replace.")
    ],
    base: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A folder that stands in for the base.")
    ] = None,
    version: Annotated[
        str | None, typer.Option(help="The version to give the bundle, if not the recipe's.")
    ] = None,
    repo: Annotated[
        str | None, typer.Option(help="The repository that it is for, if not the recipe's.")
    ] = None,
) -> None:
    """Make a bundle: the model's files, the licence files and the manifest."""
    from flisak_anon.bundle.recipe import load_recipe, with_changes
    from flisak_anon.release.assemble import assemble as assemble_bundle

    chosen = with_changes(load_recipe(recipe), version=version, repository=repo)
    manifest = assemble_bundle(
        chosen, checkpoint, out, base=base, next_version_if_pinned=not version
    )
    print(f"{out}: {manifest.recipe.name} {manifest.recipe.version}, {manifest.identity}")
