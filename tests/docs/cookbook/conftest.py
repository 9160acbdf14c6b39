import shutil

import pytest

from tests.docs.cookbook.page import Kitchen, recipe
from tests.harness.stand_in import EMPTY_BOX, stand_in


@pytest.fixture
def plugin(plugin, request):
    """The plugin whose rules are the recipe that the test is named after."""
    return plugin.rules(recipe(request.node.originalname))


@pytest.fixture
def kitchen(plugin):
    return Kitchen(plugin)


@pytest.fixture
def pane(plugin, need):
    """Puts the plugin's session in a pane of a private tmux server."""
    need(shutil.which("tmux"), "tmux")
    with stand_in() as program:
        plugin.env.update(program.start(EMPTY_BOX))
        del plugin.env["XDG_STATE_HOME"]  # A delayed action may still write there as the pane's folder goes.
        plugin.env["PATH"] += ":" + shutil.which("tmux").rpartition("/")[0]
        yield program
