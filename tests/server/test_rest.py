"""The REST routes, as curl and `Client(url)` use them."""

import json
import socket

import httpx2
import jsonschema
import psutil
import pytest

from jupyter_pty import AsyncClient, Client, PtyError
from jupyter_pty.models.names import name_for_path
from jupyter_pty.ops.table import OPERATIONS
from tests.support.hosts import eventually


@pytest.fixture
def api(jupyter):
    address = f"{jupyter.url}pty/api"
    with httpx2.Client(base_url=address, headers=jupyter.headers, timeout=60) as api:
        yield api


def run(api, command, terminal="t", **request):
    return api.post(f"/terminals/{terminal}/run", json={"command": command}, **request).json()


def test_arguments_come_from_the_path_the_body_and_the_query(api):
    outcome = run(api, "seq 5; (exit 4)", "a b é")
    assert (outcome["output"], outcome["exit_code"]) == ("1\n2\n3\n4\n5\n", 4)
    query = {"command_id": outcome["command_id"], "tail": 2}
    assert api.get("/terminals/a b é/output", params=query).json()["text"] == "4\n5\n"
    assert api.patch("/terminals/a b é", json={"name": "u"}).json()["name"] == "u"
    assert api.delete("/terminals/u").json() == {"terminal": "u"}


def test_a_json_body_needs_no_content_type(api):
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    reply = api.post("/terminals/t/run", content='{"command": "a=1 && echo $a%"}', headers=form)
    assert reply.json()["output"] == "1%\n"


def test_a_query_keeps_its_spaces_and_jupyter_s_own_parameters_pass(api, jupyter):
    run(api, "printf 'x%sy\\n' ' 7 ' 7")
    url = f"{jupyter.url}pty/api/search?query=+7+&token={jupyter.token}&no_track_activity=1&1700000"
    assert httpx2.get(url, timeout=60).json()["matches"][0]["text"] == "x 7 y"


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
def test_bad_input_names_its_cause_and_changes_nothing(
    api, client, method, path, body, status, code, cause
):
    reply = api.request(method, path, content=body)
    assert (reply.status_code, sorted(reply.json())) == (status, ["code", "message"])
    assert reply.json()["code"] == code
    assert cause in reply.json()["message"]
    assert not client.list_terminals()


def test_a_project_names_the_default_terminal_and_its_folder(api, jupyter):
    (jupyter.root / "rest é").mkdir()
    for project, folder in (("", jupyter.root), ("rest é", jupyter.root / "rest é")):
        command = "pwd; echo $JUPYTER_SERVER_ROOT $JUPYTER_SERVER_URL"
        outcome = run(api, command, "-", params={"project": project})
        assert outcome["terminal"] == name_for_path(str(folder))
        assert outcome["output"] == f"{folder}\n{jupyter.root} {jupyter.url}\n"


def test_the_source_is_the_header_s_or_else_the_login_s(api, jupyter, client):
    run(api, ": token")
    run(api, ": header", headers={"X-Pty-Source": "notebook", "X-Pty-Client": "%C3%A9.ipynb"})
    assert "X-Pty-Source" in run(api, ": wrong", headers={"X-Pty-Source": "root"})["message"]
    del api.headers["Authorization"]
    api.cookies.set("_xsrf", "c0ffee")
    run(api, ": cookie", headers={"X-XSRFToken": "c0ffee"})
    assert [(each.command, each.source, each.client) for each in client.list_commands()] == [
        (": cookie", "person", None),
        (": header", "notebook", "é.ipynb"),
        (": token", "script", None),
    ]


def test_a_dropped_request_ends_the_wait_but_not_the_job(jupyter, client):
    def calls_to_the_host():
        return {each.fd for each in psutil.Process(jupyter.process.pid).net_connections("unix")}

    body = json.dumps({"command": "sleep 600", "timeout": None})
    with socket.create_connection(("127.0.0.1", jupyter.port)) as connection:
        connection.sendall(
            f"POST /base/pty/api/terminals/t/run?token={jupyter.token} HTTP/1.1\r\n"
            f"Host: 127.0.0.1\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()
        )
        eventually(lambda: client.list_commands())
        during = calls_to_the_host()
    eventually(lambda: during - calls_to_the_host())
    assert client.terminal_status("t").command == "sleep 600"


def test_a_wait_has_a_timeout_unless_that_is_null(guarded, client):
    client.run_command("sleep 600", "t", timeout=0)
    url = f"{guarded.url}pty/api/terminals/t/wait"
    assert httpx2.post(url, headers=guarded.headers, timeout=60).json()["reason"] == "timeout"
    with Client(guarded.url, guarded.token) as remote:
        assert remote.wait_for_output(terminal="t", until="quiet", quiet_for=0.2).reason == "quiet"


def test_openapi_describes_every_operation_and_its_real_replies(api):
    document = api.get("/openapi.json").json()
    assert document["servers"] == [{"url": "/base/pty/api"}]
    for operation in OPERATIONS.values():
        described = document["paths"][operation.route][operation.method.lower()]
        body = described.get("requestBody", {}).get("content", {}).get("application/json")
        names = [each["name"] for each in described["parameters"]]
        names += body["schema"]["properties"] if body else []
        assert sorted(names) == sorted([*operation.parameters, "project"])
    responses = document["paths"]["/terminals/{terminal}/run"]["post"]["responses"]
    for status, reply in (("200", run(api, "true")), ("default", run(api, None))):
        schema = responses[status]["content"]["application/json"]["schema"]
        jsonschema.validate(reply, schema | {"components": document["components"]})


def test_the_python_client_has_one_default_terminal_on_every_route(jupyter, tmp_path):
    with Client(f"{jupyter.url}lab?token={jupyter.token}") as remote:
        assert remote.run_command("true").terminal == name_for_path(str(tmp_path))
        remote.add_checkpoint("a/b")
        assert not remote.remove_checkpoint("a/b")
        for name in ("-", "..", ""):
            with pytest.raises(PtyError) as refused:
                remote.run_command("true", name)
            assert refused.value.code == "invalid"


async def test_the_async_client_reports_a_wrong_token(jupyter):
    with pytest.raises(PtyError, match="token") as refused:
        await AsyncClient(jupyter.url, "wrong").list_terminals()
    assert refused.value.code == "forbidden"
