import pytest

from tests.harness.callers import Caller


@pytest.fixture
def caller(name, plugin):
    return Caller(name, plugin)
