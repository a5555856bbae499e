import json
import shutil
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from flisak_anon.cli import main
from tests.assembled import standin
from tests.hub.local.harness import hub, served_harness, stand_in_for_the_real_hub
from tests.release.staged import stage

__all__ = ["hub", "served_harness", "standin"]


class Audit(NamedTuple):
    status: int
    checks: dict
    changes: dict

    def named(self, status):
        return {name for name, check in self.checks.items() if check["status"] == status}


@pytest.fixture(scope="session")
def _released(served_harness, standin, tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    with pytest.MonkeyPatch.context() as patch:
        served_harness.start_afresh(folder / "hub")
        stand_in_for_the_real_hub(served_harness, folder, patch)
        recipe = stage(served_harness, standin, folder / "recipe.toml")
        with pytest.raises(SystemExit) as stop:
            main(["release", str(recipe), "--checkpoint", str(standin.checkpoint), "--yes"])
        assert not stop.value.code
    return folder


@pytest.fixture
def release(_released, hub, tmp_path):
    """The hub holds an honest 0.2.0. Here are its recipe, its receipt and a copy of its bundle."""
    shutil.copytree(_released / "hub", tmp_path / "stand-in-hub")
    shutil.copy(_released / "recipe.toml", tmp_path)
    artifacts = _released / "work" / "artifacts"
    shutil.copy(artifacts / "flisak-anon" / "0.2.0" / "receipt.json", tmp_path)
    shutil.copytree(artifacts / "build" / "flisak-anon" / "0.2.0" / "bundle", tmp_path / "bundle")
    return Path(tmp_path)


@pytest.fixture
def audit(cli, release):
    def run(*arguments):
        outcome = cli("audit", *arguments, "--json")
        print(outcome.err, file=sys.stderr)  # Shown if the test fails.
        report = json.loads(outcome.out or '{"checks": []}')
        checks = {f"{check['subject']}/{check['name']}": check for check in report["checks"]}
        changes = {f"{c['subject']}/{c['name']}": c["detail"] for c in report.get("changes", ())}
        return Audit(outcome.status, checks, changes)

    return run
