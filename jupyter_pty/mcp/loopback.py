"""The password page where no Jupyter server runs. A port is opened at the first prompt.

With no login to guard it, its address holds a secret. That address goes to the client for its
person, never into a reply, and serves one command.
"""

import secrets
from collections.abc import Callable

from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets
from tornado.web import Application, HTTPError, RequestHandler

from jupyter_pty.caller import Caller
from jupyter_pty.client import AsyncClient
from jupyter_pty.mcp.password_page import serve_page


def serve_pages(client: AsyncClient) -> Callable[[int], str]:
    commands: dict[str, int] = {}

    class Handler(RequestHandler):
        async def get(self, secret: str) -> None:
            if secret not in commands:
                raise HTTPError(404)
            await serve_page(self, client, Caller.here("person"), commands[secret])

        post = get

    def address(command_id: int) -> str:
        commands[secret := secrets.token_urlsafe(24)] = command_id
        return f"http://127.0.0.1:{sockets[0].getsockname()[1]}/password/{secret}"

    sockets = bind_sockets(0, "127.0.0.1")
    application = Application([("/password/(.*)", Handler)], log_function=lambda _: None)
    HTTPServer(application, max_body_size=2**16).add_sockets(sockets)
    return address
