import pytest

from flisak_anon.training.tagger.training import train_tagger
from tests.training.tagger.small_tagger import small_tagger, write_base


@pytest.fixture(scope="session")
def piece_base(tmp_path_factory):
    return write_base(tmp_path_factory.mktemp("piece-base"))


@pytest.fixture(scope="module")
def tagger(real_text, piece_base, tmp_path_factory):
    """The checkpoint of a small word tagger."""
    return train_tagger(small_tagger(), base=piece_base, out=tmp_path_factory.mktemp("tagger"))
