from functools import cache

import pytest
import typer

from flisak_anon.release import publish as publishing
from tests.hub.local.harness import hub, served_harness
from tests.release.bundles import REPO, small_bundle

__all__ = ["hub", "served_harness"]


@pytest.fixture(autouse=True)
def _one_parser(monkeypatch):
    """Building the parser takes as long as a small publish, of which there are a thousand here."""
    monkeypatch.setattr(typer.main, "get_command", cache(typer.main.get_command))


@pytest.fixture
def unverified(monkeypatch):
    """Let a bundle with no real model through. steps/test_release.py tests what this turns off."""
    monkeypatch.setattr(publishing, "require_verified", lambda *arguments: None)


@pytest.fixture
def bundle(tmp_path):
    return small_bundle(tmp_path / "bundle")


@pytest.fixture
def publish(cli, hub, unverified):
    """Publish to the stand-in for the real Hub, where the repository exists and is empty."""
    hub.store.create(REPO)
    return lambda bundle, *options: cli("publish", bundle, "--yes", *options)
