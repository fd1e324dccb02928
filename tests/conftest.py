import pytest

from tests.harness import Served

PLATFORM_ORIGIN = "https://lms.example.edu"


@pytest.fixture(scope="session")
def served(tmp_path_factory):
    """The whole service with the real model and the demo. Tests that change anything make a collection of their own."""
    with Served(tmp_path_factory.mktemp("served"), "--demo", origins=PLATFORM_ORIGIN) as served:
        served.wait_for("The demo is ready")
        yield served


@pytest.fixture
def api(served):
    """With the admin key."""
    return served.api


@pytest.fixture
def public(api):
    """Without a key."""
    return api.as_role(None)
