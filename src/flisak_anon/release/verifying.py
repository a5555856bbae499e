"""Verifying a bundle, and deciding whether it is fit to publish, and fit for this hub."""

from pathlib import Path

from flisak_anon.bundle.base_model import fetch_base, mismatched_base_files, pinned_base
from flisak_anon.bundle.layout import CARD, EVALUATION
from flisak_anon.bundle.manifest import Manifest
from flisak_anon.bundle.recipe import Recipe
from flisak_anon.bundle.recipe.data import DataSet
from flisak_anon.corpora.labelled import Corpus
from flisak_anon.errors import CheckFailedError
from flisak_anon.hub.hubs import Hub
from flisak_anon.progress import say
from flisak_anon.verify.report import Report
from flisak_anon.verify.runner import verify


def verify_bundle(
    bundle: str | Path,
    *,
    base: str | Path | None = None,
    quick: bool = False,
    public_key: str | Path | None = None,
) -> Report:
    """Check a bundle's folder against its manifest, as `flisak-anon verify` does.

    `base` is a local folder to use as the base, which is otherwise downloaded. `quick` skips the
    checks that need torch. A failed check is in the report, and raises nothing; a folder that is
    not a bundle raises `BadInputError`.
    """
    return verify(
        Path(bundle),
        base=Path(base) if base else None,
        quick=quick,
        public_key=Path(public_key) if public_key else None,
        load_set=load_set_offline,
    )


def load_set_offline(recipe: Recipe, data_set: DataSet) -> Corpus:
    """Read or generate an evaluation set for `verify`, which downloads no data."""
    from flisak_anon.training.datasets import load_set

    return load_set(recipe, data_set, download=False)


def require_pinned_base(manifest: Manifest, hub: Hub) -> None:
    """Keep a bundle that was made from some other base than the pinned one off the real Hub."""
    if not hub.is_local and (mismatched := mismatched_base_files(manifest.base)):
        raise CheckFailedError(
            f"The bundle was assembled with --base, whose {', '.join(mismatched)} is not that of "
            f"{pinned_base(manifest.base)}. It can go to the local hub only.",
            "Assemble it without --base, or add --hub local.",
        )


def require_verified(bundle: Path, manifest: Manifest, hub: Hub, base: Path | None) -> None:
    """Run every check. None may fail, and none that the recipe requires may be skipped."""
    recipe = manifest.recipe
    if not {CARD, EVALUATION} <= manifest.files.keys():
        raise CheckFailedError(
            f"{bundle} has no card yet.", "Add one: flisak-anon card BUNDLE --evaluation FILE."
        )
    lacks_its_base = base is None and manifest.base.source == "folder"
    if lacks_its_base and not hub.is_local:
        base = fetch_base(pinned_base(recipe.required_base), recipe.inherited)
    report = verify_bundle(bundle, base=base)
    say(report.as_table())
    report.raise_if_failed(with_details=False)
    excused = lacks_its_base and hub.is_local
    if skipped := report.skipped_among(recipe.required_checks, without_base=excused):
        lines = [f"  {check.subject}, {check.name}: {check.detail}" for check in skipped]
        raise CheckFailedError(
            "\n".join(["The recipe does not let these checks be skipped at publishing:", *lines]),
            "Give them what they lack, such as the base with --base DIR.",
        )
