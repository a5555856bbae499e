"""What the auditor asked for."""

from dataclasses import dataclass
from pathlib import Path

from flisak_anon.bundle.recipe import Recipe


@dataclass(frozen=True, slots=True)
class Request:
    """The options of `audit`."""

    model: str
    base: str | None = None
    recipe: Recipe | None = None
    receipt: Path | None = None
    public_key: Path | None = None
    local: bool = False
    metadata_only: bool = False
    reproduce: bool = False
    data: tuple[Path, ...] = ()
