"""Where a run may write: never over an input, and never originals among what will be shared."""

from collections.abc import Sequence
from pathlib import Path

from flisak_anon.errors import BadInputError


def is_folder_run(paths: Sequence[Path], out: Path) -> bool:
    """Say whether `out` is a folder to mirror `paths` under, rather than the one output file."""
    return len(paths) > 1 or out.is_dir() or any(path.is_dir() for path in paths)


def check_destinations(
    paths: Sequence[Path], out: Path | None, mapping: Path | None, review: Path | None = None
) -> None:
    """Refuse, before any work, destinations that would destroy or disclose something."""
    named = {"--out": out, "--mapping": mapping, "--review": review}
    written = {flag: path.resolve() for flag, path in named.items() if path}
    inputs = [path.resolve() for path in paths]
    if len(set(written.values())) < len(written):
        raise BadInputError(
            "Two of --out, --mapping and --review are the same.", "Name each its own."
        )
    for flag, path in written.items():
        if path in inputs:
            raise BadInputError(
                f"{flag} names an input, and inputs are never changed.", f"Choose another {flag}."
            )
        if flag != "--out" and path.is_dir():
            raise BadInputError(f"{flag} names a folder.", "Give it the name of a file.")
    if review and any(map(review.resolve().is_relative_to, inputs)) and _is_other_file(review):
        raise BadInputError("--review names a file among the inputs.", "Choose another name.")
    if out and is_folder_run(paths, out):
        _check_output_folder(out, written)


def _is_other_file(review: Path) -> bool:
    if not review.is_file():
        return False
    with review.open("rb") as page:
        return b"<title>Masking review" not in page.read(1024)


def _check_output_folder(out: Path, written: dict[str, Path]) -> None:
    if out.exists() and not out.is_dir():
        raise BadInputError("--out is a file, but several outputs need a folder.", "Name a folder.")
    for flag, path in written.items():
        if flag != "--out" and path.is_relative_to(written["--out"]):
            raise BadInputError(
                f"The {flag} file holds originals, and would lie in the output folder.",
                "Put it outside --out, so that it is not shared with the rest.",
            )
