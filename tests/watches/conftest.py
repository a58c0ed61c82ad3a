import dataclasses

import pytest

from jupyter_pty import Client
from jupyter_pty.caller import Caller


@pytest.fixture
def agent(client):
    with Client(caller=dataclasses.replace(Caller.here("agent", "Robo"))) as agent:
        yield agent
