"""Adding a card to a bundle, all or nothing."""

import os
import shutil
from collections.abc import Collection, Sequence
from pathlib import Path

from flisak_anon.atomic import atomic_folder, write_atomically
from flisak_anon.bundle import layout
from flisak_anon.bundle.hashing import describe_files
from flisak_anon.bundle.manifest import Manifest, read_manifest
from flisak_anon.bundle.recipe import Recipe
from flisak_anon.bundle.withdrawals import Withdrawal
from flisak_anon.errors import BadInputError
from flisak_anon.evaluation.gates import enforce
from flisak_anon.evaluation.report import Evaluation
from flisak_anon.model_card.gates import judge_gates
from flisak_anon.model_card.inputs import is_card_file, read_card_inputs
from flisak_anon.model_card.render import render_card_files, with_own_prose
from flisak_anon.progress import say


def add_card(
    bundle: Path,
    evaluation_file: Path,
    *,
    accepted_misses: Collection[str] = (),
    withdrawn: Sequence[Withdrawal] | None = None,
    keep_prose: bool = False,
) -> Manifest:
    """Add the card, its charts and what they are rendered from, replacing any earlier card.

    The other files keep their hashes in the manifest, so a changed one is still caught.
    `withdrawn` replaces the manifest's list. With `keep_prose`, the recipe's own template is not
    run, and the text that it gave before is used.
    """
    manifest = before = read_manifest(bundle)
    recipe = manifest.recipe
    inputs = read_card_inputs(bundle, manifest, evaluation_file)
    _require_the_recipes_base(recipe, inputs.evaluation)
    accepted = {*accepted_misses, *recipe.evaluation.accepted_misses.get(recipe.version, ())}
    misses = enforce(judge_gates(recipe, inputs.evaluation, inputs.compression), accepted)
    manifest = manifest.model_copy(update={"accepted_misses": misses})
    if withdrawn is not None:
        manifest = manifest.model_copy(update={"withdrawn": tuple(withdrawn)})
    if not keep_prose:
        manifest = with_own_prose(manifest, inputs)

    files = render_card_files(
        manifest, inputs.evaluation, inputs.record, inputs.compression, inputs.tagger
    )
    with atomic_folder(bundle) as staged:
        _link_all_but_the_card(bundle, staged)
        for name, content in files.items():
            write_atomically(staged / name, content)
        inputs.evaluation.write(staged / layout.EVALUATION)
        kept = {name: entry for name, entry in manifest.files.items() if not is_card_file(name)}
        added = describe_files(staged, set(filter(is_card_file, layout.list_files(staged))))
        manifest = manifest.model_copy(update={"files": dict(sorted((kept | added).items()))})
        manifest.write(staged / layout.MANIFEST)
        if manifest != before and (staged / layout.SIGNATURE).exists():
            (staged / layout.SIGNATURE).unlink()
            say("The signature does not cover the new card and is removed: sign the bundle again.")
    return manifest


def _require_the_recipes_base(recipe: Recipe, evaluation: Evaluation) -> None:
    if recipe.base is None:
        return
    measured = evaluation.baseline and evaluation.baseline.reference
    base = f"{recipe.base.repository}@{recipe.base.revision}"
    if measured not in (None, base):
        raise BadInputError(
            f"The evaluation's baseline is {measured}, but the recipe's base is {base}.",
            "Evaluate with that base as --baseline, and give any other model as a --variant.",
        )


def _link_all_but_the_card(bundle: Path, staged: Path) -> None:
    def is_card(folder: str, names: list[str]) -> list[str]:
        return [n for n in names if is_card_file(Path(folder, n).relative_to(bundle).as_posix())]

    # Hard links cost nothing for 500 MB of weights, and every write here replaces its file.
    shutil.copytree(
        bundle, staged, symlinks=True, ignore=is_card, copy_function=_link, dirs_exist_ok=True
    )


def _link(source: str, target: str) -> None:
    try:
        os.link(source, target)
    except OSError:
        shutil.copy2(source, target)
