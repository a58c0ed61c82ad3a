"""The inspector against a stand-in: what it sends, what it keeps, and how it fails."""

import contextlib
import json
import socket
import subprocess
import sys
import threading

import pytest
from websockets.sync.client import connect

from jupyter_pty import PtyError
from jupyter_pty.state.paths import StateFolder
from tests.support.jupyter import PATIENT
from tests.watches.stand_in import END, HANG_UP, KEY, chunk, inspector_of


@pytest.fixture
def model(client):
    with inspector_of(client) as server:
        yield server


def failure(client, code="unavailable", **arguments):
    with pytest.raises(PtyError) as raised:
        client.ask_inspector(**{"question": "Why?", "text": "boom"} | arguments)
    assert raised.value.code == code
    return raised.value.message


def test_it_is_off_until_it_has_an_endpoint(client):
    assert "inspector_url" in failure(client)
    preview = client.preview_question(text="boom")
    assert (preview.endpoint, preview.text) == (None, "boom")


def test_it_sends_just_what_the_preview_shows_and_stores_nothing(client, model):
    failed = client.run_command("echo broken; (exit 3)", "t")
    client.run_command("true", "t")
    before = client.list_events().last_id
    preview = client.preview_question("Why, zq81?", command_id=failed.command_id)
    assert preview.text == "$ echo broken; (exit 3)\nbroken\n[exit code 3]"
    assert (preview.endpoint, model.requests) == (f"{model.url}/chat/completions", [])

    model.will_send(": a comment\n\n", chunk(), chunk("Because "), chunk("é zq82"), END)
    answer = client.ask_inspector("Why, zq81?", command_id=failed.command_id)
    assert (answer.answer, answer.model, answer.cut_off) == ("Because é zq82", "tiny-1", False)
    body = {"model": "tiny", "stream": True, "messages": [*map(vars, preview.messages)]}
    assert model.requests == [("/v1/chat/completions", f"Bearer {KEY}", body)]
    assert preview.text in body["messages"][1]["content"]

    assert client.list_events().last_id == before
    files = [path for path in StateFolder.current().root.rglob("*") if path.is_file()]
    stored = b"".join(path.read_bytes() for path in files)
    assert b"(exit 3)" in stored
    assert not [text for text in (b"zq81", b"zq82", KEY.encode()) if text in stored]


def test_an_answer_that_reached_the_models_limit_says_so(client, model):
    model.will_send(chunk("Because"), chunk(finish="length"), "data: [DONE]\n\n")
    answer = client.ask_inspector("Why?", text="boom")
    assert (answer.answer, answer.cut_off) == ("Because", True)


def test_a_follow_up_and_a_server_that_does_not_stream(client, model):
    client.run_command("seq 100000", "t")
    whole = {"choices": [{"message": {"content": "Yes."}}]}
    model.will_send(json.dumps(whole), kind="application/json")
    assert client.ask_inspector("Sure?", "t", earlier=["What?", "Numbers."]).answer == "Yes."
    _, first, answer, again = (each["content"] for each in model.requests[0][2]["messages"])
    assert (answer, again) == ("Numbers.", "Sure?")
    assert "lines omitted" in first and first.endswith("100000\n[exit code 0]\n\nQuestion: What?")


@pytest.mark.parametrize(
    ("script", "options", "words"),
    [
        (
            [json.dumps({"error": {"message": f"Bad key {KEY}"}})],
            {"status": 401},
            "answered 401: Bad key ***. Check inspector_key",
        ),
        (['{"error": "no model tiny"}'], {"status": 404}, "no model tiny. Check inspector_model"),
        (["Overloaded"], {"status": 500}, "answered 500: Overloaded"),
        ([], {"status": 307}, "new address"),
        (["<html>"], {"kind": "text/html"}, "no chat completion but '<html>'"),
        (['data: {"choices": [7]}\n\n'], {}, "no chat completion"),
        ([chunk("Half")], {}, "broke off"),
        ([chunk("Half"), 'data: {"error": {"message": "Too long"}}\n\n'], {}, "error: Too long"),
        ([END], {}, "empty answer"),
        ([chunk("x" * 200_001)], {}, "went on past"),
    ],
)
def test_a_failure_names_its_cause(client, model, script, options, words):
    model.will_send(*script, **options)
    assert words in failure(client)
    assert len(model.requests) == 1


def test_silence_and_a_server_that_is_not_there(client, model):
    model.configure(timeout=0.2)
    model.will_send(chunk("Half"), HANG_UP)
    assert "silent for 0.2 s" in failure(client)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        model.configure(url=f"http://me:pw77@127.0.0.1:{closed.getsockname()[1]}/v1?key=k77")
        message = failure(client) + client.preview_question(text="").endpoint
    assert "cannot be reached" in message
    assert "pw77" not in message and "k77" not in message


def test_bad_input_and_agents_send_nothing(client, agent, model):
    assert "Only the user" in failure(agent, "forbidden")
    assert "empty" in failure(client, "invalid", question=" ")
    assert "not both" in failure(client, "invalid", command_id=1)
    assert "earlier" in failure(client, "invalid", earlier=["What?"])
    assert "limit" in failure(client, "limit", text="x" * 400_001)
    model.configure(url="localhost:11434")
    assert "http://" in failure(client, "invalid")
    assert model.requests == []


def test_the_stream_gives_text_as_it_comes_and_a_close_stops_the_model(jupyter, model):
    @contextlib.contextmanager
    def ask(arguments, **headers):
        url = f"ws{jupyter.url.removeprefix('http')}pty/api/inspector/stream"
        with connect(url, additional_headers=jupyter.headers | headers, **PATIENT) as stream:
            stream.send(arguments)
            yield stream

    asked, rest = json.dumps({"question": "Why?", "text": "boom"}), threading.Event()
    model.will_send(chunk("One"), rest, chunk("Two"), END)
    with ask(asked) as stream:
        assert json.loads(stream.recv()) == {"type": "text", "text": "One"}
        rest.set()
        assert [json.loads(frame)["type"] for frame in stream] == ["text", "end"]
    model.will_send(chunk("One"), HANG_UP)
    with ask(asked) as stream:
        stream.recv()
    assert model.hung_up.wait(60)
    with ask("[]") as bad, ask(asked, **{"X-Pty-Source": "agent"}) as agent:
        assert [json.loads(each.recv())["code"] for each in (bad, agent)] == [
            "invalid",
            "forbidden",
        ]
    assert len(model.requests) == 2


@pytest.mark.parametrize("is_remote", [False, True])
def test_the_cli_prints_the_answer_as_it_comes_and_then_a_failure(jupyter, model, is_remote):
    go_on = threading.Event()
    model.will_send(chunk("First\x1b[2J\n"), go_on, chunk("second"))
    words = ["ask", "Why?", "--text", "boom"]
    words += ["--url", jupyter.url, "--token", jupyter.token] * is_remote
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-m", "jupyter_pty", *words], **pipes) as ask:
        first = ask.stdout.readline()
        go_on.set()
        rest, errors = ask.stdout.read(), ask.stderr.read()
    assert (first[:5], "\x1b" in first, rest, ask.returncode) == ("First", False, "second\n", 1)
    assert model.url in errors
