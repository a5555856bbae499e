"""What a release leaves under `artifacts/`: its working files, its records and its receipt."""

from pathlib import Path
from typing import Literal

from flisak_anon.atomic import write_atomically
from flisak_anon.bundle import layout
from flisak_anon.bundle.manifest import Manifest
from flisak_anon.bundle.recipe import Recipe
from flisak_anon.bundle.recipe.data import CommitId, Sha256
from flisak_anon.bundle.recipe.schema import Name, RepositoryName, Version
from flisak_anon.hub.hubs import Hub
from flisak_anon.progress import say
from flisak_anon.resources import build_folder, shipped
from flisak_anon.stored import Strict

RECEIPT = "receipt.json"


class Receipt(Strict):
    """A published revision. It holds no timestamp, so a rerun writes the same bytes."""

    format_version: Literal[1] = 1
    recipe: Name
    version: Version
    # An endpoint, or `local`, whose port changes from run to run.
    hub: str
    repository: RepositoryName
    tag: str
    commit: CommitId
    manifest_sha256: Sha256

    def is_for(self, hub: Hub, repository: str) -> bool:
        """Tell whether this is a receipt from that repository."""
        return (self.hub, self.repository.lower()) == (hub.name, repository.lower())


def work_folder(recipe: Recipe) -> Path:
    """Return the git-ignored folder for a version's bundle, and for all that a rehearsal writes."""
    return build_folder() / recipe.name / recipe.version


def record_folder(recipe: Recipe) -> Path:
    """Return the folder, meant to be committed, for what a real release leaves behind."""
    return build_folder().parent / recipe.name / recipe.version


def saved_evaluations(recipe: Recipe) -> list[Path]:
    """Return the places where a version's evaluation may be committed: here, or in the package."""
    folders = (record_folder(recipe), shipped("artifacts") / recipe.name / recipe.version)
    return [folder / layout.EVALUATION for folder in folders]


def keep_records(bundle: Path, manifest: Manifest) -> None:
    """Copy the evaluation and the records out, since resuming an upload needs these very bytes."""
    folder = record_folder(manifest.recipe)
    for name in (layout.EVALUATION, *layout.RECORDS):
        if name in manifest.files:
            write_atomically(folder / name, (bundle / name).read_bytes())
    say(f"Commit {folder} when this is done")


def receipt_path(recipe: Recipe, hub: Hub) -> Path:
    """Return the receipt's file. A version sent to a second repository gets a second file."""
    usual = (work_folder(recipe) if hub.is_local else record_folder(recipe)) / RECEIPT
    if not usual.is_file() or Receipt.read(usual).is_for(hub, recipe.repository):
        return usual
    return usual.with_stem(f"receipt-{recipe.repository.replace('/', '--')}")
