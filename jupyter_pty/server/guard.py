"""What every handler shares: Jupyter's checks, the `terminals` permission and one error shape."""

import asyncio
from collections.abc import Awaitable
from typing import Any

from jupyter_core.utils import ensure_async
from jupyter_server.base.handlers import APIHandler, JupyterHandler
from tornado.web import HTTPError

from jupyter_pty.client import AsyncClient
from jupyter_pty.errors import PtyError
from jupyter_pty.ops.operation import Effect
from jupyter_pty.server import agent_tokens
from jupyter_pty.server.logs import DiscreetHandler
from jupyter_pty.version import __version__

_LOGIN = "Log in, or send the Jupyter server's token in the header 'Authorization: token ...'."
_XSRF = (
    "A request without the server's token must come from the server's own pages and repeat the "
    "_xsrf cookie in the header X-XSRFToken."
)


class GuardedHandler(DiscreetHandler, APIHandler):
    """Nothing but a CORS preflight gets past `prepare` without a login, whatever the settings."""

    def initialize(self, client: AsyncClient) -> None:
        self.client = client
        self._call: asyncio.Task[Any] | None = None

    def set_default_headers(self) -> None:
        super().set_default_headers()
        self.set_header("X-Pty-Version", __version__)

    async def prepare(self, *, _redirect_to_login: bool = False) -> None:
        if not self.check_host():
            raise PtyError(
                "forbidden",
                "The server does not answer to this Host. Use its local address, or set "
                "ServerApp.allow_remote_access.",
            )
        # A request with an agent token gets that token's rights, and no other login's.
        if (secret := agent_tokens.secret_in(self.request)) is not None:
            await self.admit_agent(secret)
            return
        try:
            # APIHandler would answer a foreign origin with 404, which hides the cause.
            await JupyterHandler.prepare(self, _redirect_to_login=False)
        except HTTPError as error:
            if error.status_code not in (403, 404):
                raise
            is_known = getattr(self, "_jupyter_current_user", None)
            raise PtyError("forbidden", _XSRF if is_known else _LOGIN) from None
        if self.request.method == "OPTIONS":
            return
        if not self.current_user:
            raise PtyError("forbidden", _LOGIN)
        if not self.check_origin():
            raise PtyError(
                "forbidden", "This origin is not allowed. Send the token, or set allow_origin."
            )

    async def admit_agent(self, secret: str) -> None:
        raise PtyError(
            "forbidden",
            f"An agent token is valid only at {self.base_url}pty/mcp. Use the Jupyter token here.",
        )

    async def may(self, effect: Effect) -> bool:
        """By what the call does. Jupyter would go by the verb, and let `write` run commands."""
        verdict = self.authorizer.is_authorized(self, self.current_user, effect, "terminals")
        return bool(await ensure_async(verdict))

    async def authorize(self, effect: Effect) -> None:
        if not await self.may(effect):
            raise PtyError(
                "forbidden",
                f"This needs the permission '{effect}' on 'terminals'. Ask the server's "
                "administrator for it.",
            )

    async def while_connected(self, call: Awaitable[None]) -> None:
        """Await the call, and cancel it if the client hangs up."""
        self._call = asyncio.current_task()
        try:
            await call
        except asyncio.CancelledError:
            if self._call is not None:
                raise
        finally:
            self._call = None

    def on_connection_close(self) -> None:
        call, self._call = self._call, None
        if call is not None:
            call.cancel()
        super().on_connection_close()

    def write_error(self, status_code: int, **kwargs: Any) -> None:
        error = kwargs["exc_info"][1] if "exc_info" in kwargs else None
        if isinstance(error, PtyError):
            self.set_status(error.status)
        elif status_code == 405:
            allowed = ", ".join(self.allowed_methods())
            self.set_header("Allow", allowed)
            error = PtyError("invalid", f"This route takes {allowed}, not {self.request.method}.")
        elif status_code < 500:
            cause = error.get_message() if isinstance(error, HTTPError) else None
            error = PtyError("invalid", f"The request is malformed: {cause or self._reason}.")
        else:
            error = PtyError("unavailable", "The request failed. The server's log has the cause.")
            self.set_status(error.status)
        if getattr(self, "_stream_request_body", False):
            self.set_header("Connection", "close")  # Tornado closes it without saying so.
        if hasattr(self, "_jupyter_current_user"):
            self.set_cors_headers()  # Tornado has cleared them, and a page must read the error.
        self.finish(error.to_json())

    def allowed_methods(self) -> list[str]:
        return ["GET"]

    def query(self) -> dict[str, list[str]]:
        """The query string, less what is meant for Jupyter or describes the caller."""
        return {
            name: self.get_query_arguments(name, strip=False)
            for name in self.request.query_arguments
            # JupyterLab adds the time, as a bare name, to defeat caches.
            if name not in ("token", "_xsrf", "no_track_activity", "project") and not name.isdigit()
        }

    def get_query_arguments(self, name: str, strip: bool = True) -> list[str]:
        """As they were sent: Tornado's own method turns control characters into spaces."""
        values = self.request.query_arguments.get(name, [])
        return [self.decode_argument(value, name) for value in values]
