"""A client behind a proxy that loses replies, cuts connections and answers for itself."""

import asyncio
import socket
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest

from jupyter_pty import AsyncClient, Client, PtyError
from jupyter_pty.client.remote.address import server_address
from jupyter_pty.client.streams.reconnecting import ReconnectingStream
from tests.remote.network import proxy_before
from tests.support.hosts import eventually
from tests.support.shells import Gate


@pytest.fixture
def proxy(jupyter, monkeypatch):
    with proxy_before(jupyter, monkeypatch) as proxy:
        yield proxy


@pytest.fixture(params=["blocking", "async"])
def call(request, jupyter, proxy):
    if request.param == "blocking":
        with Client(jupyter.url, jupyter.token) as remote:
            yield lambda name, /, **arguments: remote.call(name, arguments)
    else:
        remote = AsyncClient(jupyter.url, jupyter.token)
        yield lambda name, /, **arguments: asyncio.run(remote.call(name, arguments))


def test_a_command_whose_reply_is_lost_runs_once(call, proxy, client, tmp_path):
    call("create_terminal", name="t", cwd=tmp_path)
    proxy.loses_reply_to = "/run"
    outcome = call("run_command", command="echo x >> runs; cat runs", terminal="t")
    assert (outcome.output, outcome.exit_code) == ("x\n", 0)
    assert sum("/run" in line for line in proxy.requests) == 2
    assert len(client.list_commands()) == 1


def test_input_whose_reply_is_lost_is_not_typed_again(call, proxy, client):
    call("run_command", command="cat", terminal="t")
    proxy.loses_reply_to = "/input"
    with pytest.raises(PtyError, match="The call may or may not have happened"):
        call("send_input", text="once", terminal="t")
    assert sum("/input" in line for line in proxy.requests) == 1


@pytest.mark.parametrize("fate", ["renamed", "deleted"])
def test_a_repeat_does_not_make_the_terminal_anew(jupyter, proxy, client, tmp_path, fate):
    gate = Gate(tmp_path)
    with Client(jupyter.url, jupyter.token) as remote, ThreadPoolExecutor(1) as pool:
        remote.list_terminals()
        running = pool.submit(remote.run_command, f"{gate.command}; echo done", "t")
        eventually(lambda: client.list_commands().commands)
        proxy.freeze()
        if fate == "renamed":
            client.configure_terminal("t", name="u")
            gate.open()
        else:
            client.delete_terminal("t")
        proxy.cut()
        if fate == "renamed":
            assert (running.result().terminal, running.result().output) == ("u", "done\n")
        else:
            assert "then deleted" in running.exception().message
    assert [each.name for each in client.list_terminals()] == ["u"] * (fate == "renamed")


def test_a_reply_that_is_cut_short_every_time_ends_in_an_error(jupyter, proxy):
    with Client(jupyter.url, jupyter.token) as remote:
        remote.list_terminals()
        remote.host.patience, proxy.cuts_replies = 0.3, True
        with pytest.raises(PtyError, match="cannot be reached"):
            remote.list_terminals()


def test_a_proxy_s_own_errors_are_waited_out(call, proxy):
    call("list_terminals")
    proxy.cut()
    proxy.answers += ["502 Bad\r\n", "302 Found\r\nLocation: /hub/user/ann/\r\n", "504 Late\r\n"]
    assert call("run_command", command="echo hi", terminal="t").output == "hi\n"
    assert not proxy.answers


@pytest.mark.parametrize(
    ("answer", "code", "words"),
    [
        ("302 Found\r\nLocation: https://sso.example/in?s=1\r\n", "forbidden", "sso.example/in,"),
        ("302 Found\r\nLocation: /hub/user/ann/\r\n", "unavailable", "Hub's home page"),
        ("404 No\r\n", "unavailable", "jupyter-pty is installed"),
        ("200 OK\r\n", "unavailable", "answered 200"),
        ("407 Who\r\n", "forbidden", "The proxy asks"),
        ("413 Big\r\n", "limit", "this size"),
    ],
)
def test_an_answer_that_is_not_ours_is_explained(jupyter, proxy, answer, code, words):
    proxy.answers.append(answer)
    with Client(jupyter.url, jupyter.token) as remote, pytest.raises(PtyError) as refusal:
        remote.create_terminal()
    assert (refusal.value.code, words in refusal.value.message) == (code, True), refusal.value
    assert not proxy.requests


def test_a_long_wait_has_a_heartbeat_and_keeps_its_error(jupyter, client):
    client.create_terminal("t")
    headers = jupyter.headers | {"X-Pty-Heartbeat": "0.05", "X-Pty-Source": "agent"}
    url, wait = f"{jupyter.url}pty/api/terminals/t/wait", {"until": "exited", "timeout": None}
    with httpx2.stream("POST", url, json=wait, headers=headers, timeout=60) as response:
        pieces = response.iter_bytes()
        assert not b"".join(next(pieces) for _ in range(3)).strip()
        client.configure_terminal("t", agent_access="none")
        client.kill_terminal("t")
        body = b"".join(pieces)
    with pytest.raises(PtyError, match="closed that terminal"):
        Client(jupyter.url).host.decode(response, body)


def test_a_silent_server_and_an_absent_one_end_in_an_error():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://ann:pw@127.0.0.1:{silent.getsockname()[1]}/lab?token=hush"
        with Client(url, patience=0.2) as remote:
            for attempt in (lambda: remote.run_command("true"), lambda: remote.terminal("t")):
                with pytest.raises(PtyError, match="did not answer in time") as late:
                    attempt()
                assert "hush" not in late.value.message and "pw@" not in late.value.message
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        remote = Client(f"http://127.0.0.1:{closed.getsockname()[1]}", patience=10**6)
        with pytest.raises(PtyError, match=r"cannot be reached.*is running\.$"):
            remote.run_command("true")


async def test_a_stream_that_dies_with_no_word_counts_as_dropped(jupyter, proxy, client):
    client.create_terminal("t", program="cat")
    remote = AsyncClient(jupyter.url, jupyter.token)
    stream = ReconnectingStream(remote, "t")
    await stream.open({})
    proxy.freeze()
    remote.host.longest_silence = 0.1
    while await stream.receive() is not None:
        pass
    assert not stream.is_open


@pytest.mark.parametrize(
    "pasted",
    [
        "",
        "/",
        "/lab?token=x",
        "/lab/tree/a/b.ipynb",
        "/lab/workspaces/w/tree/a",
        "/pty/mcp?tools=all",
    ],
)
def test_a_pasted_address_is_the_server_s(pasted):
    assert server_address(f" https://me:pw@hub/user/ann{pasted}") == "https://hub/user/ann"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"url": "host:8888"}, "as in http://"),
        ({"url": "http://host:port"}, "as in http://"),
        ({"url": "http://[oops"}, "as in http://"),
        ({"url": "http://host", "token": "hush\nhush"}, "no header can"),
        ({"url": "http://host", "patience": 0}, "above 0"),
    ],
)
def test_what_cannot_work_is_refused_at_once(arguments, words):
    with pytest.raises(PtyError, match=words) as refusal:
        Client(**arguments)
    assert "hush" not in refusal.value.message
