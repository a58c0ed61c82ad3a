"""The password page behind Jupyter's login. Its address holds only the command's number."""

from jupyter_server.auth.decorator import authorized
from tornado.web import HTTPError, authenticated

from jupyter_pty.client import AsyncClient
from jupyter_pty.mcp.password_page import serve_page
from jupyter_pty.server.callers import caller_of
from jupyter_pty.server.logs import DiscreetHandler


class PasswordHandler(DiscreetHandler):
    """A person opens it, so unlike our other routes it leads to the login page."""

    def initialize(self, client: AsyncClient) -> None:
        self._client = client

    @authenticated
    @authorized(action="execute", resource="terminals")  # type: ignore[untyped-decorator]
    async def get(self, command_id: str) -> None:
        if not self.check_origin():
            raise HTTPError(403)
        person = caller_of(self, "person")
        await serve_page(self, self._client, person, int(command_id), self.xsrf_form_html())

    post = get
