"""The order of publishing a bundle: access, checks, plan, consent, upload."""

from dataclasses import dataclass
from pathlib import Path

from flisak_anon.bundle.layout import CARD
from flisak_anon.bundle.manifest import read_manifest
from flisak_anon.bundle.recipe import Recipe
from flisak_anon.hub.errors import HubError
from flisak_anon.hub.hubs import open_hub, require_allowed_hub
from flisak_anon.hub.repository import Repository
from flisak_anon.hub.writing import validate_card
from flisak_anon.progress import say
from flisak_anon.release.publishing.plan import PublishPlan, plan_publishing
from flisak_anon.release.publishing.preview import confirm, describe_plan
from flisak_anon.release.publishing.rules import check_access
from flisak_anon.release.publishing.upload import commit_and_tag, open_pull_request
from flisak_anon.release.records import keep_records
from flisak_anon.release.verifying import require_pinned_base, require_verified

# A read-only mirror answers a request to check a card with one of these statuses. So may the Hub,
# if there is no token.
_NOT_OFFERED = (401, 403, 404, 405)


@dataclass(frozen=True, slots=True)
class PublishResult:
    """The text to print, and the tagged commit if it came to that."""

    text: str
    commit: str | None = None


def publish(
    bundle: Path,
    *,
    local: bool = False,
    base: Path | None = None,
    dry_run: bool = False,
    yes: bool = False,
    private: bool = False,
    pull_request: bool = False,
) -> str:
    """Verify a bundle and publish it. Return the line that loads it, or what is still to come."""
    manifest = read_manifest(bundle)
    require_allowed_hub(manifest.recipe.repository, local=local)
    with open_hub(local=local) as hub:
        repository = Repository(hub, manifest.recipe.repository)
        check_access(repository, dry_run=dry_run, proposing=pull_request)
        require_pinned_base(manifest, hub)
        require_verified(bundle, manifest, hub, base)
        plan = plan_publishing(
            bundle, manifest, repository, private=private, proposing=pull_request
        )
        return carry_out(plan, dry_run=dry_run, yes=yes).text


def carry_out(
    plan: PublishPlan, *, dry_run: bool, yes: bool, records: bool = False
) -> PublishResult:
    """Show a plan, ask, and do it. With `records`, the evaluation is kept for committing."""
    repository = plan.repository
    if CARD in plan.uploads:
        card = (plan.bundle / CARD).read_text("utf-8", errors="replace")
        require_valid_card(repository, card, dry_run=dry_run)
    preview = describe_plan(plan)
    if dry_run:
        return PublishResult(
            f"{preview}\nDry run: nothing was published. The bundle is {plan.bundle}"
        )
    say(preview)
    if not (yes or plan.is_tagged or plan.pull_request):
        confirm("Publish?", "Nothing was published")
    if records:
        keep_records(plan.bundle, plan.manifest)
    if plan.proposing and plan.commit is None:
        number = open_pull_request(plan)
        place = (
            repository.name if repository.hub.is_local else f"{repository.hub}/{repository.name}"
        )
        return PublishResult(
            f"Pull request {number} is open: {place}/discussions/{number}\n"
            f"Once it is merged, run this command again to verify it and tag it {plan.tag}."
        )
    commit = commit_and_tag(plan).commit
    return PublishResult(loading_line(plan.manifest.recipe, commit), commit)


def require_valid_card(repository: Repository, card: str, *, dry_run: bool) -> None:
    """Have the hub check a card's metadata. A dry run goes on where it offers no such check."""
    try:
        validate_card(repository, card)
    except HubError as error:
        if not (dry_run and error.status in _NOT_OFFERED):
            raise
        say(f"WARNING: {error.cause}")


def loading_line(recipe: Recipe, commit: str) -> str:
    """Return the Python that gets exactly this revision."""
    return f'{recipe.model_kind.runtime.loader}("{recipe.repository}", revision="{commit}")'
