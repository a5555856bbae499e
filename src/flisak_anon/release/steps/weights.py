"""Choosing a release's weights. The first rule that applies decides, and there is no fallback."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from flisak_anon.bundle import layout
from flisak_anon.bundle.downloads import fetch_model
from flisak_anon.bundle.loaded_files import checkpoint_files, weights_to_load
from flisak_anon.bundle.manifest import read_manifest
from flisak_anon.bundle.recipe import Recipe, with_changes
from flisak_anon.errors import BadInputError, CheckFailedError, RemoteError
from flisak_anon.hub.downloads import ModelReference
from flisak_anon.hub.hubs import LOCAL_OWNER, Hub, real_hub
from flisak_anon.hub.repository import Repository, Revision
from flisak_anon.masking.models.loading import EMBEDDED
from flisak_anon.progress import say
from flisak_anon.release.history import Release, ReleaseHistory, find_pinned, read_history
from flisak_anon.release.records import saved_evaluations
from flisak_anon.release.steps.options import ReleaseOptions


@dataclass(frozen=True, slots=True)
class Weights:
    """A checkpoint's folder, and what comes with it."""

    folder: Path
    # Evaluations that may be of these weights, and the misses that were accepted on them.
    evaluations: tuple[Path, ...] = ()
    accepted_misses: tuple[str, ...] = ()
    # For --same-weights: the release on `main` that they are taken from.
    served_as: Release | None = None
    # Models that a compressed one is evaluated beside.
    variants: dict[str, Path] = field(default_factory=dict)


def find_weights(options: ReleaseOptions, history: ReleaseHistory) -> Weights:
    """Return the given weights, those on `main`, the pinned or packaged ones, or trained ones."""
    recipe, hub = options.recipe, history.repository.hub
    if options.same_weights:
        return _served(options, history)
    if options.checkpoint is not None:
        reference = ModelReference.parse(options.checkpoint)
        source = hub if reference.folder else _repository(str(reference.repository), hub).hub
        folder = fetch_model(reference, files=checkpoint_files, hub=source)
    elif recipe.current_pins:
        folder = _pinned(recipe, _repository(options.recipe_repository, hub))
    elif packaged := _packaged(recipe):
        return packaged
    else:
        folder = _trained(options)
    if recipe.compression is None:
        return Weights(folder)
    from flisak_anon.training.compression.compress import variants

    return Weights(folder, variants=variants(folder))


def _repository(name: str, hub: Hub) -> Repository:
    """Return a repository on the real Hub, unless the local hub is in use and has its own."""
    here = Repository(hub, name)
    if not hub.is_local or name.startswith(LOCAL_OWNER) or here.find():
        return here
    return Repository(real_hub(), name)


def _fetch(repository: Repository, revision: Revision, *more: str) -> Path:
    reference = ModelReference(repository=repository.name, revision=revision.commit)
    say(f"Fetching the weights from {reference}")
    wanted = [*checkpoint_files(revision.files), *more]
    return fetch_model(reference, files=wanted, hub=repository.hub)


def _served(options: ReleaseOptions, history: ReleaseHistory) -> Weights:
    recipe = options.recipe
    if history.head is None and options.recipe_repository != recipe.repository:
        history = read_history(
            _repository(options.recipe_repository, history.repository.hub), recipe
        )
    if history.head is None or not weights_to_load(history.head.files):
        raise BadInputError(
            f"`main` of {history.repository} serves no weights to release again.",
            "Give the weights with --checkpoint (CHECKPOINT=).",
        )
    # Without a manifest, a file of that name would be the owner's own, in any format.
    own = [layout.EVALUATION] if history.manifest else []
    folder = _fetch(history.repository, history.head, *own)
    as_served = with_changes(recipe, version=history.version)
    return Weights(
        folder,
        evaluations=(*(folder / name for name in own), *saved_evaluations(as_served)),
        accepted_misses=history.manifest.accepted_misses if history.manifest else (),
        served_as=Release(as_served.version, history.repository, history.head),
    )


def _pinned(recipe: Recipe, repository: Repository) -> Path:
    say(f"Looking for the weights of {recipe.version} in {repository}")
    remedy = "If you have those files, give their folder with --checkpoint (CHECKPOINT=)."
    head = repository.head()
    if head is None:
        raise RemoteError(
            f"The weights of {recipe.version} are in {repository}, which is absent or private.",
            remedy,
        )
    revision = find_pinned(repository, head, recipe.current_pins)
    if revision is None:
        pins = ", ".join(f"{name} {pin.sha256}" for name, pin in recipe.current_pins.items())
        raise CheckFailedError(f"No commit of {repository} holds {recipe.version}: {pins}.", remedy)
    return _fetch(repository, revision)


def _packaged(recipe: Recipe) -> Weights | None:
    if not (EMBEDDED / layout.MANIFEST).is_file():
        return None
    manifest = read_manifest(EMBEDDED)
    if (manifest.recipe.name, manifest.recipe.version) != (recipe.name, recipe.version):
        return None
    say("Taking the model that is committed inside the package")
    return Weights(EMBEDDED, (EMBEDDED / layout.EVALUATION,), manifest.accepted_misses)


def _trained(options: ReleaseOptions) -> Path:
    recipe, kind = options.recipe, options.recipe.model_kind
    give = "with --checkpoint (CHECKPOINT=), or take those on `main` with --same-weights."
    if getattr(recipe, kind.recipe_table) is None:
        raise BadInputError(
            f"The recipe {recipe.name} neither pins {recipe.version} nor says how to train it.",
            f"Give the weights {give}",
        )
    if not options.local:
        raise BadInputError(
            f"There are no weights for {recipe.name} {recipe.version}, and a release to the real "
            "Hub does not start training by itself.",
            f"Run `flisak-anon {kind.command} {options.recipe_argument}` and give the folder that "
            f"it prints {give}",
        )
    from flisak_anon.training.compression.compress import compress
    from flisak_anon.training.finetune import train
    from flisak_anon.training.tagger.training import train_tagger

    makers: dict[str, Callable[..., Path]] = {
        "training": train,
        "compression": compress,
        "tagger": train_tagger,
    }
    return makers[kind.recipe_table](recipe, base=options.base)
