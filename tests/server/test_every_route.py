"""Every route that the extension registers, with every method, tried by those who may not get in.

The list comes from the routes themselves. A new one is covered as it is added, and fails here until
it asks for a permission.
"""

import json
import re
from dataclasses import dataclass

import pytest
from tornado.httpclient import HTTPClientError
from tornado.web import RequestHandler
from tornado.websocket import WebSocketHandler

from jupyter_pty import AsyncClient
from jupyter_pty.client.bodies import LARGEST_REQUEST
from jupyter_pty.server.routes import routes
from jupyter_pty.server.stock.takeover import STOCK_ROUTES
from tests.server.calls import AUTHORIZER, guarded, handshake, logged_in, parsed

FOR_READERS = {
    "GET pty/api/openapi.json",
    "GET pty/api/events/stream",
    "GET pty/api/notebook-jobs",
    "GET pty/api/terminals/absent/commands/absent/saved",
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
        path = path.replace("([0-9]{1,18})", "999999")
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


@pytest.fixture
def jp_auth_header():
    """Here each test says how it logs in."""
    return {}


@pytest.fixture
def token(served):
    return {"Authorization": f"token {served.token}"}


@pytest.fixture
async def browser(fetch, token, jp_http_port):
    # A login is for one name of the server, and `jp_ws_fetch` would use another.
    host = {"Host": f"127.0.0.1:{jp_http_port}"}
    return host | logged_in(await fetch("GET", "api/me", headers=token))


@pytest.fixture
def walk(fetch, connect):
    """Each route, with the status and the body that it answers."""

    async def try_out(route, headers):
        if not route.is_websocket:
            reply = await fetch(route.method, route.path, headers=headers)
            return reply.code, reply.body
        try:
            await connect(route.path, headers=headers)
        except HTTPClientError as refusal:
            return refusal.code, refusal.response.body
        return 101, b""

    async def walk(headers, routes):
        return [(route, *await try_out(route, headers)) for route in routes]

    return walk


async def assert_refused(walk, headers, cause, routes=ROUTES):
    for route, status, body in await walk(headers, routes):
        if route.path.startswith("pty/password/"):  # A page, which leads to the login.
            assert status in (302, 403, 404) and b"jupyter-pty" not in body, route
        elif route.path.startswith("pty/"):
            assert (status, json.loads(body)["code"]) == (403, "forbidden"), route
            assert cause in json.loads(body)["message"], route
        elif status != 403:
            # Jupyter's own routes answer as they always have, which for an origin is a bare 404.
            assert (status, "Origin" in headers) == (404, True), route
            assert b"Terminal not found" not in body or route.is_websocket, route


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


@pytest.mark.parametrize("jp_argv", [[], AUTHORIZER], ids=["plain", "guarded"])
@pytest.mark.parametrize("headers", [{}, {"Authorization": "token wrong"}])
async def test_without_a_login(walk, headers):
    await assert_refused(walk, headers, "token")


async def test_a_cookie_without_xsrf(walk, browser):
    changing = [route for route in ROUTES if route.method != "GET"]
    await assert_refused(walk, browser, "X-XSRFToken", changing)


async def test_a_foreign_origin(walk, browser):
    headers = browser | {"X-XSRFToken": "c0ffee"}
    await assert_refused(walk, headers | {"Origin": "https://elsewhere.example"}, "token")
    ours = headers | {"Origin": f"http://{browser['Host']}"}
    sockets = [each for each in ROUTES if each.is_websocket and each.path.endswith("/stream")]
    assert {status for _, status, _ in await walk(ours, sockets)} == {101}


async def test_a_foreign_origin_at_a_stock_terminal_that_exists(
    fetch, connect, token, browser, client
):
    made = parsed(await fetch("POST", "api/terminals", headers=token))
    ours = f"http://{browser['Host']}"
    for origin, status in (("https://elsewhere.example", 403), (ours, 101)):
        headers = browser | {"Origin": origin}
        socket = connect(f"terminals/websocket/{made['name']}", headers=headers)
        assert await handshake(socket) == status
    client.delete_terminal(client.list_terminals()[0].id)


async def test_a_foreign_host(walk, token):
    await assert_refused(walk, token | {"Host": "elsewhere.example"}, "Host")


async def test_an_agent_token_anywhere_but_at_mcp(walk, client):
    headers = {"Authorization": f"Bearer {client.create_token('walker').token}"}
    others = [route for route in ROUTES if route.path != "pty/mcp"]
    await assert_refused(walk, headers, "valid only at", others)


@guarded
@pytest.mark.parametrize("allowed", ["", "read"])
async def test_an_authorizer_that_allows_little(walk, token, allowed):
    # MCP asks for each tool, and the last route only says that there is none.
    asking = [each for each in ROUTES if each.path not in ("pty/mcp", "pty/api/unknown")]
    for route, status, _ in await walk(token | {"X-May": allowed}, asking):
        only_reads = route.effect == "read" or str(route) in FOR_READERS
        assert (status != 403) == (only_reads and allowed == "read"), route


async def test_a_request_past_the_limit(fetch, token):
    for route in ("pty/mcp", "pty/api/terminals/t/run"):
        headers = token | {"Content-Type": "application/json"}
        reply = await fetch("POST", route, " " * LARGEST_REQUEST, headers)
        assert (reply.code, parsed(reply)["code"]) == (413, "limit")


@guarded
async def test_a_token_in_the_address_reaches_no_log(
    http_server_client, jp_base_url, served, caplog
):
    async def status(path, **headers):
        address = f"{jp_base_url}{path}?token={served.token}"
        return (await http_server_client.fetch(address, headers=headers, raise_error=False)).code

    caplog.set_level("INFO")
    assert await status("api/terminals/absent") == 404
    assert await status("pty/api/terminals/%ff") == 400
    assert await status("pty/api/terminals", **{"X-May": "crash"}) == 503
    assert f"GET {jp_base_url}pty/api/terminals failed" in caplog.text
    assert served.token not in caplog.text
