"""The real script, with no tty."""

import json
import os
import shlex
import signal
import subprocess
import sys

import pytest

from jupyter_pty import Client, __version__
from jupyter_pty.cli import main
from jupyter_pty.cli.parsing import check_required, parse_words
from jupyter_pty.cli.subcommand import COMMON
from jupyter_pty.cli.table import SUBCOMMANDS
from jupyter_pty.cli.topics import EXAMPLES
from jupyter_pty.ops.arguments import check_arguments
from jupyter_pty.ops.table import OPERATIONS
from tests.support.hosts import eventually
from tests.support.shells import MAIN_SHELLS, in_shells


def test_run_gives_exact_output_and_the_status(cli, client):
    assert cli("run", "cd /usr; K=--json") == (0, "", "")
    assert cli("run", "printf '%s\\t%s\\n\\nnoeol' $PWD $K; (exit 7)") == (
        7,
        "/usr\t--json\n\nnoeol",
        f"jupyter pty: This runs in /usr, the folder of {client.caller.terminal!r}.\n",
    )
    assert {command.source for command in client.list_commands()} == {"script"}
    status, out, _ = cli("run", "--json", "sh", "-c", "echo $0; false", "--json")
    assert (status, json.loads(out)["output"]) == (1, "--json\n")


@in_shells(*MAIN_SHELLS)
def test_each_of_several_words_arrives_as_it_is(shell, capfd):
    words = [
        "a  b",
        "",
        "it's",
        "''",
        '"',
        "$HOME",
        "*",
        "a|b",
        ";",
        "\\",
        "a\\'\\n",
        "=ls",
        "~",
        "!!",
        "x\ny",
    ]
    program = [sys.executable, "-c", "import os, sys; print([os.environ['V'], *sys.argv[1:]])"]
    assert main(["run", "-t", shell.name, "V=c d", *program, *words]) == 0
    assert capfd.readouterr().out == f"{['c d', *words]}\n"


def test_run_streams_and_passes_on_ctrl_c(start, client):
    process = start("run", "-t", "t", "sh -c 'echo first; exec sleep 99'")
    assert process.stdout.readline() == "first\n"
    process.send_signal(signal.SIGINT)
    assert process.wait() == 130
    assert client.list_commands()[0].exit_code == 130


def test_a_second_ctrl_c_leaves_a_stubborn_command(start, client):
    process = start("run", """sh -c 'trap "echo no" INT; echo up; while :; do sleep 1; done'""")
    assert process.stdout.readline() == "up\n"
    process.send_signal(signal.SIGINT)
    assert process.stdout.readline().endswith("no\n")
    process.send_signal(signal.SIGINT)
    assert process.wait() == 130
    assert "jupyter pty attach" in process.stderr.read()
    assert client.terminal_status().busy


@pytest.mark.linux
def test_run_says_how_to_reach_what_it_leaves(cli, client):
    status, out, err = cli("run", "-t", "a b", "read -p 'Name? ' n; echo hi $n; sleep 99")
    assert (status, out) == (123, "Name? \n")
    assert ": jupyter pty send -t 'a b' TEXT\n" in err
    assert cli("send", "-t", "a b", "Ann")[0] == 0
    assert cli("wait", "hi Ann", "a b")[0] == 0
    assert cli("wait", "-t", "a b", "--timeout", "0")[0] == 124
    status, _, err = cli("run", "-t", "a b", "true")
    assert status == 125
    assert ": jupyter pty wait -t 'a b'\n" in err
    status, _, err = cli("run", "--timeout", "0.1", "sleep 99")
    assert status == 124
    assert "goes on" in err
    assert client.terminal_status().busy


@pytest.mark.linux
def test_run_leaves_its_own_stdin_unread(cli, client, tmp_path):
    (tmp_path / "list").write_text("a\nb\n")
    with open(tmp_path / "list") as names:
        status, _, err = cli("run", "cat", stdin=names)
        assert (status, names.read()) == (123, "a\nb\n")
    assert "Redirect inside it" in err


def test_a_command_started_now_can_be_waited_for_later(cli, client):
    assert cli("run", "--timeout", "0", "echo late; (exit 9)")[:2] == (0, "")
    assert cli("wait")[:2] == (9, "late\n")
    assert cli("wait", "never", "--until", "finished")[0] == 1


def test_reading_and_searching(cli, client):
    command = client.run_command("seq 5000", "t")
    counted = "".join(f"{number}\n" for number in range(1, 5001))
    assert cli("read", "--command-id", str(command.command_id)) == (0, counted, "")
    assert cli("read", "-f", "--command-id", str(command.command_id)) == (0, counted, "")
    assert "left out: read -t t --since 0" in cli("read", "t")[2]
    assert cli("read", "t", "--tail", "2")[2] == ""
    assert cli("search", "4999") == (0, "t:5000:4999\n", "")
    assert cli("list")[1].split("\t")[:3] == ["t", client.terminal_status("t").id, "idle"]


@pytest.mark.parametrize("raw", [(), ("--raw",)])
@pytest.mark.parametrize("start", ["--since", "--command-id"])
def test_a_range_is_printed_whole_however_long(client, monkeypatch, capfd, start, raw):
    command = client.run_command("seq 2000; printf '%09000d\\n' 1; seq 2000", "t")
    client.run_command("echo after", "t")
    client.kill_terminal("t")  # Or its next prompt may come between the two reads.
    words = ["read", "t", start, "0" if start == "--since" else str(command.command_id), *raw]
    assert main(words) == 0
    whole = capfd.readouterr()
    assert whole.out.count("\n1999") == 2
    monkeypatch.setattr("jupyter_pty.cli.subcommands.reading._LARGEST_PAGE", 4000)
    assert (main(words), capfd.readouterr()) == (0, whole)


