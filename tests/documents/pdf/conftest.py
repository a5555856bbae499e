import pytest

from flisak_anon.documents.pdf import ocr


@pytest.fixture
def without_tesseract(monkeypatch):
    monkeypatch.setattr(ocr, "languages", str)
