"""Where a release's weights come from. The recipe decides, and there is never a second choice."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from flisak_anon.bundle import layout
from flisak_anon.bundle.downloads import ModelReference, fetch_model
from flisak_anon.bundle.loaded_files import checkpoint_files
from flisak_anon.bundle.manifest import read_manifest
from flisak_anon.bundle.recipe import Recipe
from flisak_anon.errors import BadInputError, CheckFailedError, RemoteError
from flisak_anon.masking.models.loading import EMBEDDED
from flisak_anon.progress import say
from flisak_anon.release.hubs import LOCAL_OWNER, Hub, real_hub
from flisak_anon.release.pins import find_pinned
from flisak_anon.release.repository import Repository
from flisak_anon.release.steps.request import Request


@dataclass(frozen=True, slots=True)
class Weights:
    """A checkpoint's folder, and what comes with it."""

    folder: Path
    # Only the package's own model brings an evaluation and the misses that were accepted on it.
    evaluation: Path | None = None
    accepted_misses: tuple[str, ...] = ()
    variants: dict[str, Path] = field(default_factory=dict)


def find_weights(request: Request, hub: Hub) -> Weights:
    """Return the given checkpoint, the pinned weights, the committed model, or trained ones."""
    recipe = request.recipe
    if request.checkpoint is not None:
        reference = ModelReference.parse(request.checkpoint)
        on_local_hub = str(reference.repository).startswith(LOCAL_OWNER)
        folder = _fetch(reference, hub if on_local_hub else real_hub())
    elif recipe.current_pins:
        folder = _pinned(recipe, home_repository(request, hub))
    elif committed := _committed(recipe):
        return committed
    else:
        folder = _trained(request)
    if recipe.compression is None:
        return Weights(folder)
    from flisak_anon.training.compression.run import variants

    return Weights(folder, variants=variants(folder))


def home_repository(request: Request, hub: Hub) -> Repository:
    """Return the recipe's own repository: the real one, unless the local hub in use has its own."""
    here = Repository(hub, request.home)
    if not hub.is_local or request.home.startswith(LOCAL_OWNER) or here.find("main"):
        return here
    return Repository(real_hub(), request.home)


def _fetch(reference: ModelReference, hub: Hub) -> Path:
    return fetch_model(reference, files=checkpoint_files, endpoint=hub.endpoint, token=hub.token)


def _pinned(recipe: Recipe, home: Repository) -> Path:
    say(f"Looking for the weights of {recipe.version} in {home}")
    remedy = "If you have those files, give their folder with --checkpoint (CHECKPOINT=)."
    head = home.head()
    if head is None:
        raise RemoteError(
            f"The weights of {recipe.version} are in {home}, which is absent or private.", remedy
        )
    revision = find_pinned(home, head, recipe.current_pins)
    if revision is None:
        pins = ", ".join(f"{name} {pin.sha256}" for name, pin in recipe.current_pins.items())
        raise CheckFailedError(f"No commit of {home} holds {recipe.version}: {pins}.", remedy)
    say(f"Fetching them from {home.at(revision.commit)}")
    return _fetch(home.at(revision.commit), home.hub)


def _committed(recipe: Recipe) -> Weights | None:
    if not (EMBEDDED / layout.MANIFEST).is_file():
        return None
    manifest = read_manifest(EMBEDDED)
    if (manifest.recipe.name, manifest.recipe.version) != (recipe.name, recipe.version):
        return None
    say("Taking the model that is committed inside the package")
    return Weights(EMBEDDED, EMBEDDED / layout.EVALUATION, manifest.accepted_misses)


def _trained(request: Request) -> Path:
    recipe = request.recipe
    if getattr(recipe, recipe.model_kind.recipe_table) is None:
        raise BadInputError(
            f"The recipe {recipe.name} neither pins {recipe.version} nor says how to train it.",
            "Give the weights with --checkpoint (CHECKPOINT=).",
        )
    if not request.local:
        command = recipe.model_kind.command
        raise BadInputError(
            f"There are no weights for {recipe.name} {recipe.version}, and a release to the real "
            "Hub does not start training by itself.",
            f"Run `flisak-anon {command} {recipe.name}`, then give the folder that it prints "
            "with --checkpoint (CHECKPOINT=).",
        )
    from flisak_anon.training.compression.run import compress
    from flisak_anon.training.finetune import train

    makers: dict[str, Callable[..., Path]] = {"training": train, "compression": compress}
    return makers[recipe.model_kind.recipe_table](recipe, base=request.base)
