"""Putting our handlers in front of those of jupyter_server_terminals.

Tornado takes the first route that matches, and Jupyter loads extensions in the order of their
names, so ours come first. The other extension stays loaded, and its settings are the ones we use.
"""

from typing import TYPE_CHECKING, Any

from jupyter_server.utils import url_path_join
from tornado.httputil import HTTPServerRequest
from tornado.routing import PathMatches, Rule

from jupyter_pty.errors import PtyError
from jupyter_pty.server.stock.rest import TerminalHandler, TerminalsHandler
from jupyter_pty.server.stock.terminals import StockTerminals
from jupyter_pty.server.stock.websocket import TerminalSocket
from jupyter_pty.settings import load_settings

if TYPE_CHECKING:
    from jupyter_server.serverapp import ServerApp

STOCK_ROUTES = (
    (r"/api/terminals", TerminalsHandler),
    (r"/api/terminals/(\w+)", TerminalHandler),
    (r"/terminals/websocket/(\w+)", TerminalSocket),
)


def take_over(server: "ServerApp") -> StockTerminals | None:
    if reason := _why_not(server):
        server.log.info("jupyter-pty leaves Jupyter's own terminals alone: %s", reason)
        return None
    stock = StockTerminals(server)
    rules = [
        Rule(_UnlessPlain(url_path_join(server.base_url, path), stock), handler, {"stock": stock})
        for path, handler in STOCK_ROUTES
    ]
    server.web_app.add_handlers(".*$", rules)  # type: ignore[no-untyped-call]
    return stock


def _why_not(server: "ServerApp") -> str | None:
    try:
        if not load_settings(server.config).stock_terminals:
            return "PtySettings.stock_terminals is false."
    except PtyError as error:
        return error.message
    extension = server.extension_manager.extensions.get("jupyter_server_terminals")
    if extension is None or not extension.enabled:
        return "jupyter_server_terminals is not enabled."
    from jupyter_server_terminals.terminalmanager import TerminalManager

    # Another manager may start its shells elsewhere, or confine them.
    points = extension.extension_points.values()
    if any(point.app.terminal_manager_class is not TerminalManager for point in points):
        return "they have a terminal_manager_class of their own."
    return None


class _UnlessPlain(PathMatches):
    """Passes a request for a plain terminal on to the extension that holds it."""

    def __init__(self, pattern: str, stock: StockTerminals) -> None:
        super().__init__(pattern)
        self._stock = stock

    def match(self, request: HTTPServerRequest) -> dict[str, Any] | None:
        found = super().match(request)
        names = [name.decode() for name in (found or {}).get("path_args", [])]
        return None if any(name in self._stock.manager.terminals for name in names) else found
