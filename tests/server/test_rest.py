"""The REST routes, as curl and `Client(url)` use them."""

import asyncio
import json
import socket
from urllib.parse import urlsplit

import jsonschema
import psutil
import pytest

from jupyter_pty import AsyncClient, Client, PtyError
from jupyter_pty.models.names import name_for_path
from jupyter_pty.ops.table import OPERATIONS
from jupyter_pty.server import rest
from tests.server.calls import PATIENCE, logged_in, parsed, soon

pytestmark = pytest.mark.usefixtures("client")


@pytest.fixture
def api(fetch):
    async def api(method, path, body=None, **options):
        return parsed(await fetch(method, f"pty/api{path}", body, **options))

    return api


@pytest.fixture
def raw(http_server_client, jp_base_url, jp_auth_header):
    """For what `jp_fetch` would not send: the address is left as it is, and so is the login."""

    def raw(method, path, body=None, headers=jp_auth_header):
        return http_server_client.fetch(
            f"{jp_base_url}pty/api{path}",
            method=method,
            body=body,
            headers=dict(headers),
            raise_error=False,
            allow_nonstandard_methods=True,
            request_timeout=PATIENCE,
        )

    return raw


def run(api, command, terminal="t", **options):
    return api("POST", f"/terminals/{terminal}/run", {"command": command}, **options)


async def test_arguments_come_from_the_path_the_body_and_the_query(api):
    outcome = await run(api, "seq 5; (exit 4)", "a b é")
    assert (outcome["output"], outcome["exit_code"]) == ("1\n2\n3\n4\n5\n", 4)
    query = {"command_id": outcome["command_id"], "tail": 2}
    assert (await api("GET", "/terminals/a b é/output", **query))["text"] == "4\n5\n"
    assert (await api("PATCH", "/terminals/a b é", {"name": "u"}))["name"] == "u"
    assert await api("DELETE", "/terminals/u") == {"terminal": "u"}


async def test_a_json_body_needs_no_content_type(api):
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    assert (await run(api, "a=1 && echo $a%", headers=form))["output"] == "1%\n"


async def test_a_query_keeps_its_spaces_and_jupyter_s_own_parameters_pass(api, raw, served):
    await run(api, "printf 'x%sy\\n' ' 7 ' 7")
    path = f"/search?query=+7+&token={served.token}&no_track_activity=1&1700000"
    assert parsed(await raw("GET", path, headers={}))["matches"][0]["text"] == "x 7 y"


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "code", "cause"),
    [
        ("GET", "/nothing", None, 404, "not_found", "openapi.json"),
        ("POST", "", None, 404, "not_found", "openapi.json"),
        ("GET", "/terminals/nowhere", None, 404, "not_found", "nowhere"),
        ("GET", "/terminals/t/run", None, 405, "invalid", "POST"),
        ("PUT", "/terminals", None, 405, "invalid", "POST, GET"),
        ("TRACE", "/health", None, 405, "invalid", "GET"),
        ("POST", "/terminals", "{broken", 400, "invalid", "not JSON"),
        ("POST", "/terminals", b"\xff\xfe\xfd", 400, "invalid", "not JSON"),
        ("POST", "/terminals", "[]", 400, "invalid", "object"),
        ("POST", "/terminals", '{"nmae": "t"}', 400, "invalid", "nmae"),
        ("POST", "/terminals", '{"cols": 0}', 400, "invalid", "cols"),
        ("POST", "/terminals", '{"cwd": "/no/such"}', 400, "invalid", "/no/such"),
        ("POST", "/terminals?name=t", None, 400, "invalid", "JSON body"),
        ("POST", "/terminals?project=no-such", None, 400, "invalid", "no-such"),
        ("POST", "/terminals/t/run", '{"command": "", "terminal": "u"}', 400, "invalid", "path"),
        ("GET", "/terminals", '{"state": "lost"}', 400, "invalid", "query string"),
        ("GET", "/search?query=(&regex=true", None, 400, "invalid", "("),
        ("GET", "/search?query=a&query=b", None, 400, "invalid", "2 times"),
        ("GET", "/search?query=%FF", None, 400, "invalid", "query"),
        ("GET", "/terminals/%FF", None, 400, "invalid", "terminal"),
        ("GET", "/terminals/t/stream", None, 400, "invalid", "websocket"),
        ("DELETE", "/terminals/-", None, 400, "invalid", "terminal"),
    ],
)
async def test_bad_input_names_its_cause_and_changes_nothing(
    raw, client, method, path, body, status, code, cause
):
    reply = await raw(method, path, body)
    error = parsed(reply)
    assert (reply.code, error["code"]) == (status, code)
    assert error.keys() <= {"code", "message", "argument", "steps"}
    assert cause in error["message"]
    assert not client.list_terminals()


