"""The steps of a release, in order. The quick checks come first, so that a mistake costs little."""

from collections.abc import Iterator
from dataclasses import replace

from flisak_anon.bundle.base_model import require_base_folder
from flisak_anon.bundle.recipe import with_changes
from flisak_anon.errors import BadInputError
from flisak_anon.hub.hubs import open_hub, require_allowed_hub
from flisak_anon.hub.repository import Repository
from flisak_anon.progress import say
from flisak_anon.release.history import (
    Release,
    ReleaseHistory,
    have_same_weights,
    read_history,
)
from flisak_anon.release.publishing.rules import (
    VersionTakenError,
    check_access,
    require_usable_version,
    require_visibility,
)
from flisak_anon.release.steps.options import ReleaseOptions


def release(options: ReleaseOptions) -> Iterator[str]:
    """Do every unfinished step, yielding each result as soon as there is one."""
    if options.same_weights and options.checkpoint:
        raise BadInputError("--same-weights and --checkpoint both name the weights.", "Give one.")
    require_allowed_hub(options.recipe.repository, local=options.local)
    with open_hub(local=options.local) as hub:
        repository = Repository(hub, options.recipe.repository)
        check_access(repository, dry_run=options.dry_run, proposing=options.pull_request)
        try:
            yield from _release_to(repository, options)
        except VersionTakenError as error:
            error.remedy = error.advice(_as_a_new_version(options, error).as_command())
            raise


def _release_to(repository: Repository, options: ReleaseOptions) -> Iterator[str]:
    # Imported only now, so that a missing token is reported at once.
    from flisak_anon.release.publish import carry_out
    from flisak_anon.release.publishing.plan import plan_publishing
    from flisak_anon.release.steps.building import build
    from flisak_anon.release.steps.smoke_test import mask_the_example
    from flisak_anon.release.steps.weights import find_weights

    hub, history = repository.hub, read_history(repository, options.recipe)
    _check_early(options, history)
    options, history = _as_first_published(options, history)
    weights = find_weights(options, history)
    previous = _previous_release(options, history, weights.served_as)
    bundle, manifest = build(options, weights, previous, history)
    plan = plan_publishing(bundle, manifest, repository, proposing=options.pull_request)
    outcome = carry_out(plan, dry_run=options.dry_run, yes=options.yes, records=not hub.is_local)
    yield outcome.text
    if hub.is_local and outcome.commit:
        yield mask_the_example(options.recipe, outcome.commit, hub)


def _check_early(options: ReleaseOptions, history: ReleaseHistory) -> None:
    from flisak_anon.model_card.gates import gate_names
    from flisak_anon.model_card.metadata import render_metadata
    from flisak_anon.model_card.prose import require_usable_card
    from flisak_anon.release.publish import require_valid_card
    from flisak_anon.release.publishing.preview import has_terminal

    recipe = options.recipe
    if options.base is not None:
        require_base_folder(options.base)
    gates = gate_names(recipe)
    if unknown := [name for name in options.accepted_misses if name not in gates]:
        raise BadInputError(
            f"There is no gate {unknown[0]} to accept.",
            f"The gates are: {', '.join(gates)}." if gates else "The recipe declares none.",
        )
    require_usable_card(recipe)
    require_visibility(history.info, private=recipe.private)
    require_usable_version(history, recipe)
    metadata = f"---\n{render_metadata(recipe)}\n---\n"
    require_valid_card(history.repository, metadata, dry_run=options.dry_run)
    if not (options.dry_run or options.yes or has_terminal()):
        say("With no terminal and no --yes (YES=1), this will stop before it uploads.")


def _as_first_published(
    options: ReleaseOptions, history: ReleaseHistory
) -> tuple[ReleaseOptions, ReleaseHistory]:
    """Give a published version its original visibility and withdrawals, and so the same bytes."""
    recipe = options.recipe
    published = history.find(recipe.version, recipe) if recipe.version in history.versions else None
    manifest = published.manifest() if published else None
    if manifest is None:
        return options, history
    recipe = recipe.model_copy(update={"private": manifest.recipe.private})
    return replace(options, recipe=recipe), replace(history, withdrawn=manifest.withdrawn)


def _previous_release(
    options: ReleaseOptions, history: ReleaseHistory, same_weights_as: Release | None
) -> Release | None:
    """Return the release to compare with: the newest earlier one, unless its weights are reused."""
    recipe, histories = options.recipe, [history]
    # With --repo, the earlier releases may be in the recipe's own repository.
    if options.recipe_repository != recipe.repository:
        histories.append(
            read_history(Repository(history.repository.hub, options.recipe_repository), recipe)
        )
    for earlier in (
        one for each in histories for one in each.releases_before(recipe.version, recipe)
    ):
        if not (same_weights_as and have_same_weights(earlier.revision, same_weights_as.revision)):
            return earlier
    return None


def _as_a_new_version(options: ReleaseOptions, error: VersionTakenError) -> ReleaseOptions:
    """Return options that release the same weights under a version that is free."""
    recipe = options.recipe
    renumbered = replace(options, recipe=with_changes(recipe, version=error.free_version))
    if error.same_weights and not options.checkpoint:
        return replace(renumbered, same_weights=True)
    if recipe.current_pins and not (options.checkpoint or options.same_weights):
        # The pins bind the old version only, so the new one must be told where the weights are.
        pinned = replace(error.history, tagged=()).find(recipe.version, recipe)
        return replace(renumbered, checkpoint=str(pinned) if pinned else "FOLDER")
    return renumbered
