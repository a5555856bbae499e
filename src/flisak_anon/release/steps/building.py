"""From weights to a verified bundle, doing only the steps that are due."""

from pathlib import Path

from flisak_anon.bundle import layout
from flisak_anon.bundle.base import base_files
from flisak_anon.bundle.compat import read_compatibility
from flisak_anon.bundle.hashing import describe_file, describe_files
from flisak_anon.bundle.loaded_files import checkpoint_files
from flisak_anon.bundle.manifest import Manifest, read_manifest
from flisak_anon.errors import BadInputError
from flisak_anon.model_card.attach import add_card
from flisak_anon.model_card.bars import judge_bars
from flisak_anon.model_card.inputs import is_card_file, read_card_inputs
from flisak_anon.progress import say
from flisak_anon.release.assemble import assemble
from flisak_anon.release.hubs import Hub
from flisak_anon.release.places import work_folder
from flisak_anon.release.publishing.readiness import require_proven_base, require_verified
from flisak_anon.release.steps.evaluating import measured_evaluation, saved_evaluation
from flisak_anon.release.steps.previous import PreviousRelease
from flisak_anon.release.steps.request import Request
from flisak_anon.release.steps.reuse import Stamps, tooling
from flisak_anon.release.steps.weights import Weights
from flisak_anon.resources import shipped


def build(
    request: Request, weights: Weights, previous: PreviousRelease | None, hub: Hub
) -> tuple[Path, Manifest]:
    """Assemble, evaluate, judge, render the card and verify. Return the bundle and its manifest."""
    work = work_folder(request.recipe)
    bundle, stamps = work / "bundle", Stamps(work / "finished")
    tools = tooling(".", shipped("model_card"), shipped("verify"))
    sources = _describe_sources(request, weights)

    stamps.run(
        "assemble",
        inputs=[request.recipe, sources, read_compatibility(), tools],
        do=lambda: assemble(request.recipe, weights.folder, bundle, base=request.base),
        output=lambda: _describe_all_but_the_card(bundle),
    )
    manifest = read_manifest(bundle)
    require_proven_base(manifest, hub)

    evaluation = saved_evaluation(manifest, weights, previous)
    # Misses were accepted on the committed figures, and not on whatever is measured next.
    accepted = {*request.accepted_misses, *(weights.accepted_misses if evaluation else ())}
    evaluation = evaluation or measured_evaluation(request, bundle, weights, previous, stamps)
    _show_bars(bundle, manifest, evaluation)
    stamps.run(
        "card",
        inputs=[describe_file(evaluation), sorted(accepted), tools],
        do=lambda: add_card(bundle, evaluation, accepted_misses=accepted),
        output=lambda: describe_files(bundle, filter(_comes_with_the_card, _names(bundle))),
    )

    manifest = read_manifest(bundle)
    # The steps above have just hashed every file but these.
    rest = describe_files(bundle, layout.OUTSIDE_MANIFEST & set(_names(bundle)))
    stamps.run(
        "verify",
        inputs=[rest, sources, hub.is_local, tools],
        do=lambda: require_verified(bundle, manifest, hub, request.base),
        output=lambda: None,
    )
    return bundle, manifest


def _show_bars(bundle: Path, manifest: Manifest, evaluation: Path) -> None:
    inputs = read_card_inputs(bundle, manifest, evaluation)
    for result in judge_bars(manifest.recipe, inputs.evaluation, inputs.compression):
        say(f"Gate {result.name}, {result.status}: {result.bar}; {result.detail}")


def _describe_sources(request: Request, weights: Weights) -> object:
    checkpoint = describe_files(weights.folder, checkpoint_files(_names(weights.folder)))
    if request.base is None:
        return checkpoint
    read = base_files(_names(request.base), request.recipe.inherited)
    return checkpoint, describe_files(request.base, read)


def _describe_all_but_the_card(bundle: Path) -> object:
    try:
        manifest = read_manifest(bundle)
    except BadInputError:
        return None
    listed = {name: entry for name, entry in manifest.files.items() if not is_card_file(name)}
    names = [n for n in _names(bundle) if not is_card_file(n) and n not in layout.OUTSIDE_MANIFEST]
    facts = manifest.model_dump(exclude={"files", "accepted_misses"})
    return describe_files(bundle, names), listed, facts


def _comes_with_the_card(name: str) -> bool:
    return name == layout.MANIFEST or is_card_file(name)


def _names(folder: Path) -> list[str]:
    return [name for name in layout.list_files(folder) if (folder / name).is_file()]
