"""Every route that the extension registers, with every method, tried by those who may not get in.

The list comes from the routes themselves. A new one is covered as it is added, and fails here until
it asks for a permission.
"""

import re
from dataclasses import dataclass

import httpx2
import pytest
from tornado.web import RequestHandler
from tornado.websocket import WebSocketHandler

from jupyter_pty import AsyncClient
from jupyter_pty.client.bodies import LARGEST_REQUEST
from jupyter_pty.server.routes import routes
from jupyter_pty.server.stock.takeover import STOCK_ROUTES

UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "dGhlIHNhbXBsZSBub25jZQ==",
}
FOR_READERS = {
    "GET pty/api/openapi.json",
    "GET pty/api/events/stream",
    "GET api/terminals",
    "GET api/terminals/absent",
}
"""Those that are no operation and need only `read`. Any other must need more."""


@dataclass(frozen=True)
class Route:
    method: str
    path: str
    is_websocket: bool
    effect: str | None

    def __str__(self):
        return f"{self.method} {self.path}"


def registered():
    for pattern, handler, *options in (*routes(AsyncClient()), *STOCK_ROUTES):
        path = re.sub(r"\(\?:-\|\(.*?\)\)|\(\?P<.*?\)|\(\\w\+\)", "absent", pattern)
        path = path.replace("(?:/.*)?", "/unknown").replace("\\", "").rstrip("/?")
        assert re.fullmatch(pattern, path), pattern
        operations = options[0].get("operations") if options else None
        if only := getattr(handler, "operation", None):
            operations = {only.method: only}
        for method in operations or ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"):
            if getattr(handler, method.lower()) is not getattr(RequestHandler, method.lower()):
                effect = operations[method].effect if operations else None
                yield Route(method, path[1:], issubclass(handler, WebSocketHandler), effect)


ROUTES = list(registered())


def walk(server, headers, routes=ROUTES):
    with httpx2.Client(base_url=server.url, timeout=60) as http:
        for route in routes:
            given = headers | (UPGRADE if route.is_websocket else {})
            with http.stream(route.method, route.path, headers=given) as reply:
                if reply.status_code != 101:
                    reply.read()
            http.cookies.clear()
            yield route, reply


def assert_refused(server, headers, cause, routes=ROUTES):
    for route, reply in walk(server, headers, routes):
        if route.path.startswith("pty/"):
            assert (reply.status_code, reply.json()["code"]) == (403, "forbidden"), route
            assert cause in reply.json()["message"], route
        elif reply.status_code != 403:
            # Jupyter's own routes answer as they always have, which for an origin is a bare 404.
            assert (reply.status_code, "Origin" in headers) == (404, True), route
            assert "Terminal not found" not in reply.text or route.is_websocket, route


def logged_in(server):
    """The header of a browser that has logged in."""
    cookies = dict(httpx2.get(f"{server.url}api/me", headers=server.headers, timeout=60).cookies)
    return {"Cookie": "; ".join(f"{k}={v}" for k, v in (cookies | {"_xsrf": "c0ffee"}).items())}


@pytest.fixture(autouse=True)
def nothing_is_made(client):
    yield
    assert list(client.list_terminals()) == []


def test_the_list_has_every_kind_of_route():
    assert {
        "POST pty/mcp",
        "POST pty/api/terminals/absent/run",
        "GET pty/api/terminals/absent/stream",
        "GET terminals/websocket/absent",
        *FOR_READERS,
    } <= set(map(str, ROUTES))


@pytest.mark.parametrize("headers", [{}, {"Authorization": "token wrong"}])
def test_without_a_login(jupyter, guarded, headers):
    for server in (jupyter, guarded):
        assert_refused(server, headers, "token")


def test_a_cookie_without_xsrf(jupyter):
    changing = [route for route in ROUTES if route.method != "GET"]
    assert_refused(jupyter, logged_in(jupyter), "X-XSRFToken", changing)


def test_a_foreign_origin(jupyter):
    headers = logged_in(jupyter) | {"X-XSRFToken": "c0ffee"}
    assert_refused(jupyter, headers | {"Origin": "https://elsewhere.example"}, "token")
    ours = headers | {"Origin": jupyter.url.removesuffix("/base/")}
    sockets = [each for each in ROUTES if each.is_websocket and each.path.endswith("/stream")]
    assert {reply.status_code for _, reply in walk(jupyter, ours, sockets)} == {101}


def test_a_foreign_origin_at_a_stock_terminal_that_exists(jupyter, client):
    made = httpx2.post(f"{jupyter.url}api/terminals", headers=jupyter.headers, timeout=60)
    socket = [Route("GET", f"terminals/websocket/{made.json()['name']}", True, None)]
    for origin, status in (("https://elsewhere.example", 403), (jupyter.url[:-6], 101)):
        ((_, reply),) = walk(jupyter, logged_in(jupyter) | {"Origin": origin}, socket)
        assert reply.status_code == status
    client.delete_terminal(client.list_terminals()[0].id)


def test_a_foreign_host(jupyter):
    assert_refused(jupyter, jupyter.headers | {"Host": "elsewhere.example"}, "Host")


def test_an_agent_token_anywhere_but_at_mcp(jupyter, client):
    headers = {"Authorization": f"Bearer {client.create_token('walker').token}"}
    others = [route for route in ROUTES if route.path != "pty/mcp"]
    assert_refused(jupyter, headers, "valid only at", others)


@pytest.mark.parametrize("allowed", ["", "read"])
def test_an_authorizer_that_allows_little(guarded, allowed):
    # MCP asks for each tool, and the last route only says that there is none.
    asking = [each for each in ROUTES if each.path not in ("pty/mcp", "pty/api/unknown")]
    for route, reply in walk(guarded, guarded.headers | {"X-May": allowed}, asking):
        only_reads = route.effect == "read" or str(route) in FOR_READERS
        assert (reply.status_code != 403) == (only_reads and allowed == "read"), route


def test_a_request_past_the_limit(jupyter):
    for route in ("pty/mcp", "pty/api/terminals/t/run"):
        headers = jupyter.headers | {"Content-Type": "application/json"}
        body = b" " * (LARGEST_REQUEST + 1)
        reply = httpx2.post(jupyter.url + route, content=body, headers=headers, timeout=60)
        assert (reply.status_code, reply.json()["code"]) == (413, "limit")


def test_a_token_in_the_address_reaches_no_log(guarded):
    secret = f"?token={guarded.token}"
    start = len(guarded.log())
    with httpx2.Client(base_url=guarded.url, timeout=60) as http:
        assert http.get(f"api/terminals/absent{secret}").status_code == 404
        assert http.get(f"pty/api/terminals/%ff{secret}").status_code == 400
        assert http.get(f"pty/api/terminals{secret}", headers={"X-May": "crash"}).status_code == 503
    log = guarded.log()[start:]
    assert "GET /base/pty/api/terminals failed" in log
    assert guarded.token not in log
