"""An evaluation on standard output."""

from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from flisak_anon.evaluation import tables
from flisak_anon.evaluation.gates import GateResult
from flisak_anon.evaluation.report import Evaluation
from flisak_anon.progress import printable

# In a file or a pipe, the console is made so wide that no table wraps.
_WIDTH_WITHOUT_WRAPPING = 400


def print_evaluation(evaluation: Evaluation, gates: Sequence[GateResult] = ()) -> None:
    """Print every table of an evaluation, the headline figures and the gates last."""
    console = Console()
    if not console.is_terminal:
        console.width = _WIDTH_WITHOUT_WRAPPING
    columns = {"model": evaluation.model, **evaluation.others}
    for name in evaluation.sets:
        for table in tables.breakdowns(columns, name):
            _print(console, f"{name}. {table.title}", table)
    for table in [
        *(tables.summary(columns, n) for n in evaluation.sets),
        *tables.across_sets(columns),
    ]:
        _print(console, table.title, table)
    for gate in gates:
        console.print(_literal(f"Gate {gate.name}, {gate.status}: {gate.bar}; {gate.detail}."))


def _print(console: Console, title: str, table: tables.Table) -> None:
    drawn = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, heading in enumerate(table.header):
        drawn.add_column(_literal(heading), justify="right" if index else "left", overflow="fold")
    for row in table.rows:
        drawn.add_row(*map(_literal, row))
    console.print(_literal(title), style="bold")
    console.print(drawn)
    console.print()


def _literal(value: str) -> Text:
    # Labels come from a corpus, and could hold rich's markup or a terminal's escape codes.
    return Text(printable(value))
