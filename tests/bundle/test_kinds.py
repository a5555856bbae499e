"""A kind that is only a definition, with a file of its own and no base, can be released."""

import re
import shutil
from dataclasses import replace
from pathlib import Path

import flisak_anon
from flisak_anon.bundle import kinds
from flisak_anon.bundle.loaded_files import checkpoint_files, files_to_load
from flisak_anon.release.assemble import assemble
from flisak_anon.verify.runner import verify
from tests.assembled import add_measured_card, compressed, plain_recipe, standin, statuses
from tests.training.small_runs import changed

__all__ = ["compressed", "standin"]


def test_a_new_kind_needs_only_its_definition(compressed, tmp_path, monkeypatch):
    kind = replace(
        kinds.ONNX,
        name="with-table",
        description="It reads a table.",
        required_files=(*kinds.ONNX.files_to_load, "table.tsv"),
        optional_files=(),
        recipe_table="training",
        checks={**kinds.ONNX.checks, "onnx": ("graph",)},
    )
    monkeypatch.setitem(kinds.KINDS, kind.name, kind)
    checkpoint, bundle = shutil.copytree(compressed, tmp_path / "checkpoint"), tmp_path / "bundle"
    (checkpoint / "table.tsv").write_text("Jan\t1\n")
    changes = {"kind": kind.name, "base": None, "compression": None, "card": None}
    manifest = assemble(changed(plain_recipe("open-fast"), changes), checkpoint, bundle)
    add_measured_card(bundle, tmp_path)

    assert manifest.files.keys() == {*kind.required_files, "LICENSE", "ATTRIBUTION.md"}
    assert {*files_to_load(manifest.files)} == {*checkpoint_files(manifest.files)}
    assert {check.status for check in verify(bundle).checks} == {"passed"}
    card = (bundle / "README.md").read_text("utf-8")
    assert ("It reads a table." in card, "base_model" in card) == (True, False)
    (bundle / "table.tsv").unlink()
    assert "files/contents" in statuses(verify(bundle), "failed")


def test_no_other_module_compares_a_kind_with_a_name():
    # recipe.kind == "onnx", or kind != "drop-in"
    comparison = re.compile(rf"""kind\w* *[=!]= *["']({"|".join(kinds.KINDS)})["']""")
    package = Path(flisak_anon.__file__).parent
    sources = [*package.rglob("*.py"), *(package.parents[1] / "model_card").rglob("*.j2")]
    assert not [path for path in sources if comparison.search(path.read_text("utf-8"))]
