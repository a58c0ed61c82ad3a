"""Several agents and a person in one project."""

import asyncio
import contextlib
import dataclasses
import os
import re

import httpx2
import mcp
import pytest

from benchmarks.crowd import Crowd
from jupyter_pty import AsyncClient, Client, PtyError
from jupyter_pty.caller import Caller
from jupyter_pty.client.control import restart_host
from jupyter_pty.mcp.agent import Agent
from jupyter_pty.mcp.sessions import SESSION_ID, new_session
from jupyter_pty.mcp.steps import explain
from jupyter_pty.models.names import name_for_path
from tests.mcp.agents import Model, body, over_http
from tests.mcp.test_stdio import HELLO
from tests.support.hosts import eventually


def new_agent(**given):
    """Its replies, refusals too, with no transport in between."""
    caller = dataclasses.replace(Caller.here("agent", "robo"), session=new_session(), **given)
    agent = Agent(AsyncClient(), caller)

    async def call(tool, **arguments):
        try:
            return await agent.reply(tool, arguments)
        except PtyError as error:
            return explain(error)

    call.session = caller.session
    return call


@pytest.fixture
def agents(client):
    made = [new_agent(), new_agent()]
    yield made
    for each in made:
        client.note_session(each.session)


@pytest.fixture
def person(client):
    with Client(caller=Caller.here("person")) as person:
        yield person


def types(person, line):
    before = person.terminal_status().command_id
    person.send_input(line, timeout=0)
    eventually(lambda: person.terminal_status().command_id != before)


async def test_parallel_commands_run_in_order(agents):
    commands = ["sleep 0.3; n=1", *(f"echo $((n += {n})); (exit {n})" for n in range(2, 9))]
    replies = await asyncio.gather(*(agents[0]("run_command", command=c) for c in commands))
    results = [(each.split()[1], each.partition("\n")[2]) for each in replies[1:]]
    assert results == [(str(n), f"{n * (n + 1) // 2}\n") for n in range(2, 9)]


async def test_a_command_waits_for_the_agent_s_own_and_for_no_other(agents, gate, client, tmp_path):
    a, b = agents
    await a("run_command", command="mkdir sub; cd sub; export K=7 PATH=/venv:$PATH")
    await a("run_command", command=f"{gate.command}; echo rest", terminal="t", timeout=0)
    behind = await a("run_command", command="echo lost", terminal="t", timeout=0.1)
    assert re.match(r"conflict: Nothing was run: your own `cat ", behind)
    beside = re.search(r'run_command\(terminal="(.*?)"', behind)[1]
    reply = await a("run_command", command="pwd; echo $K ${PATH%%:*}", terminal=beside)
    assert body(reply) == f"{tmp_path}/sub\n7 /venv\n"
    assert "new terminal" in reply
    assert "new terminal" not in await a("run_command", command="true", terminal=beside)

    assert f'cwd="{tmp_path}/sub"' in behind

    busy = await b("run_command", command="true", terminal="t")
    assert re.match(r"busy: .* the agent robo\b", busy)
    assert not re.search("(?i)stop|signal|kill", busy)

    queued = asyncio.create_task(a("run_command", command="echo next", terminal="t"))
    await asyncio.to_thread(gate.open)
    assert body(await queued) == "next\n"
    assert re.search(r"Command \d+ had exited with 0.*\n.*read_output", await queued)
    assert "echo lost" not in [each.command for each in client.list_commands()]


async def test_a_wait_means_the_agent_s_own_command(agents, person):
    a = agents[0]
    await a("run_command", command="sh -c 'echo go; exec sleep 40'", until="go")
    person.send_input(keys=["C-c"], timeout=30)
    types(person, "cd /usr; echo theirs-$((6*7))")
    person.wait_for_output(until="finished")
    reply = await a("wait_for_output")
    assert reply.startswith("Exit 130 ")
    for news in ("interrupted by the user", "The user ran `cd /usr", "is now /usr."):
        assert news in reply
    assert "theirs-42" not in reply + await a("wait_for_output", pattern="theirs", timeout=0.1)
    assert re.fullmatch(r"Exit 0 .*\n/usr\n", await a("run_command", command="pwd"))

    person.configure_terminal(agent_access="read")
    assert "taken this terminal over" in await a("read_screen")
    assert "taken" not in await a("read_screen")


