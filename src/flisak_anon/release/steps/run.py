"""The order of a release. What can refuse quickly is asked before what takes long."""

from collections.abc import Iterator

from flisak_anon.atomic import write_atomically
from flisak_anon.bundle.base import require_base_folder
from flisak_anon.bundle.layout import COMPRESSION_RECORD, EVALUATION, RUN_RECORD
from flisak_anon.errors import BadInputError
from flisak_anon.progress import say
from flisak_anon.release.hubs import Hub, open_hub, require_fitting_hub
from flisak_anon.release.places import record_folder
from flisak_anon.release.publishing.access import require_write_access
from flisak_anon.release.publishing.plan import Plan, plan_publishing
from flisak_anon.release.publishing.preview import has_terminal
from flisak_anon.release.publishing.succession import read_standing, require_succession
from flisak_anon.release.repository import Repository
from flisak_anon.release.steps.previous import PreviousRelease, find_previous
from flisak_anon.release.steps.request import Request


def release(request: Request) -> Iterator[str]:
    """Do every step that is due, yielding each result as soon as there is one."""
    recipe = request.recipe
    require_fitting_hub(recipe.repository, local=request.local)
    with open_hub(local=request.local) as hub:
        repository = Repository(hub, recipe.repository)
        _look_ahead(request, repository)

        from flisak_anon.release.publishing.run import describe_dry_run, get_consent, loading_line
        from flisak_anon.release.publishing.upload import carry_out
        from flisak_anon.release.steps.building import build
        from flisak_anon.release.steps.trial import mask_the_example
        from flisak_anon.release.steps.weights import find_weights

        bundle, manifest = build(request, find_weights(request, hub), _previous(request, hub), hub)
        plan = plan_publishing(bundle, manifest, repository)
        if request.dry_run:
            yield describe_dry_run(plan)
            return
        get_consent(plan, yes=request.yes)
        if not hub.is_local:
            _keep_records(plan)
        receipt = carry_out(plan)
        yield loading_line(manifest, receipt)
        if hub.is_local:
            yield mask_the_example(recipe, receipt.commit, hub)


def _look_ahead(request: Request, repository: Repository) -> None:
    recipe = request.recipe
    if not request.dry_run:
        require_write_access(repository)
    if request.base is not None:
        require_base_folder(request.base)
    _require_known_bars(request)
    require_succession(repository, read_standing(repository, recipe), recipe)
    if not (request.dry_run or request.yes or has_terminal()):
        say("With no terminal and no --yes (YES=1), this will stop before it uploads.")


def _require_known_bars(request: Request) -> None:
    from flisak_anon.model_card.bars import SPEED_UP

    recipe = request.recipe
    bars = [gate.name for gate in recipe.gates] + ([SPEED_UP] if recipe.compression else [])
    if unknown := [name for name in request.accepted_misses if name not in bars]:
        raise BadInputError(
            f"There is no gate {unknown[0]} to accept.",
            f"The gates are: {', '.join(bars)}." if bars else "The recipe declares none.",
        )


def _previous(request: Request, hub: Hub) -> PreviousRelease | None:
    # A new repository does not make a first release of a recipe that has had others.
    for name in dict.fromkeys((request.recipe.repository, request.home)):
        if previous := find_previous(Repository(hub, name), request.recipe):
            return previous
    return None


def _keep_records(plan: Plan) -> None:
    """Before the upload, since finishing an interrupted one needs this very evaluation again."""
    folder = record_folder(plan.manifest.recipe)
    for name in (EVALUATION, RUN_RECORD, COMPRESSION_RECORD):
        if name in plan.files:
            write_atomically(folder / name, (plan.bundle / name).read_bytes())
    say(f"Commit {folder} when this is done")
