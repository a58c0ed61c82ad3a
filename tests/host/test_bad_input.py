"""Bad input gets the contract's error, which names the cause, and changes nothing."""

import dataclasses

import pytest

from jupyter_pty import Client, PtyError

REFUSALS = [
    ("terminal_status", {"terminal": "live2"}, "not_found", "'live2'. Did you mean 'live'"),
    ("read_output", {}, "not_found", "no terminal yet"),
    ("run_command", {"command": "true", "terminal": "t-00000000"}, "not_found", "t-00000000"),
    ("run_command", {"command": "true", "timeuot": 1}, "invalid", "no argument 'timeuot'"),
    ("run_command", {}, "invalid", "needs the argument 'command'"),
    ("run_command", {"command": "true", "timeout": -1}, "invalid", "'timeout'"),
    ("run_command", {"command": "true", "timeout": float("nan")}, "invalid", "'timeout'"),
    ("run_command", {"command": "true", "max_chars": 0}, "invalid", "'max_chars'"),
    ("run_command", {"command": "a\0b"}, "invalid", "NUL"),
    ("run_command", {"command": "\udcff"}, "invalid", "'command'"),
    ("run_command", {"command": "x" * 2_000_001}, "limit", "2,000,000"),
    ("run_command", {"command": "true", "terminal": "a/b"}, "invalid", "'/'"),
    ("run_command", {"command": object()}, "invalid", "object"),
    ("create_terminal", {"name": "live"}, "conflict", "already a terminal 'live'"),
    ("create_terminal", {"name": "ended"}, "conflict", "'ended'"),
    ("create_terminal", {"name": ""}, "invalid", "empty"),
    ("create_terminal", {"name": "-x"}, "invalid", "'-'"),
    ("create_terminal", {"name": ".x"}, "invalid", "'.'"),
    ("create_terminal", {"name": "a\nb"}, "invalid", "printed"),
    ("create_terminal", {"name": "x" * 65}, "invalid", "64"),
    ("create_terminal", {"name": "t-0123abcd"}, "invalid", "id"),
    ("create_terminal", {"cwd": "/no/such"}, "invalid", "'/no/such' does not exist"),
    ("create_terminal", {"cwd": "/dev/null"}, "invalid", "not a folder"),
    ("create_terminal", {"cwd": "a\0b"}, "invalid", "does not exist"),
    ("create_terminal", {"shell": "/no/shell"}, "invalid", "'/no/shell'"),
    ("create_terminal", {"program": "no-such-program -x"}, "invalid", "'no-such-program'"),
    ("create_terminal", {"program": "echo 'open"}, "invalid", "closing quotation"),
    ("create_terminal", {"program": ""}, "invalid", "empty"),
    ("create_terminal", {"program": "echo $A\0"}, "invalid", "NUL"),
    ("create_terminal", {"program": "true", "startup_commands": ["a"]}, "invalid", "need a shell"),
    ("create_terminal", {"cols": 0}, "invalid", "'cols'"),
    ("create_terminal", {"env": {"A=B": "c"}}, "invalid", "'A=B'"),
    ("create_terminal", {"env": ["A"]}, "invalid", "'env'"),
    ("resize_terminal", {"terminal": "live", "rows": 0}, "invalid", "'rows'"),
    ("resize_terminal", {"terminal": "ended", "rows": 5}, "conflict", "has ended"),
    ("configure_terminal", {"terminal": "live", "name": "ended"}, "conflict", "'ended'"),
    ("send_input", {"terminal": "live"}, "invalid", "nothing to send"),
    ("send_input", {"terminal": "live", "text": "a", "keys": ["Nope"]}, "invalid", "Nope"),
    ("send_input", {"terminal": "ended", "text": "a"}, "conflict", "has ended"),
    ("send_signal", {"terminal": "live", "signal": "NOPE"}, "invalid", "'NOPE'"),
    ("kill_terminal", {"terminal": "live", "signal": "999"}, "invalid", "'999'"),
    ("wait_for_output", {"terminal": "live", "pattern": "(", "regex": True}, "invalid", ")"),
    ("wait_for_output", {"terminal": "live", "until": "done"}, "invalid", "'finished'"),
    ("read_output", {"terminal": "live", "command_id": 10**9}, "not_found", "1000000000"),
    ("read_output", {"terminal": "live", "offset": 3}, "invalid", "An offset continues"),
    ("read_output", {"terminal": "live", "checkpoint": "x"}, "not_found", "'x'"),
    ("read_screen", {"terminal": "live", "format": "png"}, "invalid", "'html'"),
    ("search_output", {"query": "[", "regex": True}, "invalid", "]"),
    ("search_output", {"query": "a", "page": "junk"}, "invalid", "page"),
    ("add_checkpoint", {"terminal": "live", "label": "a\nb"}, "invalid", "label"),
    ("no_such_operation", {}, "invalid", "no_such_operation"),
]


def test_each_refusal(client):
    client.create_terminal("ended", program="true")
    client.wait_for_output(terminal="ended", until="exited")
    client.run_command("true", "live")
    client.wait_for_output("$", "live", since=1)
    before = client.list_terminals(), client.list_commands(), client.list_checkpoints()
    for operation, arguments, code, cause in REFUSALS:
        with pytest.raises(PtyError) as refusal:
            client.call(operation, arguments)
        assert (refusal.value.code, cause in refusal.value.message) == (code, True), (
            operation,
            refusal.value,
        )
    assert (client.list_terminals(), client.list_commands(), client.list_checkpoints()) == before


def test_an_unknown_keyword_in_python_gets_the_same_error(client):
    with pytest.raises(PtyError, match="no argument 'colour'"):
        client.list_terminals(colour=None)


def test_a_restart_that_cannot_work_leaves_the_shell_running(client, tmp_path):
    (tmp_path / "sh").symlink_to("/bin/sh")
    pid = client.create_terminal("t", shell=str(tmp_path / "sh")).pid
    (tmp_path / "sh").unlink()
    with pytest.raises(PtyError, match="does not exist"):
        client.restart_terminal("t")
    assert client.terminal_status("t").pid == pid


@pytest.mark.parametrize(
    "wrong", [{"source": None}, {"source": "robot"}, {"client": 5}, {"env": {"A": None}}]
)
def test_a_bad_caller_is_refused_when_it_arrives(client, wrong):
    caller = dataclasses.replace(client.caller, **wrong)
    with (
        Client(caller=caller) as bad,
        pytest.raises(PtyError, match=f"'{next(iter(wrong))}") as refusal,
    ):
        bad.run_command("true", "t")
    assert (refusal.value.code, len(client.list_terminals())) == ("invalid", 0)
    client.run_command("echo on", "t")
    assert [each.command for each in client.list_commands()] == ["echo on"]