async def test_a_wait_gives_what_is_new_and_a_new_host_knows_what_that_is(own_host, gate):
    a, b = new_agent(), new_agent()
    script = f"for n in 1 2; do echo Listening $n; {gate.command}; done; echo bye"
    first = await a("run_command", command=script, until="Listening")
    assert body(first) == "Listening 1\n"
    await b("run_command", command="cd /usr")
    await asyncio.to_thread(restart_host)
    assert body(await b("run_command", command="pwd")) == "/usr\n"
    assert "Listening" not in await a("wait_for_output", pattern="Listening", timeout=0.1)
    gate.open()
    assert body(await a("wait_for_output", pattern="Listening")) == "Listening 2\n"
    theirs = await b("wait_for_output", terminal=name_for_path(os.getcwd()), timeout=0)
    assert body(theirs) == "Listening 1\nListening 2\n"
    assert "The agent robo is running `for n" in theirs
    gate.open()
    assert body(await a("wait_for_output")) == "bye\n"


async def test_a_pattern_is_found_in_lines_that_were_left_out_or_cannot_come_again(agents):
    a = agents[0]
    await a("run_command", command="seq 9000; echo up; sleep 40", until="up", max_chars=300)
    assert (await a("wait_for_output", pattern="4567")).startswith("Matched")
    await a("run_command", command="echo READY", terminal="t")
    assert (await a("wait_for_output", pattern="READY", terminal="t")).startswith("Matched")


async def test_a_request_id_is_its_sender_s_own(agents):
    call = {"command": "echo $((++n))", "terminal": "t", "request_id": "1"}
    replies = [await agent("run_command", **call) for agent in (*agents, *agents)]
    assert [body(each) for each in replies] == ["1\n", "2\n", "1\n", "2\n"]
    assert ["retry" in each for each in replies] == [False, False, True, True]


async def test_input_and_signals_reach_only_the_program_that_they_are_for(agents, person, client):
    a = agents[0]
    assert (await a("run_command", command="read x")).startswith("Waiting for input")
    person.send_input("done", timeout=30)
    assert re.match("conflict: .*`read x`.* has ended", await a("send_input", text=":wq"))
    types(person, "cat")
    assert (await a("send_input", text=":wq")).startswith("conflict")
    assert (await a("send_signal")).startswith("conflict")
    assert person.terminal_status().command == "cat"
    person.send_input(keys=["C-d"], timeout=30)
    assert (await a("wait_for_output")).startswith("Exit 0")
    assert (await a("send_input", keys=["Up", "Enter"])).startswith("conflict")
    assert [each.command for each in client.list_commands()] == ["cat", "read x"]
    await a("run_command", command="true")
    sent = await a("send_input", text="sleep 0.1; echo typed-$((6*7)); false", timeout=0)
    assert re.search(r"(?s)Exit 1 .*typed-42", sent + await a("wait_for_output"))


async def test_an_answer_is_not_left_for_the_shell_when_someone_was_quicker(agents, person, gate):
    a = agents[0]
    await a("run_command", command=f"read x; read y; echo $x$y; read z; {gate.command}")
    person.send_input("4", timeout=0)
    assert "\n42\n" in await a("send_input", text="2", timeout=30)
    person.send_input("mine", timeout=0)
    assert "no longer asks" in await a("send_input", text="late")


async def test_background_jobs_are_told_of(agents, gate, client):
    a = agents[0]
    await a("run_command", command=f"({gate.command}; echo BRO''KE; {gate.command}) &")
    gate.open()
    client.wait_for_output("BROKE")
    reply = await a("run_command", command="echo next")
    assert body(reply) == "next\n"
    assert 'A background job printed "BROKE".' in reply
    assert "in the background" in await a("list_terminals")
    refusal = await a("send_signal")
    assert "Nothing was signalled" in refusal
    assert "BROKE" not in refusal
    await a("run_command", command=re.search(r"`(kill .*?)`", refusal)[1] + "; wait")
    assert "in the background" not in await a("list_terminals")

    await a("run_command", command=f"{gate.command} &", terminal="t")
    gate.open()
    eventually(lambda: not client.terminal_status("t").background)
    assert "has ended" in await a("run_command", command="true", terminal="t")
    assert "has ended" not in await a("run_command", command="true", terminal="t")