async def test_a_project_names_the_default_terminal_and_its_folder(api, jp_serverapp, jp_root_dir):
    (jp_root_dir / "rest é").mkdir()
    for project, folder in (("", jp_root_dir), ("rest é", jp_root_dir / "rest é")):
        command = "pwd; echo $JUPYTER_SERVER_ROOT $JUPYTER_SERVER_URL"
        outcome = await run(api, command, "-", project=project)
        assert outcome["terminal"] == name_for_path(str(folder))
        assert outcome["output"] == f"{folder}\n{jp_root_dir} {jp_serverapp.connection_url}\n"


async def test_the_source_is_the_header_s_or_else_the_login_s(api, raw, fetch, client):
    await run(api, ": token")
    await run(api, ": header", headers={"X-Pty-Source": "notebook", "X-Pty-Client": "%C3%A9.ipynb"})
    refusal = await run(api, ": wrong", headers={"X-Pty-Source": "root"})
    assert "X-Pty-Source" in refusal["message"]
    browser = logged_in(await fetch("GET", "api/me")) | {"X-XSRFToken": "c0ffee"}
    await raw("POST", "/terminals/t/run", '{"command": ": cookie"}', browser)
    assert [(each.command, each.source, each.client) for each in client.list_commands()] == [
        (": cookie", "person", None),
        (": header", "notebook", "é.ipynb"),
        (": token", "script", None),
    ]


async def test_a_dropped_request_ends_the_wait_but_not_the_job(served, jp_http_port, client):
    def calls_to_the_host():
        return {each.fd for each in psutil.Process().net_connections("unix")}

    body = json.dumps({"command": "sleep 600", "timeout": None})
    with socket.create_connection(("127.0.0.1", jp_http_port)) as connection:
        connection.sendall(
            f"POST {urlsplit(served.url).path}pty/api/terminals/t/run?token={served.token} "
            f"HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()
        )
        await soon(client.list_commands)
        during = calls_to_the_host()
    await soon(lambda: during - calls_to_the_host())
    assert client.terminal_status("t").command == "sleep 600"


async def test_a_wait_has_a_timeout_unless_that_is_null(api, served, client, monkeypatch):
    monkeypatch.setattr(rest, "DEFAULT_TIMEOUT", 0)
    client.run_command("sleep 600", "t", timeout=0)
    assert (await api("POST", "/terminals/t/wait"))["reason"] == "timeout"
    async with AsyncClient(served.url, served.token) as remote:
        outcome = await remote.wait_for_output(terminal="t", until="quiet", quiet_for=0.2)
    assert outcome.reason == "quiet"


async def test_openapi_describes_every_operation_and_its_real_replies(api, jp_base_url):
    document = await api("GET", "/openapi.json")
    assert document["servers"] == [{"url": f"{jp_base_url}pty/api"}]
    for operation in OPERATIONS.values():
        described = document["paths"][operation.route][operation.method.lower()]
        body = described.get("requestBody", {}).get("content", {}).get("application/json")
        names = [each["name"] for each in described["parameters"]]
        names += body["schema"]["properties"] if body else []
        assert sorted(names) == sorted([*operation.parameters, "project"])
    responses = document["paths"]["/terminals/{terminal}/run"]["post"]["responses"]
    for status, reply in (("200", await run(api, "true")), ("default", await run(api, None))):
        schema = responses[status]["content"]["application/json"]["schema"]
        jsonschema.validate(reply, schema | {"components": document["components"]})


async def test_the_python_client_has_one_default_terminal_on_every_route(served, tmp_path):
    def use():
        with Client(f"{served.url}lab?token={served.token}") as remote:
            assert remote.run_command("true").terminal == name_for_path(str(tmp_path))
            remote.add_checkpoint("a/b")
            assert not remote.remove_checkpoint("a/b")
            for name in ("-", "..", ""):
                with pytest.raises(PtyError) as refused:
                    remote.run_command("true", name)
                assert refused.value.code == "invalid"

    await asyncio.to_thread(use)


async def test_the_async_client_reports_a_wrong_token(served):
    with pytest.raises(PtyError, match="token") as refused:
        await AsyncClient(served.url, "wrong").list_terminals()
    assert refused.value.code == "forbidden"
