"""The commands that build and check a bundle, one step at a time."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from flisak_anon.errors import BadInputError

_PASSWORD_VARIABLE = "FLISAK_KEY_PASSWORD"


def assemble(
    recipe: Annotated[str, typer.Argument(help="A shipped recipe's name, or a TOML file.")],
    checkpoint: Annotated[
        str, typer.Option(metavar="MODEL", help="The weights: a folder, or owner/name@revision.")
    ],
    out: Annotated[
        Path, typer.Option(metavar="BUNDLE", help="A new folder, or a bundle to replace.")
    ],
    base: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A local folder to use as the base.")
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


def card(
    bundle: Annotated[Path, typer.Argument(help="A folder that `assemble` wrote.")],
    evaluation: Annotated[
        Path, typer.Option(metavar="FILE", help="The evaluation JSON of the bundle's weights.")
    ],
    accept: Annotated[
        list[str] | None,
        typer.Option(metavar="GATE", help="Go on despite this gate; the card says so at its top."),
    ] = None,
) -> None:
    """Add the model card and its evaluation to a bundle, and update the manifest."""
    from flisak_anon.bundle.layout import CARD
    from flisak_anon.model_card.attach import add_card

    add_card(bundle, evaluation, accepted_misses=accept or ())
    print(bundle / CARD)


def verify(
    bundle: Annotated[Path, typer.Argument(help="The folder that `assemble` wrote.")],
    base: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A local folder to use as the base.")
    ] = None,
    quick: Annotated[
        bool, typer.Option("--quick", help="Run only the checks that need no torch.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the report as JSON.")] = False,
    public_key: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Check the signature against this key.")
    ] = None,
) -> None:
    """Check a bundle. Each check is passed, failed, or skipped with the reason."""
    from flisak_anon.release.verifying import verify_bundle

    report = verify_bundle(bundle, base=base, quick=quick, public_key=public_key)
    print(report.as_json() if as_json else report.as_table(), flush=True)
    report.raise_if_failed(with_details=False)


def sign(
    bundle: Annotated[Path, typer.Argument(help="A bundle, with its card already added.")],
    key: Annotated[
        Path,
        typer.Option(
            "--key", "--private-key", metavar="FILE", help="An elliptic-curve key in PEM form."
        ),
    ],
) -> None:
    """Sign a bundle, so that `verify` and `audit` can check it with --public-key.

    An encrypted key's password is asked for, or read from FLISAK_KEY_PASSWORD.
    """
    from flisak_anon.verify.runner import require_unchanged_files
    from flisak_anon.verify.signing import needs_password, sign_bundle

    password = _password(key) if needs_password(key) else None
    require_unchanged_files(bundle)
    print(sign_bundle(bundle, key, password))


def _password(key: Path) -> bytes:
    if password := os.environ.get(_PASSWORD_VARIABLE):
        return password.encode()
    if not sys.stdin.isatty():
        raise BadInputError(f"{key} is encrypted.", f"Put its password in {_PASSWORD_VARIABLE}.")
    return str(typer.prompt(f"Password of {key}", hide_input=True, err=True)).encode()
