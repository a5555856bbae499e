"""`flisak-anon tune`."""

from pathlib import Path
from typing import Annotated

import typer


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
    from flisak_anon.training.scores import describe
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
