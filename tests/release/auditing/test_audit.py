import json
import shutil
from pathlib import Path

import pytest

from flisak_anon.bundle.hashing import describe_file
from flisak_anon.bundle.manifest import read_manifest, rehash
from flisak_anon.bundle.recipe import load_recipe
from flisak_anon.evaluation.report import Evaluation
from flisak_anon.model_card.attach import add_card
from flisak_anon.release import audit as auditing
from flisak_anon.release.auditing.sets import find_sets
from flisak_anon.resources import shipped
from tests.assembled import BIN, SAFE, edit_json, edit_weights, redo_hashes
from tests.hub.local.harness import Fault, answer
from tests.release.bundles import contents
from tests.release.staged import REPO
from tests.training.small_runs import changed, write_recipe

TAGGED = f"{REPO}@v0.2.0"
BASE = "clarin-pl/FastPDN"


def downloaded(hub, repository=REPO):
    paths = (path for method, path in hub.requests if method == "GET")
    return {path.split("/", 5)[5] for path in paths if path.startswith(f"/{repository}/resolve/")}


def forge(release, change):
    """Change the evaluation, and render a card and a manifest that agree with it."""
    evaluation = json.loads((release / "bundle" / "evaluation.json").read_bytes())
    change(evaluation["model"])
    (release / "forged.json").write_text(json.dumps(evaluation))
    add_card(release / "bundle", release / "forged.json")
    return contents(release / "bundle")


def without_manifest(hub, release, **extra):
    kept = {
        n: c for n, c in contents(release / "bundle").items() if not n.startswith(("rel", "eval"))
    }
    hub.put("someone/plain", kept | extra)
    return "someone/plain"


def test_an_honest_release_reproduces_with_equal_counts_and_bytes(audit, release):
    result = audit(TAGGED, "--reproduce", "--receipt", release / "receipt.json")
    assert (result.status, result.named("failed")) == (0, set())
    assert {"hub/tag", "hub/receipt", "inherited/bytes", "card/rendering"} <= result.named("passed")
    for model in ("reproduce/mail", "reproduce/mail, base"):
        assert "Every count is equal" in result.checks[model]["detail"]
    assert "byte for byte" in result.checks["reproduce/bundle"]["detail"]


def test_a_warm_cache_hides_neither_a_changed_byte_nor_an_outage(audit, hub):
    hub.api.snapshot_download(REPO, revision="v0.2.0")
    assert audit(TAGGED).status == 0
    for path in (f"/{REPO}/resolve/{{}}/{SAFE}", f"/api/models/{BASE}/tree/{{}}"):
        repository = REPO if REPO in path else BASE
        hub.forget()
        hub.fault = Fault(answer(503), ("GET", path.format(hub.store.read(repository).head.id)))
        assert audit(TAGGED).status == 3

    hub.forget()
    weights = bytearray(hub.stored(REPO, SAFE).read_bytes())
    weights[-4] ^= 1
    hub.stored(REPO, SAFE).write_bytes(weights)
    result = audit(TAGGED, "--reproduce")
    assert result.status == 1
    assert {"hub/served bytes", "files/manifest"} <= result.named("failed")
    assert "reproduce/all" in result.named("skipped")


def test_a_moved_tag_fails_against_the_receipt(audit, hub, release):
    hub.tag(REPO, "v0.2.0", hub.put(REPO, {".gitattributes": b"* -text\n"}))
    assert "hub/tag" in audit(TAGGED, "--metadata-only").named("skipped")
    given = audit(TAGGED, "--metadata-only", "--receipt", release / "receipt.json")
    assert (given.status, given.named("failed")) == (1, {"hub/tag"})

    committed = Path("artifacts/flisak-anon/0.2.0")
    committed.mkdir(parents=True)
    shutil.copy(release / "receipt.json", committed)
    hub.tag(REPO, "v0.2.0", hub.store.read(REPO).commits[0].id)
    assert audit(TAGGED, "--metadata-only").named("failed") == {"hub/tag", "hub/receipt"}
    hub.tag(REPO, "v0.3.0", hub.store.read(REPO).head.id)
    assert audit(f"{REPO}@v0.3.0", "--metadata-only").named("failed") == {"hub/version"}


