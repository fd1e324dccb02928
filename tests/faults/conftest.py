import pytest

from tests.harness import Served


@pytest.fixture(scope="module")
def fragile(tmp_path_factory):
    """A service to break. It has no model, so that its worker is back in a second."""
    with Served(tmp_path_factory.mktemp("fragile"), model="none", database_connections=3) as served:
        yield served
