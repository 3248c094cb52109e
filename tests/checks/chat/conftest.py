import contextlib

import pytest

import edgectx
from tests.support.chat_standin import ChatStandIn


@pytest.fixture
def served(tiny, write_profile):
    """A gate, or with `require=None` a run, on a stand-in that holds conversations."""

    def measure(options, board=None, server_table="", **faults):
        measure.server = server = stack.enter_context(contextlib.closing(ChatStandIn(tiny, **faults)))
        board = board or f'address = "{server.url}"'
        profile = write_profile(f'{board}\n[server]\nurl = "{server.url}"\n{server_table}')
        asked = {
            "model": tiny,
            "board": profile,
            "require": "2k",
            "max_ttft": "none",
            "checks": "chat",
        } | options
        if asked["require"]:
            return edgectx.measure(edgectx.GateOptions(**asked))
        del asked["require"]
        return edgectx.measure(edgectx.Options(**asked))

    with contextlib.ExitStack() as stack:
        yield measure


@pytest.fixture
def on_the_agent(tiny):
    """A random-weight model can give no name back, so none is asked for."""

    def measure(**options):
        usual = {"model": tiny, "lengths": "1k", "checks": "chat", "threads": 1, "no_refine": True}
        recall = {"min_chat_recall": 0} if (usual | options)["checks"] == "chat" else {}
        return edgectx.measure(edgectx.Options(**usual | recall | options))

    return measure