def test_an_edited_card_figure_fails_with_the_hashes_redone(audit, hub, release):
    card = release / "bundle" / "README.md"
    card.write_text(card.read_text().replace("0.000", "0.900", 1))
    redo_hashes(release / "bundle")
    hub.put(REPO, contents(release / "bundle"))
    assert audit(REPO, "--reproduce").named("failed") == {"card/rendering", "reproduce/bundle"}


@pytest.mark.parametrize(
    ("hardware", "key", "change", "status"),
    [
        (None, "fragmented", 1, 1),
        ("Other", "fragmented", 1, 0),
        ("Other", "leaked_characters", -20, 1),
    ],
)
def test_forged_counts_are_found_by_reproducing(audit, hub, release, hardware, key, change, status):
    def flatter(model):
        model["sets"]["mail"]["counts"][key] += change
        model["environment"]["hardware"] = hardware or model["environment"]["hardware"]

    hub.put(REPO, forge(release, flatter))
    result = audit(REPO, "--reproduce")
    assert (result.status, result.named("failed")) == (
        status,
        {"reproduce/mail"} if status else set(),
    )
    assert result.checks["reproduce/mail"]["detail"].count("transformers ") == 2


def test_a_release_by_another_version_of_the_tool_passes(audit, hub, release):
    bundle = release / "bundle"
    for name in ("README.md", "LICENSE"):
        (bundle / name).write_text((bundle / name).read_text() + "\nAn older template's words.\n")
    manifest = read_manifest(bundle)
    rehash(bundle, manifest.model_copy(update={"versions": {"flisak-anon": "0.0.1"}}))
    hub.put(REPO, contents(bundle))
    result = audit(REPO, "--reproduce")
    assert (result.status, result.named("failed")) == (0, set())
    assert "The same tensor digest" in result.checks["reproduce/bundle"]["detail"]


def test_a_signature_holds_for_its_own_key_only(audit, cli, hub, release):
    pytest.importorskip("model_signing")
    from tests.verify.test_signing import make_keys

    (private, public), (_, other) = make_keys(release, "ours"), make_keys(release, "other")
    assert cli("sign", release / "bundle", "--key", private).status == 0
    hub.put(REPO, contents(release / "bundle"))
    assert "signature/key" in audit(REPO, "--public-key", public).named("passed")
    assert audit(REPO, "--public-key", other).named("failed") == {"signature/key"}


def test_only_files_from_before_the_release_may_be_unlisted(audit, hub, release):
    hub.put("someone/older", {"notes.txt": b"the owner's"})
    hub.put("someone/older", contents(release / "bundle"))
    result = audit("someone/older")
    assert (result.status, "files/not of this release" in result.named("skipped")) == (0, True)
    hub.put("someone/older", {"added.txt": b"later"})
    assert "files/manifest" in audit("someone/older").named("failed")


def test_a_model_alone_is_not_failed_and_only_what_loads_is_fetched(audit, hub, release):
    result = audit(without_manifest(hub, release, **{"tf_model.h5": b"1", "code.py": b"1/0"}))
    assert result.status == 0
    assert not {BIN, "tf_model.h5", "code.py", "README.md"} & downloaded(hub, "someone/plain")
    assert "tf_model.h5" in result.checks["files/not downloaded"]["detail"]


def test_a_drop_in_is_held_to_its_base(audit, hub, release):
    assert audit(without_manifest(hub, release), "--base", BASE).status == 0
    edit_json(release / "bundle" / "config.json", hidden_act="relu")
    result = audit(without_manifest(hub, release), "--base", BASE)
    assert (result.status, "hidden_act" in result.checks["inherited/bytes"]["detail"]) == (1, True)
    assert audit("someone/plain", "--base", BASE, "--metadata-only").status == 1


def test_a_recipe_supplies_the_claims_and_the_evaluation(audit, hub, release, monkeypatch):
    def pinning(pin):
        recipe = changed(load_recipe(release / "recipe.toml"), {"pins": {"0.2.0": {BIN: pin}}})
        return write_recipe(recipe, release / "pinned.toml")

    plain, pin = without_manifest(hub, release), dict(describe_file(release / "bundle" / BIN))
    assert audit(plain, "--recipe", pinning(pin), "--reproduce").status == 2
    committed = release / "artifacts" / "flisak-anon" / "0.2.0"
    committed.mkdir(parents=True)
    shutil.copy(release / "bundle" / "evaluation.json", committed)
    monkeypatch.setattr(auditing, "shipped", lambda folder: release / folder)
    result = audit(plain, "--recipe", pinning(pin), "--reproduce")
    assert (result.status, {"files/pins", "reproduce/mail"} <= result.named("passed")) == (0, True)
    other = pinning(pin | {"sha256": "0" * 64})
    assert audit(plain, "--recipe", other, "--metadata-only").named("failed") == {"files/pins"}


