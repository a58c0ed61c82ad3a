import os

import pytest

from tests.support.jupyter import JupyterServer

CONFIG = """
from jupyter_server.auth import Authorizer
from jupyter_pty.server import rest

class ByHeader(Authorizer):
    async def is_authorized(self, handler, user, action, resource):
        assert handler.request.headers.get("X-May") != "crash"
        return resource == "terminals" and action in handler.request.headers.get("X-May", "read")

c.ServerApp.authorizer_class = ByHeader
c.ServerApp.allow_unauthenticated_access = True
rest.DEFAULT_TIMEOUT = 0
"""


@pytest.fixture(scope="session")
def guarded(isolated):
    """A server with secrets in its environment, a REST timeout of 0 and an authorizer.

    The header `X-May` stands in for a user's role, so that one server can play them all.
    """
    root = isolated / "guarded"
    root.mkdir()
    (root / "config.py").write_text(CONFIG)
    env = dict(os.environ)
    server = JupyterServer(root, f"--config={root / 'config.py'}", env=env)
    env |= {"JUPYTERHUB_API_TOKEN": "hub-1", "LINK": f"?token={server.token}", "OWN_TOKEN": "kept"}
    with server:
        yield server
