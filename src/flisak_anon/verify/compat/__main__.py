"""`python -m flisak_anon.verify.compat`, which `make compat` runs."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from flisak_anon.bundle.compat import RESULT_FILE
from flisak_anon.errors import CheckFailedError, FlisakError
from flisak_anon.resources import shipped
from flisak_anon.verify.compat.matrix import try_environments


def compat(
    bundle: Annotated[
        Path | None, typer.Option(help="A bundle to try, instead of a small sample model.")
    ] = None,
    out: Annotated[Path | None, typer.Option(help="Instead of artifacts/compat.json.")] = None,
) -> None:
    """Build each environment of verify/consumers.toml, and try a model in it."""
    result = try_environments(bundle)
    result.write(out or shipped("artifacts") / RESULT_FILE)
    for trial in result.trials:
        verdict = "as expected" if trial.as_expected else "NOT AS EXPECTED"
        print(f"{trial.name}: {trial.snippet}, {verdict}. {trial.detail}".rstrip())
    if not all(trial.as_expected for trial in result.trials):
        raise CheckFailedError(
            "Some environments did not do what verify/consumers.toml expects.",
            "Correct the snippet, or the table; new cards will show this result.",
        )


if __name__ == "__main__":
    try:
        typer.run(compat)
    except FlisakError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(error.exit_status)
