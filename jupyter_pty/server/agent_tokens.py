"""Agents' tokens in a request. They come in the header alone, since proxies log addresses."""

import re

from tornado.httputil import HTTPServerRequest

from jupyter_pty.caller import Caller
from jupyter_pty.client import AsyncClient
from jupyter_pty.errors import PtyError
from jupyter_pty.models import AgentToken
from jupyter_pty.models.tokens import TOKEN_PREFIX

_BEARER = re.compile(rf"(?i:token|bearer)\s+({TOKEN_PREFIX}.*)")
_WELL_FORMED = re.compile(rf"{TOKEN_PREFIX}[0-9a-f]{{64}}")
_UNKNOWN = "This agent token is unknown, or has been revoked. Ask the user for a new one."


def secret_in(request: HTTPServerRequest) -> str | None:
    found = _BEARER.search(request.headers.get("Authorization", ""))
    return found[1] if found else None


async def identify(client: AsyncClient, secret: str) -> AgentToken:
    """The host is asked each time, so that a revocation holds at once on every server."""
    if not _WELL_FORMED.fullmatch(secret):
        raise PtyError("forbidden", _UNKNOWN)
    try:
        token: AgentToken = await client.call(
            "identify_token", {"secret": secret}, caller=Caller(terminal="", cwd="/")
        )
    except PtyError as error:
        if error.code == "not_found":
            raise PtyError("forbidden", _UNKNOWN) from None
        # The cause names files, and this caller is not authenticated yet.
        raise PtyError(
            "unavailable",
            "The token cannot be checked. The health report of the server's host says why.",
        ) from None
    return token
