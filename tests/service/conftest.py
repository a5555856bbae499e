import httpx
import pytest

from tests.service.support import serving


@pytest.fixture(scope="module")
def address():
    with serving() as served:
        yield served


@pytest.fixture(scope="module")
def client(address):
    with httpx.Client(base_url=address, trust_env=False, timeout=60) as opened:
        yield opened
