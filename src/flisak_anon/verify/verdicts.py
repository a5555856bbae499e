"""How a check ends. It returns its evidence, or None if it does not apply; or it raises."""

from collections.abc import Iterator
from contextlib import contextmanager

from flisak_anon.errors import CheckFailedError, FlisakError

REASSEMBLE = "Assemble the bundle again from its checkpoint."
_LONGEST_QUOTE = 300


class CannotCheckError(Exception):
    """A check could not run. It is reported as skipped, never as passed."""


class NoBaseError(CannotCheckError):
    """A check needs the base, which is not at hand."""


class PassedWithWarning(str):
    """The evidence of a check that passes, but found something that a reader must be told."""


def fail_on(faults: list[str], remedy: str = REASSEMBLE) -> None:
    """Fail with all of `faults` together, if there are any."""
    if faults:
        raise CheckFailedError("; ".join(faults) + ".", remedy)


@contextmanager
def as_a_consumer(action: str, remedy: str = REASSEMBLE) -> Iterator[None]:
    """Run a library on the model's files. Whatever it raises, a consumer would meet as well."""
    try:
        yield
    except (FlisakError, CannotCheckError, KeyboardInterrupt):
        raise
    except BaseException as error:  # A panic in tokenizers is not an Exception.
        said = " ".join(str(error).split())[:_LONGEST_QUOTE].removesuffix(".")
        raise CheckFailedError(
            f"{action} fails: {type(error).__name__}: {said}.", remedy
        ) from error
