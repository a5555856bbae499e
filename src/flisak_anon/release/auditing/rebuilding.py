"""Assembling a served release again, to see whether the same bytes come out."""

from pathlib import Path

from flisak_anon.bundle import layout
from flisak_anon.bundle.manifest import Manifest
from flisak_anon.bundle.model_files import some_of
from flisak_anon.bundle.versions import TOOL
from flisak_anon.errors import BadInputError, CheckFailedError
from flisak_anon.model_card.attach import add_card
from flisak_anon.model_card.inputs import is_card_file
from flisak_anon.release.assemble import assemble
from flisak_anon.release.auditing.served import scratch_folder
from flisak_anon.verify.report import Check


def check_bytes(folder: Path, manifest: Manifest, base: Path | None) -> Check:
    """Rebuild the bundle from its weights, its base and its saved evaluation, and compare."""
    if base is None and manifest.base.source != "unused":
        return Check("reproduce", "bundle", "skipped", "It needs the base: give that with --base.")
    try:
        rebuilt, versions = _rebuild(folder, manifest, base)
    except (BadInputError, CheckFailedError) as error:
        return Check("reproduce", "bundle", "failed", f"It cannot be rebuilt. {error.cause}")

    names = sorted({*manifest.files, *rebuilt.files})
    differing = [name for name in names if manifest.files.get(name) != rebuilt.files.get(name)]
    if rebuilt == manifest:
        detail = f"All {len(names)} files and {layout.MANIFEST} come out byte for byte."
        return Check("reproduce", "bundle", "passed", detail)
    same_tool = versions[TOOL] == manifest.versions.get(TOOL)
    faults = [name for name in differing if not _may_differ(name, same_tool=same_tool)]
    if rebuilt.identity != manifest.identity:
        faults.append("the weights")
    if same_tool and not differing:
        faults.append(layout.MANIFEST)
    runs = f"Made with {_listed(manifest.versions)}; rebuilt with {_listed(versions)}."
    if faults:
        return Check("reproduce", "bundle", "failed", f"Differs in {some_of(faults, 10)}. {runs}")
    detail = (
        f"The same {manifest.identity}, and the same bytes but for what other templates or "
        f"libraries write differently: {some_of(differing or [layout.MANIFEST], 10)}. {runs}"
    )
    return Check("reproduce", "bundle", "passed", detail)


def _rebuild(
    folder: Path, manifest: Manifest, base: Path | None
) -> tuple[Manifest, dict[str, str]]:
    with scratch_folder() as parent:
        out = parent / "bundle"
        base = None if manifest.base.source == "unused" else base
        made = assemble(manifest.recipe, folder, out, base=base, published=True)
        versions = made.versions
        # These say under what circumstances the bundle was made, which no rebuilding can repeat.
        circumstances = {
            "versions": manifest.versions,
            "compatibility": manifest.compatibility,
            "withdrawn": manifest.withdrawn,
            "card_prose": manifest.card_prose,
            "base": made.base.model_copy(update={"source": manifest.base.source}),
        }
        made = made.model_copy(update=circumstances)
        made.write(out / layout.MANIFEST)
        if layout.EVALUATION in manifest.files and versions[TOOL] == manifest.versions.get(TOOL):
            evaluation = folder / layout.EVALUATION
            made = add_card(
                out, evaluation, accepted_misses=manifest.accepted_misses, keep_prose=True
            )
    return made, versions


def _may_differ(name: str, *, same_tool: bool) -> bool:
    # Weight files are compared by their tensor digest, since a pickle's bytes vary by platform.
    if name in (layout.PICKLED, layout.SAFETENSORS):
        return True
    written_by_the_tool = (*layout.LICENCE_FILES, *layout.RECORDS)
    return not same_tool and (
        is_card_file(name) or name.startswith("charts/") or name in written_by_the_tool
    )


def _listed(versions: dict[str, str]) -> str:
    return ", ".join(f"{library} {version}" for library, version in versions.items())
