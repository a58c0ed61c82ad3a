"""Shorthands for tests whose server shares their event loop, and so must not be kept waiting."""

import asyncio
import inspect
import json

import pytest
from jupyter_server.auth import Authorizer
from tornado.httpclient import HTTPClientError

PATIENCE = 60


class ByHeader(Authorizer):
    """The header `X-May` stands in for a user's role, so that one server can play them all."""

    async def is_authorized(self, handler, user, action, resource):
        assert handler.request.headers.get("X-May") != "crash"
        return resource == "terminals" and action in handler.request.headers.get("X-May", "read")


AUTHORIZER = [
    "--ServerApp.authorizer_class=tests.server.calls.ByHeader",
    "--ServerApp.allow_unauthenticated_access=True",
]


def started_with(*argv):
    return pytest.mark.parametrize("jp_argv", [list(argv)], ids=[pytest.HIDDEN_PARAM])


guarded = started_with(*AUTHORIZER)


def parsed(reply):
    return json.loads(reply.body)


def logged_in(reply):
    """The header of a browser that has got this reply to a request with the token."""
    cookies = [each.partition(";")[0] for each in reply.headers.get_list("Set-Cookie")]
    login = [each for each in cookies if not each.startswith("_xsrf=")]
    return {"Cookie": "; ".join([*login, "_xsrf=c0ffee"])}


async def soon(condition):
    """As `eventually`, while the server runs on. The condition may be asynchronous."""
    async with asyncio.timeout(PATIENCE):
        while not (value := await _result(condition())):
            await asyncio.sleep(0.02)
    return value


async def _result(value):
    return await value if inspect.isawaitable(value) else value


async def handshake(connecting):
    """The status with which a websocket is taken or refused."""
    try:
        await connecting
    except HTTPClientError as refusal:
        return refusal.code
    return 101


class Socket:
    def __init__(self, connection):
        self._connection = connection

    def close(self):
        self._connection.close()

    @property
    def close_code(self):
        return self._connection.close_code

    async def send(self, frame):
        await self._connection.write_message(frame, binary=isinstance(frame, bytes))

    async def receive(self):
        """The next frame, or None at the end."""
        return await asyncio.wait_for(self._connection.read_message(), PATIENCE)

    async def __aiter__(self):
        while (frame := await self.receive()) is not None:
            yield frame

    async def next_of(self, kind):
        """The next JSON message of a type, or None if the socket ends first."""
        async for frame in self:
            if isinstance(frame, str) and (message := json.loads(frame))["type"] == kind:
                return message
        return None
