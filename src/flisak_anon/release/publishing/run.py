"""The order of publishing: access, checks, plan, consent, upload."""

from pathlib import Path

from flisak_anon.bundle.manifest import Manifest, read_manifest
from flisak_anon.progress import say
from flisak_anon.release.hubs import open_hub, require_fitting_hub
from flisak_anon.release.publishing.access import require_write_access
from flisak_anon.release.publishing.plan import Plan, plan_publishing
from flisak_anon.release.publishing.preview import confirm, describe_plan
from flisak_anon.release.publishing.readiness import require_proven_base, require_verified
from flisak_anon.release.publishing.upload import carry_out
from flisak_anon.release.receipt import Receipt
from flisak_anon.release.repository import Repository


def publish(
    bundle: Path,
    *,
    local: bool = False,
    base: Path | None = None,
    dry_run: bool = False,
    yes: bool = False,
) -> str:
    """Verify a bundle and publish it. Return the line that loads it, or a dry run's plan."""
    manifest = read_manifest(bundle)
    require_fitting_hub(manifest.recipe.repository, local=local)
    with open_hub(local=local) as hub:
        repository = Repository(hub, manifest.recipe.repository)
        if not dry_run:
            require_write_access(repository)
        require_proven_base(manifest, hub)
        require_verified(bundle, manifest, hub, base)
        plan = plan_publishing(bundle, manifest, repository)
        if dry_run:
            return describe_dry_run(plan)
        get_consent(plan, yes=yes)
        return loading_line(manifest, carry_out(plan))


def describe_dry_run(plan: Plan) -> str:
    """Return what would change."""
    return f"{describe_plan(plan)}\nDry run: nothing was published. The bundle is {plan.bundle}"


def get_consent(plan: Plan, *, yes: bool) -> None:
    """Show what will change and, if anything will, ask."""
    say(describe_plan(plan))
    if not yes and not plan.is_tagged:
        confirm()


def loading_line(manifest: Manifest, receipt: Receipt) -> str:
    """Return the Python that gets exactly this revision."""
    loader = manifest.recipe.model_kind.runtime.loader
    return f'{loader}("{receipt.repository}", revision="{receipt.commit}")'
