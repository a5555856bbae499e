"""`flisak-anon sign`."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from flisak_anon.errors import BadInputError

_PASSWORD_VARIABLE = "FLISAK_KEY_PASSWORD"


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
