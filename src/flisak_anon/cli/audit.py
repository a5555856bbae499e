"""`flisak-anon audit`."""

from pathlib import Path
from typing import Annotated

import typer

from flisak_anon.cli.hub_options import HubChoice, HubOption
from flisak_anon.errors import BadInputError


def audit(
    model: Annotated[str, typer.Argument(help="owner/name@revision, or a downloaded folder.")],
    base: Annotated[
        str | None, typer.Option(metavar="MODEL", help="The model that it is a drop-in for.")
    ] = None,
    recipe: Annotated[
        str | None, typer.Option(metavar="NAME", help="A recipe whose claims it must meet.")
    ] = None,
    receipt: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Check that the tag has not moved since.")
    ] = None,
    public_key: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Check the signature against this key.")
    ] = None,
    reproduce: Annotated[
        bool, typer.Option("--reproduce", help="Evaluate and assemble it again, and compare.")
    ] = False,
    data: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="For --reproduce: a set that its recipe does not give."),
    ] = None,
    against: Annotated[
        str | None,
        typer.Option(metavar="REVISION", help="Show what changed since this revision instead."),
    ] = None,
    metadata_only: Annotated[
        bool, typer.Option("--metadata-only", help="Compare the tree's hashes; fetch no weights.")
    ] = False,
    hub: HubOption = HubChoice.REAL,
    as_json: Annotated[bool, typer.Option("--json", help="Print the report as JSON.")] = False,
) -> None:
    """Check what a hub serves. Each claim is passed, failed, or skipped with the reason."""
    if against and (base or recipe or receipt or public_key or reproduce or data):
        raise BadInputError(
            "--against shows changes and checks no claim.", "Audit the claims in a separate run."
        )
    local = hub is HubChoice.LOCAL
    if against:
        from flisak_anon.release.auditing.changes import compare

        comparison = compare(model, against, local=local, metadata_only=metadata_only)
        print(comparison.as_json() if as_json else comparison.as_table(), flush=True)
        comparison.report.raise_if_failed(with_details=False)
        return

    from flisak_anon.release.audit import audit_model

    report = audit_model(
        model,
        base=base,
        recipe=recipe,
        receipt=receipt,
        public_key=public_key,
        reproduce=reproduce,
        data=data or (),
        metadata_only=metadata_only,
        local=local,
    )
    print(report.as_json() if as_json else report.as_table(), flush=True)
    report.raise_if_failed(with_details=False)
