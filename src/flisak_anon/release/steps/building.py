"""From weights to a verified bundle, skipping the steps that are finished."""

from pathlib import Path

from flisak_anon.bundle import layout
from flisak_anon.bundle.base_model import base_files
from flisak_anon.bundle.compat import read_compatibility
from flisak_anon.bundle.hashing import describe_file, describe_files
from flisak_anon.bundle.loaded_files import checkpoint_files
from flisak_anon.bundle.manifest import Manifest, read_manifest
from flisak_anon.errors import BadInputError
from flisak_anon.model_card.attach import add_card
from flisak_anon.model_card.gates import gate_names, judge_gates
from flisak_anon.model_card.inputs import is_card_file, read_card_inputs
from flisak_anon.progress import say
from flisak_anon.release.assemble import assemble
from flisak_anon.release.history import Release, ReleaseHistory
from flisak_anon.release.records import work_folder
from flisak_anon.release.steps.cache import StepCache, describe_code
from flisak_anon.release.steps.evaluating import measured_evaluation, saved_evaluation
from flisak_anon.release.steps.options import ReleaseOptions
from flisak_anon.release.steps.weights import Weights
from flisak_anon.release.verifying import require_pinned_base, require_verified
from flisak_anon.resources import shipped


def build(
    options: ReleaseOptions, weights: Weights, previous: Release | None, history: ReleaseHistory
) -> tuple[Path, Manifest]:
    """Assemble, evaluate, judge, render the card and verify. Return the bundle and its manifest."""
    recipe, hub = options.recipe, history.repository.hub
    work, published = work_folder(recipe), weights.served_as is not None
    bundle, cache = work / "bundle", StepCache(work / "finished")
    code = describe_code(".", shipped("model_card"), shipped("verify"))
    sources = _describe_sources(options, weights)

    cache.run(
        "assemble",
        inputs=[recipe, sources, published, read_compatibility(), code],
        do=lambda: assemble(recipe, weights.folder, bundle, base=options.base, published=published),
        output=lambda: _describe_all_but_the_card(bundle),
    )
    manifest = read_manifest(bundle)
    require_pinned_base(manifest, hub)

    evaluation = saved_evaluation(manifest, weights, previous)
    accepted = set(options.accepted_misses)
    if evaluation:  # An earlier acceptance holds for the saved figures only, not for new ones.
        accepted |= {*weights.accepted_misses} & {*gate_names(recipe)}
    evaluation = evaluation or measured_evaluation(options, bundle, weights, previous, cache)
    _show_gates(bundle, manifest, evaluation)
    cache.run(
        "card",
        inputs=[describe_file(evaluation), sorted(accepted), history.withdrawn, code],
        do=lambda: add_card(
            bundle, evaluation, accepted_misses=accepted, withdrawn=history.withdrawn
        ),
        output=lambda: describe_files(bundle, filter(_comes_with_the_card, _names(bundle))),
    )

    manifest = read_manifest(bundle)
    # The steps above have just hashed every file but these.
    rest = describe_files(bundle, layout.OUTSIDE_MANIFEST & set(_names(bundle)))
    cache.run(
        "verify",
        inputs=[rest, sources, hub.is_local, code],
        do=lambda: require_verified(bundle, manifest, hub, options.base),
        output=lambda: None,
    )
    return bundle, manifest


def _show_gates(bundle: Path, manifest: Manifest, evaluation: Path) -> None:
    inputs = read_card_inputs(bundle, manifest, evaluation)
    for result in judge_gates(manifest.recipe, inputs.evaluation, inputs.compression):
        say(f"Gate {result.name}, {result.status}: {result.bar}; {result.detail}")


def _describe_sources(options: ReleaseOptions, weights: Weights) -> object:
    checkpoint = describe_files(weights.folder, checkpoint_files(_names(weights.folder)))
    if options.base is None:
        return checkpoint
    read = base_files(_names(options.base), options.recipe.inherited)
    return checkpoint, describe_files(options.base, read)


def _describe_all_but_the_card(bundle: Path) -> object:
    try:
        manifest = read_manifest(bundle)
    except BadInputError:
        return None
    listed = {name: entry for name, entry in manifest.files.items() if not is_card_file(name)}
    names = [n for n in _names(bundle) if not is_card_file(n) and n not in layout.OUTSIDE_MANIFEST]
    facts = manifest.model_dump(exclude={"files", "accepted_misses", "withdrawn", "card_prose"})
    return describe_files(bundle, names), listed, facts


def _comes_with_the_card(name: str) -> bool:
    return name == layout.MANIFEST or is_card_file(name)


def _names(folder: Path) -> list[str]:
    return [name for name in layout.list_files(folder) if (folder / name).is_file()]
