import pytest

from tests.standin import make_standin
from tests.training.small_runs import write_real_text


@pytest.fixture(scope="session")
def tiny_base(tmp_path_factory):
    return make_standin(tmp_path_factory.mktemp("training-standin")).base


@pytest.fixture(scope="module")
def real_text(tmp_path_factory):
    folder = write_real_text(tmp_path_factory.mktemp("data"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FLISAK_DATA", str(folder))
        yield folder
