"""`flisak-anon card`."""

from pathlib import Path
from typing import Annotated

import typer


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
