"""Tornado logs a failed request with its query, and a page's websocket has the token there."""

from types import TracebackType

from jupyter_server.base.handlers import JupyterHandler
from tornado.web import HTTPError

from jupyter_pty.errors import PtyError


class DiscreetHandler(JupyterHandler):
    def log_exception(
        self,
        typ: type[BaseException] | None,
        value: BaseException | None,
        tb: TracebackType | None,
    ) -> None:
        request = self.request.method, self.request.path
        if isinstance(value, HTTPError):
            if message := value.get_message():
                self.log.warning("%s %s: %s", *request, message)
        elif not isinstance(value, PtyError):
            self.log.error("%s %s failed", *request, exc_info=value)
