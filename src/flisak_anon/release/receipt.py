"""The receipt: where a bundle went."""

from pathlib import Path
from typing import Literal

from flisak_anon.bundle.recipe import Recipe
from flisak_anon.bundle.recipe.data import CommitId, Sha256
from flisak_anon.bundle.recipe.model import Name, Repository, Version
from flisak_anon.release.hubs import Hub
from flisak_anon.release.places import record_folder, work_folder
from flisak_anon.stored import Strict

RECEIPT = "receipt.json"


class Receipt(Strict):
    """A published revision. It holds no clock, so a rerun writes the same bytes."""

    format_version: Literal[1] = 1
    recipe: Name
    version: Version
    # An endpoint, or `local`, whose port changes from run to run.
    hub: str
    repository: Repository
    tag: str
    commit: CommitId
    manifest_sha256: Sha256

    def is_for(self, hub: Hub, repository: str) -> bool:
        """Tell whether this is a receipt from that repository."""
        return (self.hub, self.repository.lower()) == (hub.name, repository.lower())


def receipt_path(recipe: Recipe, hub: Hub) -> Path:
    """Return the receipt's file. A version sent to a second repository gets a second file."""
    usual = (work_folder(recipe) if hub.is_local else record_folder(recipe)) / RECEIPT
    if not usual.is_file() or Receipt.read(usual).is_for(hub, recipe.repository):
        return usual
    return usual.with_stem(f"receipt-{recipe.repository.replace('/', '--')}")
