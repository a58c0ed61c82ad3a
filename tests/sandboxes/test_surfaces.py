"""Each interface says that a terminal is cut off or not durable."""

import subprocess

import pytest

from jupyter_pty import PtyError
from tests.cli.person import Person
from tests.mcp.agents import in_process
from tests.support.hosts import eventually
from tests.support.shells import Gate
from tests.support.sshd import PASSPHRASE

CUT_OFF = "Cut off from the sandbox 'box' since 2"


@pytest.fixture
def people(sshd):
    started = []
    yield lambda command: started.append(Person(command, cols=400, rows=40)) or started[-1]
    sshd.is_down = False
    for each in started:
        each.child.close(force=True)


def cli(*words):
    argv = ["jupyter-pty", *words]
    return subprocess.run(argv, stdin=subprocess.DEVNULL, capture_output=True, text=True)


async def test_a_cut_and_its_end_are_told(client, make_sandbox, sshd, people, tmp_path):
    make_sandbox("ssh")
    gate = Gate(tmp_path)
    client.create_terminal("t", sandbox="box", cwd=str(tmp_path))
    handle = client.terminal("t")
    handle.connect()
    piped = people(f"jupyter-pty run -t t 'echo up; {gate.command}; echo done' </dev/null | cat")
    attached = people("jupyter-pty attach t")
    piped.sees("up")
    attached.sees("up")
    sshd.is_down = True
    sshd.cut()
    piped.sees(CUT_OFF)
    attached.sees(CUT_OFF)
    attached.type("lost")
    attached.sees("Your keys were not sent")
    with pytest.raises(PtyError, match=CUT_OFF):
        handle.send("lost")
    assert CUT_OFF in client.health_report().problems[0]
    read = cli("read", "t")
    assert ("up\n" in read.stdout, CUT_OFF in read.stderr) == (True, True)
    async with in_process() as model:
        assert "cut off for " in await model("list_terminals")
        assert CUT_OFF in await model("wait_for_output", terminal="t", timeout=0)
        for tool in ("read_output", "read_screen"):
            assert CUT_OFF in await model(tool, terminal="t")

    sshd.is_down = False
    piped.sees("Connected again.")
    gate.open()
    assert (piped.status(), piped.received.count(b"Cut off")) == (0, 1)
    attached.sees("done\n")
    attached.type("echo $((6 * 7))\r")
    attached.sees("\n42\n")
    assert "lost" not in client.read_output("t").text
    handle.disconnect()


def test_reconnect_lets_a_person_log_in(client, make_sandbox, sshd, people):
    make_sandbox("ssh", options=sshd.options(key="locked"))
    client.create_terminal("t", sandbox="box")
    client.send_input(PASSPHRASE, "t", timeout=0)
    client.run_command("K=7", "t")
    sshd.cut()
    eventually(lambda: client.terminal_status("t").needs_login)
    sshd.is_down = True
    failed = cli("reconnect", "box")
    assert (failed.returncode != 0, "cannot be entered" in failed.stderr) == (True, True)
    sshd.is_down = False
    ann = people("jupyter-pty reconnect box")
    ann.sees("passphrase")
    ann.type(f"{PASSPHRASE}\r")
    ann.sees("Connected to 'box'.")
    assert (ann.status(), client.run_command("echo $K", "t").output) == (0, "7\n")
    eventually(lambda: [each.name for each in client.list_terminals()] == ["t"])


async def test_an_agent_hears_once_that_a_terminal_is_not_durable(client, make_sandbox):
    make_sandbox("relay")
    client.create_terminal("t", sandbox="box")
    async with in_process() as model:
        replies = [await model("run_command", command="true", terminal="t") for _ in range(2)]
        assert ["is not durable" in each for each in replies] == [True, False]
        assert ", not durable" in await model("list_terminals")
