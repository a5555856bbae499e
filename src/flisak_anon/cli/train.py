"""`flisak-anon train`."""

import os
from typing import Annotated

import typer

from flisak_anon.cli.runs import Base, Out, Restart, print_next_step


def train(
    recipe: Annotated[str, typer.Argument(help="A shipped recipe's name, or a TOML file.")],
    base: Base = None,
    out: Out = None,
    restart: Restart = False,
) -> None:
    """Fine-tune a recipe's base; an interrupted run resumes.

    For several GPUs: torchrun --nproc-per-node N -m flisak_anon train RECIPE
    """
    from flisak_anon.bundle.recipe import load_recipe
    from flisak_anon.training import finetune

    loaded = load_recipe(recipe)
    checkpoint = finetune.train(loaded, base=base, out=out, restart=restart)
    if os.environ.get("RANK", "0") == "0":
        print_next_step(recipe, loaded, checkpoint, base)