def test_the_unpublished_set_of_the_first_release_is_skipped(data_folder):
    reported = Evaluation.read(shipped("artifacts") / "flisak-anon/0.1.0/evaluation.json")
    found, absent = find_sets(reported, load_recipe("flisak-anon"), ())
    assert [(corpus.name, len(corpus.texts)) for corpus in found] == [("kpwr-test", 304)]
    assert ["never published" in reason for reason in absent.values()] == [True]


def test_no_address_in_an_audited_recipe_is_followed(hub, release):
    source = {"title": "Bait", "use": "test", "editions": [{"name": "1", "path": "bait.iob"}]}
    changes = {
        "data.bait": source | {"url": f"{hub.address}/bait"},
        "evaluation.sets": [{"name": "mail", "source": "bait"}],
    }
    recipe = changed(load_recipe(release / "recipe.toml"), changes)
    found, absent = find_sets(Evaluation.read(release / "bundle" / "evaluation.json"), recipe, ())
    assert (found, list(absent), hub.requests) == ([], ["mail"], [])


def test_metadata_only_fetches_no_weights_and_says_so(audit, hub):
    result = audit(TAGGED, "--metadata-only")
    assert (result.status, {BIN, SAFE} & downloaded(hub)) == (0, set())
    assert "Metadata only" in result.checks["audit/scope"]["detail"]
    for name in (SAFE, "README.md"):
        hub.put(REPO, {name: hub.files(REPO)[name][::-1]})
        assert name in audit(REPO, "--metadata-only").checks["files/manifest"]["detail"]


def test_two_revisions_are_compared_by_file_tensor_and_figure(audit, hub, release):
    assert audit(REPO, "--against", "v0.2.0").changes == {}
    forge(release, lambda model: model["sets"]["mail"]["counts"].update(fragmented=77))
    edit_weights(release / "bundle", lambda state: state["classifier.bias"][:2].add_(0.5), [SAFE])
    hub.put(REPO, contents(release / "bundle") | {"LICENSE": None, "new.txt": b"1"})
    changes = audit(REPO, "--against", "v0.2.0").changes

    assert [name for name in changes if name.startswith("tensor/")] == ["tensor/classifier.bias"]
    assert changes["tensor/classifier.bias"].startswith("2 of 21 values, by at most 0.5,")
    assert " to 77 (+" in changes["figure/mail, fragmented"]
    assert (changes["file/LICENSE"][:7], changes["file/new.txt"]) == ("removed", "added, 1 bytes")


def test_a_hostile_repository_stays_in_its_folder_and_out_of_the_terminal(cli, audit, hub, release):
    hub.put(REPO, {"../escaped": b"1", "\x1b[2Jname": b"1"})
    outcome = cli("audit", REPO)
    assert (outcome.status, "\x1b" in outcome.out + outcome.err) == (1, False)
    assert "../escaped" in outcome.out

    hub.put(REPO, {"release.json": b" " * 2**21})
    hub.forget()
    assert ("files/manifest" in audit(REPO).named("failed"), downloaded(hub)) == (True, set())


def test_a_folder_is_audited_like_a_revision(audit, release):
    assert audit(release / "bundle").status == 0
    assert audit(release / "bundle", "--metadata-only").status == 2


def test_a_stray_onnx_file_that_masking_would_load_instead_fails(audit, hub, release):
    stray = {"model.onnx": b"not the verified weights"}
    hub.put("someone/older", stray)
    hub.put("someone/older", contents(release / "bundle"))
    assert (
        "model.onnx" in audit("someone/older", "--metadata-only").checks["files/manifest"]["detail"]
    )
    plain = without_manifest(hub, release, **stray)
    assert "files/contents" in audit(plain, "--recipe", release / "recipe.toml").named("failed")
