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
    teacher: Annotated[
        str | None, typer.Option(help="A word tagger's teacher. Default: train its recipe.")
    ] = None,
) -> None:
    """Fine-tune a recipe's base, or train its word tagger; an interrupted run resumes.

    For several GPUs: torchrun --nproc-per-node N -m flisak_anon train RECIPE
    """
    from flisak_anon.bundle.recipe import load_recipe
    from flisak_anon.errors import BadInputError
    from flisak_anon.training import finetune
    from flisak_anon.training.tagger.training import train_tagger

    loaded = load_recipe(recipe)
    if loaded.tagger:
        checkpoint = train_tagger(loaded, teacher=teacher, base=base, out=out, restart=restart)
    elif teacher:
        raise BadInputError(f"The recipe {loaded.name} has no teacher.", "Leave --teacher out.")
    else:
        checkpoint = finetune.train(loaded, base=base, out=out, restart=restart)
    if os.environ.get("RANK", "0") == "0":
        print_next_step(recipe, loaded, checkpoint, base)
