"""Every release opens `version-1.db` whole. Never write it again: add one for a new version.

A host made it, and it was copied while the last command of `build` was running. Its first
transcript block is in an index group, and its second is loose.
"""

import shutil
from pathlib import Path

from jupyter_pty import Client
from jupyter_pty.caller import Caller
from tests.storage.disks import read_all

LINES = "".join(f"line {number}\n" for number in range(1, 30_001))
FAILING = r"cd /; export STEP=2; printf '\033[31m%s\033[0m: café\n' error; (exit 3)"


def test_a_host_opens_it_whole_and_goes_on(own_host):
    own_host.mkdir()
    shutil.copyfile(Path(__file__).with_name("version-1.db"), own_host / "history.db")
    with Client() as client:
        build, once = client.list_terminals()
        assert (build.name, build.state, build.cols, build.pinned) == ("build", "lost", 100, True)
        assert (once.program, once.state, once.exit_code) == ("echo done", "exited", 0)

        running, _, failed, counted, _ = client.list_commands()
        assert (running.command, running.exit_code) == ("printf unfinished; sleep 999", None)
        assert (failed.command, failed.exit_code, failed.cwd) == (FAILING, 3, "/usr")
        assert read_all(client, "build", command_id=counted.id).text == LINES
        raw = read_all(client, "build", raw=True).text
        assert LINES.replace("\n", "\r\n") in raw
        assert "\x1b[31merror\x1b[0m: café" in raw
        assert client.read_output(command_id=running.id).text == "unfinished"
        for number in (7777, 21_000, 29_999):
            [hit] = client.search_output(f"line {number}")
            assert (hit.line, hit.command_id) == (counted.first_line + number - 1, counted.id)

        numbers = client.read_metrics(command_id=counted.id, pattern=r"(?P<n>\d+)", max_rows=50)
        assert numbers.total_rows == 30_000
        assert {row["line"] - row["n"] for row in numbers} == {counted.first_line - 1}

        before, after = client.list_checkpoints("build")
        assert (before.note, before.secrets) == ("A clean start", ["API_TOKEN"])
        assert "café" in after.screen
        diff = client.diff_checkpoints("before", "after", terminal="build")
        assert (diff.cwd.after, diff.env["STEP"].after, len(diff.commands)) == ("/", "2", 2)

        [matched] = client.list_events(kind="watch")
        assert (matched.label, matched.text) == ("errors", "error: café")
        assert [event.text for event in client.list_events(kind="agent")] == ["The build failed"]
        watches = {watch.label: watch for watch in client.list_watches()}
        assert (watches["errors"].matches, watches["warnings"].workspace) == (1, "project")
        [workspace], [sandbox] = client.list_workspaces(), client.list_sandboxes()
        assert (workspace.name, workspace.env, sandbox.name) == (
            "project",
            {"STAGE": "test"},
            "box",
        )
        assert [pane.terminal for pane in client.list_panes()] == ["build", "once"]
        assert [(layout.name, layout.panes) for layout in client.list_layouts()] == [("both", 2)]

        with Client(caller=Caller.here(failed.source, failed.client)) as sender:
            assert sender.run_command(FAILING, "build", request_id="second").command_id == failed.id
        outcome = client.run_command("echo $STAGE $PWD", "build")
        assert (outcome.output, outcome.command_id > running.id) == ("test /\n", True)
        assert client.health_report().problems == []