def test_follow_crosses_commands_and_ends_with_the_terminal(start, client):
    client.run_command("echo old; echo last", "t")
    process = start("read", "t", "--follow", "--since", "2")
    assert process.stdout.readline() == "last\n"
    client.run_command("echo one", "t")
    client.run_command("exec printf two", "t")
    assert process.stdout.read() == "$ echo one\none\n$ exec printf two\ntwo\n"
    assert process.wait() == 0


def test_follow_says_where_it_begins(start, client):
    client.run_command("seq 5000", "t")
    process = start("read", "t", "--follow")
    first = int(process.stdout.readline())
    assert f"begins at line {first + 1}." in process.stderr.readline()


def test_a_broken_pipe_is_quiet(start, client):
    process = start("run", "seq 200000")
    assert process.stdout.readline() == "1\n"
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == ("", 141)


@pytest.mark.parametrize(
    ("words", "status", "code", "cause"),
    [
        (["lst"], 2, "invalid", "Did you mean 'list'?"),
        (["logs"], 2, "invalid", "Did you mean 'read'?"),
        (["serach", "x"], 2, "invalid", "Did you mean 'search'?"),
        (["sleep", "1"], 2, "invalid", "jupyter pty run sleep"),
        (["host", "start"], 2, "invalid", "no subcommand 'host start'"),
        (["status", "a\nb"], 1, "not_found", "a\\nb"),
        (["new", "--cols", "0"], 2, "invalid", "cols"),
        (["read", "--follow", "--raw"], 2, "invalid", "--raw"),
        (["attach"], 2, "invalid", "tty"),
        (["--url", "nonsense", "list"], 2, "invalid", "url"),
        (["host", "stop", "--url", "nonsense"], 2, "invalid", "this machine"),
    ],
)
def test_an_error_is_one_line_and_its_steps(client, capsys, words, status, code, cause):
    assert main(["--json", *words]) == status
    out, err = capsys.readouterr()
    assert json.loads(out)["code"] == code
    assert err.count("\n") == 1 + len(json.loads(out).get("steps", []))
    assert cause in err


def test_a_server_is_named_by_options_or_variables(cli, jupyter):
    assert cli("--url", jupyter.url, "run", "--token", jupyter.token, "-t", "t", "echo hi")[:2] == (
        0,
        "hi\n",
    )
    env = {**os.environ, "JUPYTER_PTY_URL": jupyter.url, "JUPYTER_PTY_TOKEN": jupyter.token}
    assert cli("list", env=env)[1].startswith("t\t")
    status, _, err = cli("list", "--token", "wrong", env=env)
    assert status == 1
    assert "token" in err


def test_the_hosts_life(cli, own_host):
    assert cli("host", "status") == (1, "The host is not running.\n", "")
    assert cli("run", "--timeout", "0", "sleep 99")[0] == 0
    before = json.loads(cli("host", "status", "--json")[1])
    after = json.loads(cli("host", "restart", "--json")[1])
    assert after["host_pid"] != before["host_pid"]
    assert after["counts"]["busy"] == 1
    assert cli("host", "stop")[0] == 1
    assert cli("host", "stop", "--force") == (0, "The host has stopped.\n", "")
    assert cli("host", "stop") == (0, "The host was not running.\n", "")


def test_health_says_what_is_wrong(cli, own_host):
    with Client() as client:
        client.create_terminal(program="cat")
        assert cli("health")[0] == 0
        os.kill(client.health_report().keeper_pid, signal.SIGKILL)
        eventually(lambda: client.health_report().problems)
    status, out, _ = cli("health")
    assert status == 1
    assert "The keeper died" in out


def test_every_subcommand_has_help(capsys):
    assert main(["--help"]) == 0
    overview = capsys.readouterr().out
    assert max(map(len, overview.splitlines())) <= 80
    assert main(["help", "all"]) == 0
    summaries = capsys.readouterr().out
    for name, subcommand in SUBCOMMANDS.items():
        assert name.split()[0] in overview.replace(",", " ").split()
        assert f"\n  {name} " in summaries
        assert main([*name.split(), "--help"]) == 0
        shown = capsys.readouterr().out
        assert f"jupyter pty {name} [OPTIONS]" in shown
        for parameter in subcommand.parameters:
            assert f"--{parameter.replace('_', '-')}" in shown.replace("[no-]", "")
        assert not [tool for tool in OPERATIONS if "_" in tool and tool in shown]


def test_every_example_in_the_help_parses():
    for name, examples in EXAMPLES.items():
        operation, parameters = SUBCOMMANDS[name].operation, SUBCOMMANDS[name].parameters
        for example in examples:
            given = parse_words(name, parameters | COMMON, shlex.split(example))
            check_required(name, parameters, given)
            if operation:
                check_arguments(
                    operation, {k: given[k] for k in given if k in operation.parameters}
                )


def test_every_way_in_gives_the_version():
    for argv in (["jupyter", "pty", "--version"], [sys.executable, "-m", "jupyter_pty", "version"]):
        assert subprocess.check_output(argv, text=True) == f"{__version__}\n"


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)


def test_a_plain_call_imports_nothing_heavy(client):
    done = python("import sys, jupyter_pty.cli as c; c.main(['list']); print(*sys.modules)")
    heavy = {"asyncio", "cyclopts", "httpx2", "mcp", "pydantic", "rich", "tornado", "websockets"}
    assert "jupyter_pty.client" in done.stdout.split()
    assert heavy.isdisjoint(done.stdout.split())
