"""Private repositories, and pull requests."""

from pathlib import Path

import pytest
from huggingface_hub import HfApi
from huggingface_hub.errors import RepositoryNotFoundError

from tests.hub.local.harness import Fault, answer, before, lose_reply
from tests.release.bundles import REPO, contents, small_bundle

NEW = "someone/new"
COMMIT = ("POST", f"/api/models/{REPO}/commit/main")


@pytest.mark.parametrize(("in_recipe", "flag"), [(True, ()), (False, ("--private",))])
def test_a_private_release_is_hidden_from_strangers(hub, publish, tmp_path, in_recipe, flag):
    outcome = publish(small_bundle(tmp_path / "first", repository=NEW, private=in_recipe), *flag)
    assert (outcome.status, "will be private: only someone" in outcome.err) == (0, True)
    with pytest.raises(RepositoryNotFoundError):
        HfApi(hub.address, token=False).model_info(NEW)

    later = publish(small_bundle(tmp_path / "second", repository=NEW, version="0.2.0"))
    assert ("is private" in later.err, hub.store.read(NEW).private) == (True, True)


def test_a_private_release_never_goes_to_a_public_repository(hub, publish, bundle, tmp_path):
    outcome = publish(bundle, "--private")
    assert (outcome.status, hub.writes, "is a public repository" in outcome.err) == (1, [], True)

    hub.fault = Fault(before(lambda hub: hub.store.create(NEW)), ("POST", "/api/repos/create"))
    raced = publish(small_bundle(tmp_path / "new", repository=NEW), "--private")
    assert (raced.status, list(hub.files(NEW))) == (1, [".gitattributes"])


def test_every_preview_says_who_will_see_it(hub, publish, bundle, tmp_path):
    assert "is public: anyone" in publish(bundle, "--dry-run").out
    publish(bundle)
    assert "is public: anyone" in publish(bundle).err
    assert "will be public: anyone" in publish(small_bundle(tmp_path / "n", repository=NEW)).err


def test_an_organisation_that_forces_privacy_is_reported(hub, publish, tmp_path):
    forced = before(lambda hub: hub.store.create(NEW, private=True))
    hub.fault = Fault(forced, ("POST", "/api/repos/create"))
    assert "was made private" in publish(small_bundle(tmp_path / "new", repository=NEW)).err


@pytest.mark.parametrize("rerun_with", [(), ("--pull-request",)])
def test_a_pull_request_is_tagged_by_a_rerun_after_its_merge(hub, publish, bundle, rerun_with):
    proposed = publish(bundle, "--pull-request")
    assert (proposed.status, f"{REPO}/discussions/1" in proposed.out) == (0, True)
    assert (hub.titles(REPO), Path("artifacts").exists()) == (["initial commit"], False)
    hub.forget()
    assert (publish(bundle, "--pull-request").out, hub.writes) == (proposed.out, [])

    hub.api.merge_pull_request(REPO, 1)
    merged = hub.store.read(REPO).head.id
    hub.put(REPO, {"README.md": b"Edited afterwards"})
    assert merged in publish(bundle, *rerun_with).out
    assert hub.store.read(REPO).tags == {"v0.1.0": merged}
    assert contents(bundle).items() <= hub.files(REPO, "v0.1.0").items()


def test_a_merge_with_other_bytes_is_not_tagged(hub, publish, bundle):
    hub.put(REPO, {**contents(bundle), "model.safetensors": b"swapped"}, "Release rehearsal 0.1.0")
    assert "Pull request 1" in publish(bundle, "--pull-request").out
    assert hub.store.read(REPO).tags == {}


def test_a_lost_reply_opens_no_second_pull_request(hub, publish, bundle):
    hub.fault = Fault(lose_reply, COMMIT)
    assert publish(bundle, "--pull-request").status == 0
    assert len(hub.store.read(REPO).pull_requests) == 1


@pytest.mark.parametrize(("role", "status"), [("write", 0), ("read", 3)])
def test_proposing_needs_no_write_access_to_the_repository(hub, publish, bundle, role, status):
    hub.account = {"name": "contributor", "auth": {"accessToken": {"role": role}}}
    hub.fault = Fault(answer(403), ("GET", f"/api/models/{REPO}/auth-check/write"))
    assert publish(bundle, "--pull-request").status == status
