import pytest

from tests.masking.tiny_models import write_torch_model


@pytest.fixture(scope="session")
def torch_folder(tmp_path_factory):
    return write_torch_model(tmp_path_factory.mktemp("torch_model"))


@pytest.fixture
def without_dictionary(monkeypatch):
    """Run as on a machine that has no morfeusz2."""
    from flisak_anon.masking.names import morphology

    monkeypatch.setattr(morphology, "_dictionary", lambda: None)
    morphology.forget_words()
    yield
    morphology.forget_words()
