import dataclasses

import pytest

from jupyter_pty import Client
from jupyter_pty.caller import Caller


@pytest.fixture
def client(client):
    """The shared host is left with its ready watches, switched off."""
    before = {watch.id for watch in client.list_watches()}
    yield client
    for watch in client.list_watches():
        if watch.id not in before:
            client.remove_watch(watch.id)
        elif watch.enabled:
            client.configure_watch(watch.id, enabled=False)


@pytest.fixture
def agent(client):
    with Client(caller=dataclasses.replace(Caller.here("agent", "Robo"))) as agent:
        yield agent
