"""Profiles, the workspaces that share them, and broadcasts."""

import dataclasses

import pytest

from jupyter_pty import Client, PtyError
from jupyter_pty.caller import Caller
from jupyter_pty.client.control import restart_host
from tests.support.hosts import eventually
from tests.support.shells import ALL_SHELLS, in_shells

AWKWARD = "it's \"$(touch ran)\" `x` \\ ! é\n'' two"


@pytest.fixture(autouse=True)
def no_workspace_is_left(request):
    client = request.getfixturevalue("client") if "client" in request.fixturenames else None
    yield
    for workspace in client.list_workspaces() if client else []:
        client.remove_workspace(workspace.name)


def output(client, command, terminal):
    return client.run_command(command, terminal).output


@in_shells(*ALL_SHELLS)
def test_a_variable_reaches_the_shell_unseen(shell, client, tmp_path):
    shell.run("export GONE=1; sh -c 'exit 3'")
    changed = client.configure_terminal(
        shell.name, set_env={"K": AWKWARD, "MY_TOKEN": "xyzzy"}, unset_env=["GONE"]
    )
    assert changed.env == {"K": AWKWARD, "MY_TOKEN": "********"}
    assert shell.result(shell.pick("echo $?", fish="echo $status")) == ("3\n", 0)
    assert shell.result("printenv K GONE")[0] == f"{AWKWARD}\n"
    assert not shell.status().pending
    assert len(client.list_commands(shell.name).commands) == 3
    raw = client.read_output(shell.name, raw=True).text
    assert ("xyzzy" in raw, "__pty" in raw, (tmp_path / "ran").exists()) == (False, False, False)
    assert shell.transcript().count("$ ") <= 4 + AWKWARD.count("$ ")
    client.restart_terminal(shell.name)
    assert shell.result("printenv K")[0] == f"{AWKWARD}\n"


def test_tracing_does_not_show_it(shell, client):
    shell.type("set -x")
    client.configure_terminal(shell.name, set_env={"MY_TOKEN": "xyzzy"})
    assert "5" in shell.result("echo ${#MY_TOKEN}")[0]
    assert "xyzzy" not in shell.transcript()


@in_shells("bash", "zsh", "fish")
def test_a_repl_is_left_alone_and_the_change_follows_it(shell, client):
    repl = shell.run("PYTHON_BASIC_REPL=1 python3 -q")
    assert client.configure_terminal(shell.name, set_env={"K": "7"}).pending
    shell.send("print('still', 6*7)")
    shell.wait("still 42")
    shell.wait(until="waiting_input")
    shell.send("exit()")
    done = shell.wait(command_id=repl.command_id, until="finished")
    assert done.output == ">>> print('still', 6*7)\nstill 42\n>>> exit()\n"
    eventually(lambda: not shell.status().pending)
    assert shell.type("echo $K").output == "7\n"


def test_a_half_typed_line_is_left_alone(shell, client):
    shell.run("true")
    shell.send("echo half", enter=False)
    assert client.configure_terminal(shell.name, set_env={"K": "7"}).pending
    assert shell.type("-typed").output == "half-typed\n"
    assert shell.result("echo $K") == ("7\n", 0)


def test_members_share_the_profile_and_their_own_values_win(client, home, tmp_path, monkeypatch):
    (tmp_path / "shared").mkdir()
    client.create_workspace(
        "w", env={"A": "w", "B": "w"}, cwd="shared", shell="zsh", startup_commands=["S=w"]
    )
    client.create_terminal("plain", workspace="w")
    client.create_terminal(
        "own",
        workspace="w",
        env={"B": "own"},
        cwd="/usr",
        shell="bash",
        startup_commands=["S+=own"],
    )
    show = 'echo "$A $B $S $PWD ${ZSH_VERSION:+zsh}"'
    assert output(client, show, "plain") == f"w w w {tmp_path}/shared zsh\n"
    assert output(client, show, "own") == "w own wown /usr \n"

    client.configure_workspace("w", set_env={"B": "new"}, unset_env=["A"], startup_commands=["S=2"])
    client.run_command("cd /", "plain")
    assert output(client, show, "plain") == " new w / zsh\n"
    assert output(client, show, "own") == " own wown /usr \n"
    client.apply_workspace("w")
    assert output(client, show, "plain") == f" new 2 {tmp_path}/shared zsh\n"
    assert output(client, show, "own") == " own 2 /usr \n"

    client.configure_workspace("w", shell="bash")
    client.restart_terminal("plain")
    assert output(client, show, "plain") == f" new 2 {tmp_path}/shared \n"


def test_joining_and_leaving(client, home):
    client.create_workspace("w", env={"K": "shared", "SHELL": "/x", "MY_TOKEN": "xyzzy"})
    before = output(client, "echo $SHELL", "t")
    client.create_terminal("other")
    assert client.configure_terminal("t", workspace="w").workspace == "w"
    assert output(client, "echo $K $SHELL", "t") == "shared /x\n"
    status = client.workspace_status("w")
    assert (status.members, status.terminals[0].name) == (["t"], "t")
    assert "xyzzy" not in repr([status, client.list_workspaces()])
    assert [each.name for each in client.list_terminals(workspace="w")] == ["t"]
    client.configure_terminal("t", workspace="")
    assert output(client, "echo $K $SHELL", "t") == before
    client.configure_terminal("t", workspace="w")
    assert list(client.remove_workspace("w")) == []
    assert (client.terminal_status("t").workspace, output(client, "echo $K", "t")) == (None, "\n")


