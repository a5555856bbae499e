"""A local hub, a receipt and a recipe exactly as flisak-anon 0.1.0 wrote them, for a tiny model."""

import tarfile
from pathlib import Path

from flisak_anon.hub.hubs import local_hub_folder
from flisak_anon.hub.local.store import Store
from flisak_anon.release.audit import audit_model
from flisak_anon.release.verifying import verify_bundle
from tests.assembled import statuses
from tests.hub.local.harness import hub, served_harness

__all__ = ["hub", "served_harness"]

ARCHIVE = Path(__file__).parents[1] / "fixtures" / "formats" / "release-by-0.1.0.tar.xz"


def test_they_verify_audit_and_can_be_built_on(hub, cli):
    with tarfile.open(ARCHIVE) as archive:
        archive.extractall(filter="data")
    report = audit_model("local/old@v0.2.0", base="base", local=True)
    assert {check.status for check in report.checks} == {"passed"}
    assert {"hub/tag", "hub/receipt", "card/rendering"} <= statuses(report, "passed")

    store = Store(local_hub_folder())
    for name, file in store.read("local/old").head.files.items():
        Path("bundle", name).parent.mkdir(exist_ok=True)
        Path("bundle", name).write_bytes(store.objects.path(file.sha256).read_bytes())
    assert not verify_bundle("bundle", base="base", quick=True).failed
    where = ("--base", "base", "--hub", "local")
    assert "Nothing will change" in cli("publish", "bundle", *where).err
    next_one = cli(
        "release", "recipe.toml", *where, "--same-weights", "--version=0.2.1", "--dry-run"
    )
    assert "keep     model.safetensors" in next_one.out
