"""Bundles of a few bytes, for tests of publishing. They have a manifest, and no real model."""

from functools import cache

from flisak_anon.bundle.hashing import describe_file
from flisak_anon.bundle.manifest import BaseRecord, Manifest, rehash
from flisak_anon.bundle.recipe import load_recipe, with_changes
from flisak_anon.bundle.recipe.schema import Pin

REPO = "someone/model"
FILES = {
    "README.md": b"---\nlicense: mit\n---\n# A model\n\nIts F1 is 0.90.\n",
    "model.safetensors": b"weights, in one format",
}


@cache
def _recipe():
    return load_recipe("rehearsal")


def small_bundle(folder, files=FILES, *, version="0.1.0", repository=REPO, pinned=(), **changes):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    recipe = with_changes(_recipe(), version=version, repository=repository)
    if pinned:
        pins = {name: Pin(**describe_file(folder / name).model_dump()) for name in pinned}
        changes["pins"] = {version: pins}
    manifest = Manifest(
        files={},
        tensor_digest="0" * 64,
        base=BaseRecord(**recipe.base.model_dump(), source="hub"),
        versions={},
        recipe=recipe.model_copy(update=changes),
    )
    rehash(folder, manifest)
    return folder


def contents(bundle):
    files = (path for path in bundle.rglob("*") if path.is_file())
    return {path.relative_to(bundle).as_posix(): path.read_bytes() for path in files}
