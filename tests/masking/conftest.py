import pytest

from tests.masking.tiny_models import write_torch_model


@pytest.fixture(scope="session")
def torch_folder(tmp_path_factory):
    return write_torch_model(tmp_path_factory.mktemp("torch_model"))


@pytest.fixture(scope="session")
def embedded():
    from flisak_anon import Anonymiser

    return Anonymiser.load()
