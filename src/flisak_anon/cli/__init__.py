"""The `flisak-anon` command. Each command defers its heavy imports, so `--help` is instant."""

import sys
from collections.abc import Callable
from importlib.util import find_spec
from typing import Annotated

import typer

from flisak_anon import __version__
from flisak_anon.cli import (
    audit,
    building,
    evaluate,
    generate,
    mask,
    publishing,
    restore,
    serve,
    training,
)
from flisak_anon.errors import BadInputError, FlisakError
from flisak_anon.hub.calls import command_line_mode
from flisak_anon.progress import printable
from flisak_anon.resources import shipped

# In the order that `--help` lists them.
_COMMANDS: tuple[Callable[..., None], ...] = (
    mask.mask, restore.restore, serve.serve,
    publishing.release, building.assemble, evaluate.evaluate, building.card, building.verify,
    building.sign, publishing.publish, publishing.withdraw, audit.audit,
    generate.generate, training.train, training.compress, training.tune, publishing.hub,
)  # fmt: skip
# All that the slim distribution can run: it has neither torch nor the recipes.
_SLIM_COMMANDS = ("mask", "restore", "serve")

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    # Typer's tracebacks can show local variables, which hold the text being masked.
    pretty_exceptions_enable=False,
)
for _command in _COMMANDS:
    app.command()(_command)


def _print_version(asked: bool) -> None:
    if asked:
        print(__version__)
        raise typer.Exit


@app.callback()
def _options(
    context: typer.Context,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Mask personal data in Polish mail; train, release and audit the models that do it.

    Exit status: 0 done, 1 a check or gate failed, 2 bad input, 3 a remote failed or refused.
    """
    command = context.invoked_subcommand
    if command not in _SLIM_COMMANDS and not (find_spec("torch") and shipped("release").is_dir()):
        raise BadInputError(
            f"`{command}` needs the full install. This slim one has {', '.join(_SLIM_COMMANDS)}.",
            "Run `pip uninstall flisak-anon-slim`, and then `pip install .` at the top of a clone "
            "of flisak-anon, or `pip install git+ADDRESS` with the repository's address.",
        )


def main(arguments: list[str] | None = None) -> None:
    """Run a command. This is the one place where an error becomes a message and an exit status."""
    try:
        with command_line_mode():
            app(arguments, prog_name="flisak-anon")
    except FlisakError as error:
        _stop(error)
    except OSError as error:
        if error.errno is None:
            raise
        where = f"{error.filename}: " if error.filename else ""
        remedy = "Check the path, its permissions and the free space, then run the command again."
        _stop(BadInputError(f"{where}{error.strerror}.", remedy))


def _stop(error: FlisakError) -> None:
    # A message may quote a stranger's file, whose control characters the terminal would obey.
    text = "\n".join(map(printable, str(error).split("\n")))
    print(f"Error: {text}", file=sys.stderr)
    sys.exit(error.exit_status)