def test_a_broadcast_runs_at_once_and_gives_each_result(client, home, gate, tmp_path):
    client.create_workspace("w")
    for name in ("a", "b", "busy"):
        client.create_terminal(name, workspace="w", env={"N": name})
    client.run_command(gate.command, "busy", timeout=0)
    # Each waits for the other, so one after the other they would never end.
    meet = "touch $N; until [ -e a -a -e b ]; do sleep 0.05; done; echo $N; [ $N = a ]"
    a, b, busy = client.broadcast(meet, workspace="w")
    assert [(r.outcome.output, r.outcome.exit_code) for r in (a, b)] == [("a\n", 0), ("b\n", 1)]
    assert (busy.terminal, busy.outcome, busy.error.code) == ("busy", None, "busy")
    names = ["a", client.terminal_status("a").id, "nope"]
    for _ in range(2):
        once, missing = client.broadcast("echo >> count", terminals=names, request_id="r")
    assert (once.terminal, missing.error.code) == ("a", "not_found")
    assert (tmp_path / "count").read_text() == "\n"


def test_an_agent_cannot_change_a_terminal_through_its_workspace(client):
    client.create_workspace("w")
    client.create_terminal("t", workspace="w")
    client.configure_terminal("t", agent_access="none")
    with Client(caller=dataclasses.replace(Caller.here("agent"))) as agent:
        for call in (agent.configure_workspace, agent.apply_workspace, agent.remove_workspace):
            with pytest.raises(PtyError, match="may not change"):
                call("w")
        assert agent.workspace_status("w").terminals == []
        assert list(agent.broadcast("true", workspace="w")) == []


def test_bad_input_changes_nothing(client):
    client.create_workspace("w", env={"K": "1"})
    client.create_terminal("t")
    before = client.list_workspaces()
    for call, cause in [
        (lambda: client.create_workspace("w"), "already"),
        (lambda: client.create_workspace("x", cwd="nope"), "nope' does not exist"),
        (lambda: client.create_workspace("x", shell="nosh"), "'nosh' does not exist"),
        (lambda: client.create_workspace("x", sandbox="nope"), "no sandbox"),
        (lambda: client.configure_workspace("w", set_env={"K": "2"}, cwd="nope"), "nope"),
        (lambda: client.configure_workspace("w", set_env={"a=b": ""}), "'a=b'"),
        (lambda: client.configure_workspace("w", set_env={"K": "x" * 200_000}), "130,000"),
        (lambda: client.create_terminal(workspace="nope"), "no workspace"),
        (lambda: client.list_terminals(workspace="nope"), "no workspace"),
        (lambda: client.configure_terminal("t", name="u", workspace="nope"), "no workspace"),
        (lambda: client.configure_terminal("t", set_env={"K": ""}, unset_env=["K"]), "both"),
        (lambda: client.broadcast("true"), "either"),
        (lambda: client.broadcast("true", terminals=["t"], workspace="w"), "either"),
    ]:
        with pytest.raises(PtyError, match=cause):
            call()
    assert client.list_workspaces() == before
    assert [(each.name, each.env) for each in client.list_terminals()] == [("t", {})]


def test_a_waiting_change_outlives_the_host(own_host, home, gate):
    with Client() as client:
        client.create_workspace("w")
        client.create_terminal("t", workspace="w")
        client.run_command(gate.command, "t", timeout=0)
        client.configure_workspace("w", set_env={"K": "7"})
        restart_host()
        gate.open()
        client.wait_for_output(terminal="t", until="finished")
        assert output(client, "echo $K", "t") == "7\n"


def test_a_profile_that_is_read_and_sent_back_keeps_its_secrets(client):
    shared = client.create_workspace("w", env={"MY_TOKEN": "one"})
    own = client.create_terminal("t", workspace="w", env={"MY_KEY": "two"})
    client.configure_workspace("w", env=shared.env | {"A": "a"})
    client.configure_terminal("t", set_env=own.env | {"B": "b"})
    assert output(client, "echo $MY_TOKEN $MY_KEY $A $B", "t") == "one two a b\n"


def test_a_workspaces_shell_goes_with_it(client, home):
    client.create_workspace("w", shell="dash")
    client.create_terminal("t", workspace="w")
    client.configure_workspace("w", shell="")
    assert client.restart_terminal("t").shell == client.create_terminal().shell != "dash"


def test_a_folder_that_is_gone_cannot_be_applied(client, tmp_path):
    (tmp_path / "gone").mkdir()
    client.create_workspace("w", cwd="gone")
    (tmp_path / "gone").rmdir()
    with pytest.raises(PtyError, match="gone' does not exist"):
        client.apply_workspace("w")


def test_a_change_does_not_miss_a_prompt_that_is_slow_to_come(shell, client):
    shell.run("PROMPT_COMMAND='sleep 0.3'")
    shell.run("true")
    assert not client.configure_terminal(shell.name, set_env={"K": "7"}).pending
