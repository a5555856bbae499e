"""The base class of every stored file format. It refuses unknown keys, and says which they are."""

from pathlib import Path
from typing import Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from flisak_anon.atomic import write_atomically
from flisak_anon.errors import BadInputError

LARGEST_FILE_BYTES = 16 * 2**20
_PROBLEMS_SHOWN = 8


def added_key(default: Any, **constraints: Any) -> Any:
    """Declare a key that a released format has gained. It is not written while it has its default.

    A file that does not use the key thus keeps its bytes and its hash, and earlier releases,
    which refuse unknown keys, still open it.
    """
    return Field(default, exclude_if=lambda value: value == default, **constraints)


class Strict(BaseModel):
    """An immutable model that refuses unknown keys."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        hide_input_in_errors=True,
        defer_build=True,
    )
    # The page of the manual that an error refers to.
    documented_in: ClassVar[str] = "docs/formats.md"

    @classmethod
    def parse(cls, content: Any, source: str) -> Self:
        """Validate decoded content, naming `source` and each wrong key if it does not fit."""
        try:
            return cls.model_validate(content)
        except ValidationError as error:
            raise cls._explain(source, error) from None

    @classmethod
    def read(cls, path: Path, *, largest_bytes: int = LARGEST_FILE_BYTES) -> Self:
        """Read a JSON file."""
        try:
            return cls.model_validate_json(read_text(path, largest_bytes))
        except ValidationError as error:
            raise cls._explain(str(path), error) from None

    def write(self, path: Path, *, private: bool = False) -> None:
        """Write a JSON file; equal models give equal bytes."""
        write_atomically(path, self.model_dump_json(indent=2) + "\n", private=private)

    @classmethod
    def _explain(cls, source: str, error: ValidationError) -> BadInputError:
        problems = error.errors(include_input=False)
        lines = [
            f"  {'.'.join(map(str, problem['loc'])) or 'the file'}: "
            + ("unknown key" if problem["type"] == "extra_forbidden" else problem["msg"])
            for problem in problems[:_PROBLEMS_SHOWN]
        ]
        if any(problem["loc"] == ("format_version",) for problem in problems):
            remedy = (
                f"If a later flisak-anon wrote this file, upgrade; else see {cls.documented_in}."
            )
        else:
            remedy = f"Correct it; {cls.documented_in} lists the keys."
        return BadInputError(
            "\n".join([f"{source} is not a valid {cls.__name__}:", *lines]), remedy
        )


def read_text(path: Path, largest_bytes: int = LARGEST_FILE_BYTES) -> str:
    """Read a UTF-8 file of bounded size, with or without a BOM."""
    try:
        if path.stat().st_size > largest_bytes:
            raise BadInputError(
                f"{path} is larger than {largest_bytes // 2**20} MiB.",
                "Check that it is the right file.",
            )
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise BadInputError(f"Cannot read {path}: {error.strerror}.", "Check the path.") from None
    except UnicodeDecodeError:
        raise BadInputError(f"{path} is not UTF-8 text.", "Save it as UTF-8.") from None
