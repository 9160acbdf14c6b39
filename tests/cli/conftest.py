import pytest

from tests.harness.team import Team


@pytest.fixture
def team(plugin, bundle):
    return Team(plugin, bundle)
