"""What has become of a release: whether it was withdrawn, and whether there is a newer one."""

from collections.abc import Iterator

from flisak_anon.bundle.manifest import Manifest
from flisak_anon.bundle.withdrawals import Withdrawal
from flisak_anon.errors import BadInputError, CheckFailedError
from flisak_anon.hub.errors import HubError
from flisak_anon.release.auditing.served import ServedRevision
from flisak_anon.release.history import (
    read_manifest_at,
    read_withdrawals,
    version_of_tag,
    version_order,
)
from flisak_anon.verify.report import Check


def check_lifecycle(served: ServedRevision, manifest: Manifest | None) -> Iterator[Check]:
    """Check that this revision is not withdrawn, which only `main` records."""
    repository, commit = served.repository, served.revision.commit
    version = manifest.recipe.version if manifest else version_of_tag(served.asked)
    info = repository.find()
    if info is None:
        return
    if info.name.lower() != repository.name.lower():
        detail = f"It has been renamed to {info.name}. Use that: anyone may take the old name."
        yield Check("hub", "name", "passed", f"Warning: {detail}", warns=True)
    try:
        withdrawn = _withdrawals(served, manifest, info.commit)
    except (BadInputError, CheckFailedError) as error:
        yield Check(
            "hub", "withdrawn", "failed", f"The list of withdrawals cannot be read. {error.cause}"
        )
        return
    own = next((one for one in withdrawn if one.commit == commit or one.version == version), None)
    version = own.version if own else version
    if version is None:
        return
    gone = {one.version for one in withdrawn}
    good = sorted({*_tagged_versions(served)} - gone, key=version_order)
    newer = good[-1] if good and version_order(good[-1]) > version_order(version) else None
    if own is None:
        yield Check("hub", "withdrawn", "passed", f"`main` does not list {version} as withdrawn.")
    else:
        instead = f" The newest version that is not withdrawn is {good[-1]}." if good else ""
        detail = f'{version} was withdrawn by its owner: "{own.reason}"{instead}'
        yield Check("hub", "withdrawn", "failed", detail)
    if newer:
        yield Check("hub", "newer version", "passed", f"There is a newer version: v{newer}.")


def _withdrawals(
    served: ServedRevision, manifest: Manifest | None, newest: str
) -> tuple[Withdrawal, ...]:
    repository, head = served.repository, served.revision
    if newest != head.commit:
        head = repository.revision(newest)
        try:
            manifest = read_manifest_at(repository, head)
        except (BadInputError, CheckFailedError):
            # A later version of this tool may have written it, and it is not the one being audited.
            manifest = None
    return read_withdrawals(repository, head, manifest)


def _tagged_versions(served: ServedRevision) -> list[str]:
    try:
        return list(filter(None, map(version_of_tag, served.repository.tags())))
    except HubError as error:
        if error.status in (403, 404, 405):  # A mirror may list no tags.
            return []
        raise
