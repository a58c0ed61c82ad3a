"""A bundle gives the same terminal back, and starts nothing until the user says so."""

import dataclasses
import gzip
from pathlib import Path

import pytest

from jupyter_pty import Client
from jupyter_pty.caller import Caller
from jupyter_pty.client.control import restart_host
from tests.support.shells import Gate
from tests.transfer.files import VERSION_1, bundle, contents, imported, refusal, text_of


def test_a_copy_is_the_same_and_nothing_runs_twice(client, workspaces, tmp_path):
    log = tmp_path / "effects"
    (tmp_path / "rc").write_text(f"echo variable >> {log}\n")
    shared = {"env": {"W": "1", "DB_PASSWORD": "hush-1"}, "startup_commands": [f"echo w >> {log}"]}
    client.create_workspace("lab", **shared)
    env = {"BASH_ENV": str(tmp_path / "rc"), "API_TOKEN": "hush-2"}
    client.create_terminal("t", env=env, startup_commands=[f"echo own >> {log}"], workspace="lab")
    client.add_watch("nan", "t", capture=3)
    client.add_watch("oom", workspace="lab")
    client.run_command(f"echo command >> {log}; printf '\\e[31m日本\\e[0m \\377\\n'", "t")
    client.add_checkpoint("middle", "t", note="a note")
    client.resize_terminal("t", cols=50, rows=10)
    client.run_command("seq 30000; printf 'a\\rb\\tc'; (exit 3)", "t")
    client.run_command("read -rsp 'Password: ' p; echo ${#p}", "t")
    client.send_input("hush-3", "t", timeout=0)
    assert client.wait_for_output(terminal="t", until="finished").output.endswith("6\n")
    client.kill_terminal("t")
    effects = log.read_text()

    exported = client.export_terminal("t")
    assert (exported.path, exported.format) == (str(tmp_path / "t.pty.gz"), "bundle")
    assert exported.bytes == Path(exported.path).stat().st_size
    assert "API_TOKEN, DB_PASSWORD" in exported.notice
    assert b"hush" not in gzip.decompress(Path(exported.path).read_bytes())

    copy = client.import_terminal(exported.path)
    assert (copy.name, copy.state, copy.pid, copy.accepted) == ("t-2", "exited", None, False)
    assert contents(client, "t-2") == contents(client, "t")
    found = [client.search_output("29999", terminal=name)[0] for name in ("t", "t-2")]
    assert (found[0].line, found[0].time) == (found[1].line, found[1].time)
    assert client.read_output(command_id=found[1].command_id, head=1).terminal == "t-2"
    own = [each for each in client.list_watches("t-2") if each.terminal == "t-2"]
    assert [(each.pattern, each.capture) for each in own] == [("nan", 3), ("oom", "none")]

    for call, arguments in [
        (client.run_command, ("true", "t-2")),
        (client.restart_terminal, ("t-2",)),
        (client.restore_checkpoint, ("middle", "t-2")),
    ]:
        assert refusal(call, *arguments).steps[-1].operation == "accept_import"
    assert client.broadcast("true", terminals=["t-2"])[0].error.code == "forbidden"
    assert [each.name for each in client.list_workspaces()] == ["lab"]

    before = client.workspace_status("lab")
    accepted = client.accept_import("t-2")
    assert (accepted.state, accepted.workspace, accepted.accepted) == ("exited", "lab-2", True)
    assert client.workspace_status("lab") == before
    assert log.read_text() == effects

    assert client.run_command("echo $W-$API_TOKEN-$DB_PASSWORD", "t-2").output == "1--\n"
    assert log.read_text().removeprefix(effects).split() == ["w", "own"]
    assert text_of(client, "t-2").startswith(text_of(client, "t"))


def test_a_running_terminal_is_copied_as_it_stands(client, tmp_path):
    gate = Gate(tmp_path)
    client.run_command(f"echo one; printf 'tw%s' o; {gate.command}", "t", timeout=0)
    client.wait_for_output("two", "t")
    client.import_terminal(client.export_terminal("t").path, name="copy")
    assert text_of(client, "copy") == text_of(client, "t")
    assert client.search_output("two", terminal="copy")[0].text == "two"
    cut_off = client.wait_for_output(terminal="copy", command_id=client.list_commands("copy")[0].id)
    assert (cut_off.state, cut_off.output) == ("lost", "one\ntwo")
    assert not client.terminal_status("copy").busy
    gate.open()
    assert client.wait_for_output(terminal="t", until="finished").exit_code == 0


