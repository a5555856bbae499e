"""The commands that make a model's weights."""

import os
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from flisak_anon.bundle.recipe import Recipe

Base = Annotated[Path | None, typer.Option(help="A local folder to use as the base.")]
Out = Annotated[Path | None, typer.Option(help="The run's folder. Default: one in your cache.")]
Restart = Annotated[bool, typer.Option("--restart", help="Delete the run there, and start again.")]


def train(
    recipe: Annotated[str, typer.Argument(help="A shipped recipe's name, or a TOML file.")],
    base: Base = None,
    out: Out = None,
    restart: Restart = False,
    teacher: Annotated[
        str | None, typer.Option(help="A word tagger's teacher or its scores. Default: train it.")
    ] = None,
) -> None:
    """Fine-tune a recipe's base, or train its word tagger; an interrupted run resumes.

    For several GPUs: torchrun --nproc-per-node N -m flisak_anon train RECIPE
    """
    from flisak_anon.bundle.recipe import load_recipe
    from flisak_anon.errors import BadInputError

    loaded = load_recipe(recipe)
    # Imported only now, so that a mistake in the recipe is reported without waiting for torch.
    from flisak_anon.training import finetune
    from flisak_anon.training.tagger.training import train_tagger

    if loaded.tagger:
        checkpoint = train_tagger(loaded, teacher=teacher, base=base, out=out, restart=restart)
    elif teacher:
        raise BadInputError(f"The recipe {loaded.name} has no teacher.", "Leave --teacher out.")
    else:
        checkpoint = finetune.train(loaded, base=base, out=out, restart=restart)
    if os.environ.get("RANK", "0") == "0":
        _print_next_step(recipe, loaded, checkpoint, base)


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
    from flisak_anon.training.compression.compress import compress as run_compression

    loaded = load_recipe(recipe)
    # Scripts call `compress embedded`, whose recipe distils its teacher into a word tagger.
    if loaded.tagger:
        train(recipe, base, out, restart, teacher)
    else:
        checkpoint = run_compression(loaded, teacher=teacher, base=base, out=out, restart=restart)
        _print_next_step(recipe, loaded, checkpoint, base)


def tune(
    data: Annotated[list[Path], typer.Option(help="Labelled JSON Lines or IOB; one file or more.")],
    out: Annotated[Path, typer.Option(help="The tuned model's folder.")],
    more_data: Annotated[list[Path] | None, typer.Argument(hidden=True, metavar="")] = None,
    model: Annotated[
        str | None, typer.Option(help="The word tagger to start from. Default: the embedded one.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="Decides which texts are held out.")] = 0,
) -> None:
    """Adapt the embedded model to your own labelled text, in minutes on a processor."""
    from flisak_anon.progress import say
    from flisak_anon.training.selection import describe
    from flisak_anon.training.tagger import tuning

    result = tuning.tune([*data, *(more_data or ())], out, model=model, seed=seed)
    print(f"Tuned on {result.training_texts} texts.")
    sets = {
        f"your {result.held_out.after.texts} held-out texts": result.held_out,
        "general office text": result.general,
    }
    for name, scores in sets.items():
        print(
            f"On {name}:\n  before: {describe(scores.before)}\n  after:  {describe(scores.after)}"
        )
        if scores.is_worse:
            say(
                f"Warning: the tuned model is worse on {name}. Check that every name in your data "
                "is labelled, or add more texts, before you use it."
            )
    print(f"The model is in {out}. Give that folder to `mask` or `serve` with --model.")


def _print_next_step(given: str, recipe: "Recipe", checkpoint: Path, base: Path | None) -> None:
    """Print the command that releases a checkpoint. `given` is the recipe as the user named it."""
    version = recipe.version
    while version in recipe.pins:  # A pinned version belongs to other weights.
        major, minor, _ = version.split(".")
        version = f"{major}.{int(minor) + 1}.0"
    settings = {"RECIPE": given, "CHECKPOINT": checkpoint, "VERSION": version}
    if base and recipe.model_kind.base != "credited":
        settings["BASE"] = base
    if base or recipe.repository.startswith("local/"):
        settings["HUB"] = "local"
    print(shlex.join(["make", "release", *(f"{key}={value}" for key, value in settings.items())]))
