"""Writing to the terminal: messages, progress bars, and the escaping of untrusted text.

Messages and bars go to standard error, so that standard output holds results alone.
"""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

_SECONDS_BETWEEN_LOG_LINES = 20


def say(message: str) -> None:
    """Tell the user what is happening."""
    print(message, file=sys.stderr, flush=True)


def printable(line: str) -> str:
    """Escape control characters, so that untrusted text cannot clear the screen or forge a line."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in line)


@contextmanager
def progress(
    description: str, total: float, done: float = 0, *, shown: bool = True
) -> Iterator[Callable[[float], None]]:
    """Yield a function that advances a progress bar. A log gets an occasional line instead."""
    if not shown:
        yield lambda amount: None
        return
    if not sys.stderr.isatty():
        yield _logged_progress(description, total, done)
        return

    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(
        console=Console(stderr=True), redirect_stdout=False, speed_estimate_period=600
    ) as bar:
        task = bar.add_task(escape(description), total=total, completed=int(done))
        yield lambda amount: bar.advance(task, amount)


def _logged_progress(description: str, total: float, done_before: float) -> Callable[[float], None]:
    started = last_line = time.monotonic()
    done = done_before

    def advance(amount: float) -> None:
        nonlocal done, last_line
        done += amount
        now = time.monotonic()
        if now - last_line >= _SECONDS_BETWEEN_LOG_LINES and done_before < done < total:
            left = (now - started) / (done - done_before) * (total - done)
            say(f"{description}: {done / total:.0%}, {timedelta(seconds=round(left))} left")
            last_line = now

    return advance
