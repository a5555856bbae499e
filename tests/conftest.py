import os
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


_PUBLIC_DATA = os.environ.get("FLISAK_DATA")  # read once, since tests point it elsewhere


@pytest.fixture(scope="session")
def data_folder():
    """The public data, laid out as docs/training.md says."""
    if not _PUBLIC_DATA:
        pytest.skip("FLISAK_DATA does not name a folder with the public data")
    return Path(_PUBLIC_DATA).resolve()


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    """Keep the tests away from the weights in the developer's cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FLISAK_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def cli(capsys):
    """Run `flisak-anon` in this process, which spares each test the import of torch."""
    from flisak_anon.cli import main

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Outcome(stop.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture
def without_dictionary(monkeypatch):
    """Run as on a machine that has no morfeusz2."""
    from flisak_anon.languages.morphology import forget_words
    from flisak_anon.languages.pl.morphology import dictionary
    from flisak_anon.masking.names.identity import parse

    def forget():
        forget_words()
        parse.cache_clear()

    monkeypatch.setattr(dictionary, "_morfeusz", lambda: None)
    forget()
    yield
    forget()