def test_the_committed_version_1_bundle_opens(client, sample):
    assert (sample.name, sample.lines, sample.env) == ("sample", 9, {"SEED": "7", "PS1": "$ "})
    assert "API_TOKEN" in sample.notice
    assert [(each.command, each.exit_code) for each in client.list_commands("sample")][:2] == [
        ("echo loss=nan; false", 1),
        (r"printf '\033[32mgreen\033[0m 日本 \377\n'", 0),
    ]
    coloured = client.list_commands("sample")[1].id
    assert client.read_output(command_id=coloured).text == "green 日本 \ufffd\n"
    assert client.read_output(command_id=coloured, raw=True).text.startswith("\x1b[32mgreen")
    (middle,) = client.list_checkpoints("sample")
    assert (middle.label, middle.note, middle.env["STAGE"]) == ("middle", "before it fails", "dev")
    assert "loss=nan\n" in client.read_output("sample", checkpoint="middle").text
    assert [each.pattern for each in client.list_watches("sample") if each.terminal] == ["nan"]
    terminal, workspace, _ = client.review_import("sample").profiles
    assert (terminal.startup_commands, workspace.name) == (["echo ready"], "lab")


def test_the_review_shows_all_that_could_run(client, workspaces):
    path = client.caller.env["PATH"]
    mark = {"type": "checkpoint", "line": 0, "created": 1e9, "cwd": "/"}
    content = bundle(
        mark | {"label": "a", "env": {"PATH": path, "LD_PRELOAD": "x.so"}},
        mark | {"label": "b", "env": {"LD_PRELOAD": "x.so", "ENV": "$(y) ://u:p@h"}},
        terminal={"shell": "zsh -f", "sandbox": "box", "env": {"ENV": "$(y) ://u:p@h", "A": "1"}},
        workspace={"name": "w", "sandbox": "box", "startup_commands": ["make"]},
        program="top",
    )
    made = imported(client, content)
    review = client.review_import("made")
    assert [(p.kind, p.shell, p.program, p.env, p.startup_commands) for p in review.profiles] == [
        ("terminal", "zsh -f", "top", {"A": "1"}, []),
        ("workspace", None, None, {}, ["make"]),
        ("checkpoint", None, None, {"LD_PRELOAD": "x.so"}, []),
        ("checkpoint", None, None, {}, []),
    ]
    # What would be masked when shown is not kept at all.
    assert "ENV" not in made.env | client.list_checkpoints("made")[1].env
    assert "sandbox 'box'" in review.notice

    with Client(caller=Caller.here("agent")) as agent:
        assert refusal(agent.accept_import, "made").code == "forbidden"
    assert client.accept_import("made").sandbox is None
    assert (client.workspace_status("w").sandbox, list(client.list_sandboxes())) == (None, [])
    assert client.accept_import("made").workspace == "w"
    assert refusal(client.review_import, "made").code == "conflict"


def test_gaps_keep_their_numbers(client):
    content = bundle(
        {"type": "lines", "line": 1001, "time": 1e9, "text": "kept\n"},
        {"type": "output", "offset": 5000, "time": 1e9, "line": 1001, "data": "kept\r\n"},
        lines=1001,
        size=5006,
    )
    imported(client, content)
    client.import_terminal(client.export_terminal("made").path)
    assert client.search_output("kept", terminal="made-2")[0].line == 1001
    assert [frame.text for frame in client.read_recording("made-2").frames] == ["kept\r\n"]
    client.export_terminal("made-2", "made.txt")
    assert Path("made.txt").read_text() == "[1,000 lines not kept]\nkept\n"


def test_an_import_outlives_the_host_and_still_waits(own_host, monkeypatch):
    monkeypatch.setenv("JUPYTER_PTY_IMPORT_MB", "1")
    with Client() as client:
        client.import_terminal(VERSION_1)
        before = contents(client, "sample"), client.review_import("sample")

        output = {"type": "output", "time": 1e9, "line": 1, "data": "erased" * 10_000}
        large = bundle(*(output | {"offset": 60_000 * n} for n in range(20)), size=1_200_000)
        too_large = refusal(imported, client, gzip.compress(large))
        assert (too_large.code, "import_mb" in too_large.message) == ("limit", True)

        restart_host()
        assert [each.name for each in client.list_terminals()] == ["sample"]
        assert (contents(client, "sample"), client.review_import("sample")) == before
        assert refusal(client.restart_terminal, "sample").code == "forbidden"
        assert client.accept_import("sample").workspace == "lab"


@pytest.mark.parametrize("operation", ["export_terminal", "import_terminal"])
def test_a_confined_agent_touches_no_file(client, sample, operation):
    with Client(caller=dataclasses.replace(Caller.here("agent"), sandbox="box")) as agent:
        assert refusal(agent.call, operation, {"path": "absent"}).code == "forbidden"
    assert not Path("absent").exists()


def test_a_private_terminal_can_be_exported(client):
    client.create_terminal("t", record=False)
    client.run_command("seq 3", "t")
    client.add_checkpoint("c", "t")
    client.kill_terminal("t")
    assert client.import_terminal(client.export_terminal("t").path).record
    assert contents(client, "t-2") == contents(client, "t")
