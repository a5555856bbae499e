"""`flisak-anon compress`."""

from typing import Annotated

import typer

from flisak_anon.cli.runs import Base, Out, Restart, print_next_step


def compress(
    recipe: Annotated[str, typer.Argument(help="A shipped recipe's name, or a TOML file.")],
    teacher: Annotated[
        str | None,
        typer.Option(help="The teacher's checkpoint. Default: its recipe's, trained if absent."),
    ] = None,
    base: Base = None,
    out: Out = None,
    restart: Restart = False,
) -> None:
    """Prune, distil and quantise a model to int8 ONNX; an interrupted run resumes."""
    from flisak_anon.bundle.recipe import load_recipe
    from flisak_anon.training.compression import run

    loaded = load_recipe(recipe)
    checkpoint = run.compress(loaded, teacher=teacher, base=base, out=out, restart=restart)
    print_next_step(recipe, loaded, checkpoint, base)
