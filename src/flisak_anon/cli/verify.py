"""`flisak-anon verify`."""

from pathlib import Path
from typing import Annotated

import typer


def verify(
    bundle: Annotated[Path, typer.Argument(help="The folder that `assemble` wrote.")],
    base: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A folder that stands in for the base.")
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