async def test_a_nested_shell_is_not_another_copy_s(agents, client):
    elsewhere = new_agent(terminal="other-project", session_pid=os.getpid())
    await agents[0]("run_command", command="bash", terminal="t")
    assert (await agents[0]("run_command", command="true", terminal="t")).startswith("Exit 0")
    for other in (agents[1], elsewhere):
        assert (await other("run_command", command="true", terminal="t")).startswith("busy")
    client.note_session(elsewhere.session)


async def test_nothing_that_is_meant_for_a_nested_shell_is_steered_outside_it(agents, gate):
    a = agents[0]
    await a("run_command", command="bash")
    await a("run_command", command=f"echo up; {gate.command}", until="up")
    behind = await a("run_command", command="rm -r data", timeout=0)
    assert "outside this nested shell" in behind and "run_command(" not in behind
    assert "outside your default one's nested" in await a("run_command", command=":", terminal="t")
    gate.open()
    await a("wait_for_output")
    refusal = await a("send_signal")
    assert "Nothing was signalled" in refusal and "kill -" not in refusal

    await a("send_input", text="kill -9 $$", timeout=30)
    assert "has ended" in await a("run_command", command="rm -r data")
    assert "kill" not in await a("send_input", text="exit")


async def test_a_read_of_later_lines_makes_no_wait_skip_the_agent_s_own(agents, person, gate):
    a = agents[0]
    await a("run_command", command=f"echo go; {gate.command}; echo mine", until="go")
    gate.open()
    person.wait_for_output(until="finished")
    await a("read_output", command_id=person.run_command("echo theirs").command_id)
    assert body(await a("wait_for_output")) == "mine\n"

    theirs = person.run_command(r"printf '\033[?1049h%s' FULL; read x")
    assert "FULL" in theirs.screen
    assert body(await a("wait_for_output", command_id=theirs.command_id - 2)) == "go\nmine\n"


@contextlib.asynccontextmanager
async def on_stdio(*options, **variables):
    env = os.environ | variables
    server = mcp.StdioServerParameters(command="jupyter-pty", args=["mcp", *options], env=env)
    async with mcp.Client(server) as session:
        yield Model(session)


@pytest.mark.parametrize("way", ["stdio", "legacy", "auto"])
async def test_two_copies_of_a_client_differ_and_one_that_restarts_finds_its_shell(
    jupyter, client, tmp_path, way
):
    def connect():
        if way == "stdio":
            return on_stdio("--client", "twin")
        return over_http(jupyter, f"project={tmp_path}&client={way}", mode=way)

    async with connect() as first:
        await first("run_command", command="cd /usr")
        async with connect() as second:
            reply = await second("run_command", command="pwd; cd /etc")
            assert body(reply) == f"{tmp_path}\n"
            assert f"is new: {name_for_path(str(tmp_path))}-2." in reply
        async with connect() as again:
            assert body(await again("run_command", command="pwd")) == "/etc\n"
        assert body(await first("run_command", command="pwd")) == "/usr\n"
    names = [each.client.partition("#")[2] for each in client.list_commands()]
    assert names == ["", "2", "2", ""]


def test_a_far_client_is_known_by_its_session_until_it_drops_its_stream(jupyter, client, tmp_path):
    url = f"{jupyter.url}pty/mcp?project={tmp_path}&client=far"
    far = {"X-Forwarded-For": "127.0.0.1", "User-Agent": "claude-code/2"}
    far["Accept"] = "application/json, text/event-stream"

    def post(method, params, **headers):
        message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        return http.post(url, json=message, headers=headers)

    def connect():
        return {SESSION_ID: post("initialize", HELLO).headers[SESSION_ID]}

    def run(session, command):
        post("tools/call", {"name": "run_command", "arguments": {"command": command}}, **session)
        return client.list_commands()[0]

    with httpx2.Client(headers=jupyter.headers | far, timeout=60, verify=False) as http:
        assert "initialize" in post("server/discover", {}).json()["message"]
        first = connect()
        with http.stream("GET", url, headers=first):
            run(first, "cd /usr")
            assert run(connect(), "true").client == "far#2"
        eventually(lambda: run(connect(), "true").cwd == "/usr")


async def test_a_crowd_at_random(client, tmp_path):
    @contextlib.asynccontextmanager
    async def connect():
        agent = new_agent()
        yield lambda tool, arguments: agent(tool, **arguments)
        client.note_session(agent.session)

    crowd = Crowd(tmp_path, seed=1, pause=0.2)
    await crowd.run([connect] * 8, 4, between_kills=3600)
    assert not crowd.faults
    assert crowd.counts["exit codes"] >= 8
