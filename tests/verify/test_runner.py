import json
import shutil
import subprocess
import sys

from flisak_anon.bundle.recipe.evaluation import EvaluationSettings
from flisak_anon.bundle.recipe.schema import Base
from flisak_anon.release.assemble import assemble
from flisak_anon.release.audit import audit_model
from flisak_anon.release.verifying import verify_bundle
from flisak_anon.verify.report import Check, Report
from flisak_anon.verify.runner import verify
from tests.assembled import BIN, edit_json, plain_recipe, statuses
from tests.release.bundles import contents


def test_a_bundle_without_a_card_passes_and_reports_every_subject(sound_bundle, standin, cli):
    outcome = cli("verify", sound_bundle, "--base", standin.base, "--json")
    checks = json.loads(outcome.out)["checks"]
    assert outcome.status == 0
    assert {tuple(check) for check in checks} == {("subject", "name", "status", "detail")}
    assert {check["subject"] for check in checks} == set(plain_recipe().required_checks)
    assert {check["subject"] for check in checks if check["status"] != "passed"} == {"card"}


def test_without_its_base_those_checks_are_skipped_not_passed(sound_bundle):
    report = verify(sound_bundle)
    assert statuses(report, "skipped") >= {"inherited/bytes", "tensors/trained", "tokenizer/parity"}
    assert not report.skipped_among(["inherited", "tensors", "tokenizer"], without_base=True)


def test_quick_does_not_import_torch(sound_bundle, standin):
    arguments = ["verify", sound_bundle, "--base", standin.base, "--quick"]
    command = [sys.executable, "-X", "importtime", "-m", "flisak_anon", *arguments]
    ran = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in ran.stderr.splitlines()}
    assert "jinja2" in imported
    assert not imported & {"torch", "transformers"}


def test_the_pinned_base_is_fetched_and_the_sets_at_hand_are_tried(hub, standin, tmp_path):
    base = Base(repository="some/base", revision=hub.put("some/base", contents(standin.base)))
    sets = [{"name": "mail", "generated": {"split": "test", "count": 3}}]
    recipe = plain_recipe(base=base, evaluation=EvaluationSettings(sets=sets))
    assemble(recipe, standin.checkpoint, tmp_path / "out")
    report = verify_bundle(tmp_path / "out")
    assert {check.subject for check in report.checks if check.status != "passed"} == {"card"}
    assert "3 texts" in next(check.detail for check in report.checks if check.name == "parity")

    hub.start_afresh(tmp_path / "empty-hub")
    assert "inherited/bytes" in statuses(verify(tmp_path / "out", quick=True), "skipped")


def test_a_model_without_a_manifest_is_checked_alone_or_against_a_base(bundle, standin):
    for name in ("release.json", "LICENSE", BIN):
        (bundle / name).unlink()
    assert not audit_model(bundle).failed
    assert not audit_model(bundle, base=standin.base).failed
    edit_json(bundle / "config.json", hidden_act="relu")
    (failure,) = audit_model(bundle, base=standin.base).failed
    assert "config.json differs from the base's in hidden_act" in failure.detail


def test_what_is_not_a_bundle_or_has_a_vast_manifest_is_bad_input(bundle, standin, cli, tmp_path):
    assert cli("verify", standin.base).status == 2
    assert cli("verify", bundle, "--base", tmp_path / "nowhere").status == 2
    escaping = shutil.copytree(bundle, tmp_path / "escaping")
    edit_json(escaping / "release.json", files={"../secret": {"sha256": "0" * 64, "size": 1}})
    assert cli("verify", escaping).status == 2
    (bundle / "release.json").write_bytes(b" " * 2**21)
    assert "larger than" in cli("verify", bundle).err


def test_a_strangers_text_stays_text():
    table = Report([Check("files", "paths", "failed", "a\x1b[2J\npassed   files, all")]).as_table()
    assert "\x1b" not in table
    assert not any(line.startswith("passed") for line in table.splitlines())
