"""What the checks are given: a folder that is not trusted, and whatever is claimed about it."""

from collections.abc import Callable, Hashable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar, cast

from flisak_anon import __version__
from flisak_anon.bundle import layout
from flisak_anon.bundle.hashing import FileEntry, describe_file
from flisak_anon.bundle.kinds import ModelKind, guess_kind
from flisak_anon.bundle.manifest import Manifest
from flisak_anon.bundle.model_files import read_json_object
from flisak_anon.bundle.recipe import Recipe
from flisak_anon.bundle.versions import TOOL
from flisak_anon.bundle.weights import Tensors, read_weight_file
from flisak_anon.bundle.weights.reading import shard_of_each_tensor
from flisak_anon.errors import CheckFailedError
from flisak_anon.verify.base_access import BaseAccess
from flisak_anon.verify.outcomes import REASSEMBLE, CannotCheckError
from flisak_anon.verify.probes import SetLoader

_Result = TypeVar("_Result")


class Context:
    """A model's folder, with or without a manifest, a recipe and a base.

    `unfetched` names files that a Hub serves and that were not downloaded. `load_set` gives
    the recipe's evaluation sets, on whose texts the tokenizer is then tried as well.
    """

    def __init__(
        self,
        folder: Path,
        *,
        manifest: Manifest | None = None,
        recipe: Recipe | None = None,
        base: Path | None = None,
        quick: bool = False,
        public_key: Path | None = None,
        unfetched: Iterable[str] = (),
        load_set: SetLoader | None = None,
    ) -> None:
        self.folder = folder.absolute()
        self.manifest = manifest
        self.recipe = recipe or (manifest.recipe if manifest else None)
        self.quick = quick
        self.public_key = public_key
        self.load_set = load_set
        self.local_files = frozenset(layout.list_files(self.folder))
        self.all_files = self.local_files | frozenset(unfetched)
        self.base = BaseAccess(base, self.recipe, manifest)
        # What one check loads, and a later one needs again.
        self.loaded_tokenizer: Any = None
        self.loading_failed = False
        self.logits: dict[str, Any] = {}
        self._pool = ThreadPoolExecutor(4)
        self._started: dict[Hashable, Future[Any]] = {}

    @property
    def kind(self) -> ModelKind:
        """The recipe's kind; without one, what the files suggest."""
        return self.recipe.model_kind if self.recipe else guess_kind(self.local_files)

    @property
    def weight_files(self) -> list[str]:
        """The weight files and shard indexes on disk, with the one that gets loaded first."""
        return layout.weight_files_among(self.local_files)

    @property
    def onnx_files(self) -> list[str]:
        """The ONNX files on disk, with the one that gets loaded first."""
        return [name for name in layout.ONNX_FILES if name in self.local_files]

    @property
    def other_tool_version(self) -> str | None:
        """The version of this tool that made the bundle, if it is not the one running."""
        made_by = self.manifest.versions.get(TOOL, __version__) if self.manifest else __version__
        return None if made_by == __version__ else made_by

    @cached_property
    def unsafe_files(self) -> list[str]:
        """Links that lead out of the folder, and whatever else is not a regular file."""
        return sorted(
            name for name in self.local_files if not layout.stays_inside(self.folder, name)
        )

    def path(self, name: str) -> Path:
        """Return the path of a file that is there and is safe to open."""
        if name in self.all_files - self.local_files:
            raise CannotCheckError(f"{name} was not downloaded.")
        if name not in self.local_files:
            raise CheckFailedError(f"{name} is missing.", REASSEMBLE)
        if not layout.stays_inside(self.folder, name):
            raise CheckFailedError(f"{name} is not a plain file inside the folder.", REASSEMBLE)
        return self.folder / name

    def has_content(self, name: str, content: bytes) -> bool:
        """Tell whether a file has exactly these bytes, without reading one of another size."""
        path = self.path(name)
        return path.stat().st_size == len(content) and path.read_bytes() == content

    def json(self, name: str) -> dict[str, Any]:
        """Return the object in a JSON file, or an empty one if there is no such file."""
        return read_json_object(self.path(name)) if name in self.local_files else {}

    def tensors(self, name: str) -> Tensors:
        """Read a weight file anew. A pickle's pages are released when the result is dropped."""
        for part in self.parts_of(name):
            if part.endswith(".bin"):
                self.need_torch()
            self.path(part)
        return read_weight_file(self.path(name))

    def parts_of(self, name: str) -> list[str]:
        """Return the shards that an index names, or a single weight file itself."""
        if name.endswith(layout.INDEX_SUFFIX):
            return sorted(set(shard_of_each_tensor(self.path(name)).values()))
        return [name]

    def need_torch(self) -> None:
        """Skip the check under `--quick`."""
        if self.quick:
            raise CannotCheckError("It needs torch, which --quick does not import.")

    def need_manifest(self) -> Manifest:
        """Return the manifest, or skip the check."""
        if self.manifest is None:
            raise CannotCheckError(f"There is no {layout.MANIFEST} to make this claim.")
        return self.manifest

    def in_background(self, work: Callable[..., _Result], *arguments: Hashable) -> Future[_Result]:
        """Run `work` in the background, once however often it is asked for."""
        key = (work, *arguments)
        if key not in self._started:
            self._started[key] = self._pool.submit(work, *arguments)
        return cast(Future[_Result], self._started[key])

    def file_entry(self, name: str) -> FileEntry:
        """Return a file's hash and size."""
        return self.in_background(describe_file, self.path(name)).result()

    def close(self) -> None:
        """Stop the background work, and drop what it made."""
        self._pool.shutdown(cancel_futures=True)
        self._started.clear()
        self.loaded_tokenizer = None
