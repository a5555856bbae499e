"""A revision under audit, and the bytes that its hub serves now."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

from flisak_anon.bundle import layout
from flisak_anon.bundle.manifest import LARGEST_MANIFEST_BYTES, Manifest, read_manifest
from flisak_anon.bundle.model_files import some_of
from flisak_anon.errors import BadInputError
from flisak_anon.hub.downloads import ModelReference
from flisak_anon.hub.hubs import LOCAL_OWNER, open_hub, real_hub
from flisak_anon.hub.repository import Repository, Revision
from flisak_anon.progress import progress
from flisak_anon.resources import cache_folder
from flisak_anon.verify.report import Check


@dataclass
class ServedRevision:
    """A commit, and a new folder for its files. No cache is read or written."""

    repository: Repository
    # The branch, tag or commit that the auditor named.
    asked: str
    revision: Revision
    folder: Path
    fetched: set[str] = field(default_factory=set)
    # The files that were served with other bytes than the hub's own tree lists.
    changed: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        return f"{self.repository.name}@{self.revision.commit}"

    def fetch(self, names: Iterable[str]) -> None:
        """Download those of the files that exist and have a safe path."""
        tree = self.revision.files
        pending = sorted(filter(layout.is_safe_path, {*names} & tree.keys() - self.fetched))
        size = sum(tree[name].size for name in pending)
        if size > shutil.disk_usage(self.folder).free:
            raise BadInputError(
                f"{self} needs {size:,} bytes, more than is free in {self.folder.parent}.",
                "Make room, point FLISAK_CACHE elsewhere, or use --metadata-only.",
            )
        with progress("Downloading", size) as advance:
            for name in pending:
                path = self.folder / name
                path.parent.mkdir(parents=True, exist_ok=True)
                with path.open("xb") as stream:
                    for chunk in self.repository.stream(self.revision, name):
                        advance(stream.write(chunk))
                self.fetched.add(name)
                if not tree[name].matches(path):
                    self.changed.append(name)

    def manifest(self) -> Manifest | None:
        """Fetch and read the manifest, if there is one."""
        listed = self.revision.files.get(layout.MANIFEST)
        if listed is None:
            return None
        if listed.size > LARGEST_MANIFEST_BYTES:
            raise BadInputError(
                f"{layout.MANIFEST} is larger than {LARGEST_MANIFEST_BYTES:,} bytes.",
                "No release has such a manifest, so it was not downloaded.",
            )
        self.fetch([layout.MANIFEST])
        return read_manifest(self.folder)

    def checks(self) -> list[Check]:
        """Report on the tree's paths, and on the bytes that have been fetched."""
        resolved = f"{self.repository.name}@{self.asked} is the commit {self.revision.commit}."
        checks = [Check("hub", "revision", "passed", resolved)]
        if unsafe := [name for name in self.revision.files if not layout.is_safe_path(name)]:
            detail = f"{some_of(unsafe)} would leave the folder. Do not download this repository."
            checks.append(Check("hub", "paths", "failed", detail))
        if self.changed:
            detail = f"{some_of(self.changed, 10)}: not the bytes that the hub's tree lists."
            return [*checks, Check("hub", "served bytes", "failed", detail)]
        if not self.fetched:
            return checks
        detail = f"{len(self.fetched)} files were downloaded afresh, and have the tree's hashes."
        return [*checks, Check("hub", "served bytes", "passed", detail)]


@contextmanager
def open_revision(reference: ModelReference, *, local: bool) -> Iterator[ServedRevision]:
    """Resolve a revision to its commit, on the local hub if it can only be there."""
    name = str(reference.repository)
    if name.startswith(LOCAL_OWNER) and urlsplit(real_hub().endpoint).hostname == "huggingface.co":
        local = True
    with ExitStack() as stack:
        repository = Repository(stack.enter_context(open_hub(local=local)), name)
        revision = repository.revision(reference.revision)
        yield ServedRevision(
            repository, reference.revision, revision, stack.enter_context(scratch_folder())
        )


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Yield an empty folder on a disk; the system's temporary folder may be held in memory."""
    cache_folder().mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix="audit-", dir=cache_folder()) as folder:
        yield Path(folder)
