"""How a check ends.

A check is a function whose docstring states the claim. It returns its evidence if the claim holds,
or None if it does not apply. It raises `CheckFailedError` to fail, and `CannotCheckError` to skip.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from flisak_anon.errors import CheckFailedError, FlisakError

REASSEMBLE = "Assemble the bundle again from its checkpoint."
_LONGEST_QUOTE = 300


class CannotCheckError(Exception):
    """A check could not run. It is reported as skipped, never as passed."""


class NoBaseError(CannotCheckError):
    """A check needs the base, which is not available."""


class PassedWithWarning(str):
    """The evidence of a check that passes, but found something that a reader must be told."""


def fail_on(faults: list[str], remedy: str = REASSEMBLE) -> None:
    """Fail with all of `faults` together, if there are any."""
    if faults:
        raise CheckFailedError("; ".join(faults) + ".", remedy)


@contextmanager
def fail_on_library_error(action: str, remedy: str = REASSEMBLE) -> Iterator[None]:
    """Fail the check if a library raises on the model's files, as it would for any consumer."""
    try:
        yield
    except (FlisakError, CannotCheckError, KeyboardInterrupt):
        raise
    except BaseException as error:  # A panic in tokenizers is not an Exception.
        said = " ".join(str(error).split())[:_LONGEST_QUOTE].removesuffix(".")
        raise CheckFailedError(
            f"{action} fails: {type(error).__name__}: {said}.", remedy
        ) from error
