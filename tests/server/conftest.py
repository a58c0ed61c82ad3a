"""pytest-jupyter's server, in the test's own process, in front of a real host.

A test that stops, kills or weighs its server starts a process: see `tests.support.jupyter`.
"""

import asyncio
import json
from types import SimpleNamespace

import pytest
from pytest_jupyter.jupyter_server import *  # noqa: F403
from traitlets.config import Config

from tests.server.calls import PATIENCE, Socket


@pytest.fixture
async def jp_asyncio_loop():
    """That of pytest-asyncio, which runs all our tests."""
    return asyncio.get_running_loop()


@pytest.fixture
def jp_home_dir(home):
    return home


@pytest.fixture
def jp_nbconvert_templates():
    """No test needs this copy of a hundred files."""


@pytest.fixture
def jp_server_config():
    return Config({"ServerApp": {"jpserver_extensions": {"jupyter_pty": True}}})


@pytest.fixture
async def jp_serverapp(jp_configurable_serverapp):
    """With its extensions started, which pytest-jupyter leaves out."""
    server = jp_configurable_serverapp()
    await server.extension_manager.start_all_extensions()
    return server


@pytest.fixture
def fetch(jp_fetch):
    """`jp_fetch` with a JSON body, and with a refusal as a reply like any other."""

    def fetch(method, path, body=None, headers=(), **params):
        return jp_fetch(
            path,
            method=method,
            body=None if body is None else json.dumps(body),
            headers=dict(headers),
            params=params,
            raise_error=False,
            follow_redirects=False,
            allow_nonstandard_methods=True,
            request_timeout=PATIENCE,
        )

    return fetch


@pytest.fixture
async def connect(jp_ws_fetch):
    """`jp_ws_fetch`, for sockets that end with the test. A query may give a name twice."""
    opened = []

    async def connect(path, query="", headers=()):
        params = [tuple(pair.split("=")) for pair in query.split("&") if pair]
        opened.append(Socket(await jp_ws_fetch(path, params=params, headers=dict(headers))))
        return opened[-1]

    yield connect
    for socket in opened:
        socket.close()


@pytest.fixture
def served(jp_serverapp, http_server_client, jp_base_url, jp_auth_header):
    """The server's address, for a client of its own: ours, or that of MCP."""
    return SimpleNamespace(
        url=http_server_client.get_url(jp_base_url),
        token=jp_serverapp.identity_provider.token,
        headers=dict(jp_auth_header),
    )
