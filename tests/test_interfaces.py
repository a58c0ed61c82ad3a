"""One scenario, with every operation in it, gives the same results through every interface."""

import asyncio
import contextlib
import dataclasses
import json
import re
import shlex
import subprocess
from pathlib import Path

import httpx2
import pytest

from jupyter_pty import AsyncClient, Client, PtyError
from jupyter_pty.ops.table import OPERATIONS
from jupyter_pty.state import servers
from jupyter_pty.state.paths import StateFolder
from tests.mcp.agents import over_http
from tests.notebook.kernels import Kernel
from tests.support.webhooks import Webhook

# Each interface gives a function from an operation and its arguments to the result or the error as
# JSON; MCP, which answers in words, gives its text.


def as_json(call):
    try:
        return dataclasses.asdict(call())
    except PtyError as error:
        return error.to_json()


def as_words(operation, arguments):
    words = [operation.subcommand]
    for name, value in arguments.items():
        option = f"--{name.replace('_', '-')}"
        if name in ("env", "set_env", "variables"):
            words += (f"{option}={key}={text}" for key, text in value.items())
        elif isinstance(value, list):
            words += (f"{option}={item}" for item in value)
        elif name == "url":
            words.append(value)
        elif name != "command":
            words.append(f"{option}={json.dumps(value) if isinstance(value, dict) else value}")
    return words


@contextlib.contextmanager
def python(jupyter, *address):
    with Client(*address) as client:
        yield lambda op, arguments: as_json(lambda: getattr(client, op.name)(**arguments))


def python_with_url(jupyter):
    return python(jupyter, jupyter.url, jupyter.token)


@contextlib.contextmanager
def async_python(jupyter):
    client = AsyncClient()
    yield lambda op, arguments: as_json(lambda: asyncio.run(getattr(client, op.name)(**arguments)))


@contextlib.contextmanager
def rest(jupyter):
    def call(operation, arguments):
        arguments = dict(arguments)
        route = re.sub(r"\{(\w+)\}", lambda name: str(arguments.pop(name[1])), operation.route)
        if operation.name == "export_terminal":  # The file itself is the reply, or the request.
            Path(arguments["path"]).write_bytes(http.request(operation.method, route).content)
            return {"path": arguments["path"]}
        if operation.name == "import_terminal":
            content = Path(arguments.pop("path")).read_bytes()
            return http.post(route, params=arguments, content=content).json()
        where = "params" if operation.method == "GET" else "json"
        return http.request(operation.method, route, **{where: arguments}).json()

    with httpx2.Client(
        base_url=f"{jupyter.url}pty/api", headers=jupyter.headers, timeout=60
    ) as http:
        yield call


@contextlib.contextmanager
def cli(jupyter):
    def call(operation, arguments):
        words = as_words(operation, arguments) + [arguments.get("command")] * (
            "command" in arguments
        )
        done = subprocess.run(
            ["jupyter", "pty", "--json", *words], stdin=subprocess.DEVNULL, capture_output=True
        )
        return json.loads(done.stdout)

    yield call


@contextlib.contextmanager
def magic(jupyter):
    def call(operation, arguments):
        if url := arguments.get("url"):
            assert "would be saved" in kernel.fail(f"%pty add-notifier {url}").error["evalue"]
            kernel.run(f"address = {url!r}")
            arguments = arguments | {"url": "address"}
        words = as_words(operation, arguments)
        if operation.name == "run_command":
            words.insert(1, "--no-check")
        kernel.run(
            f"try:\n    result = %pty {shlex.join(words)} {arguments.get('command', '')}\n"
            "    result = dataclasses.asdict(result)\n"
            "except jupyter_pty.PtyError as error:\n    result = error.to_json()"
        )
        return kernel.value("result")

    with Kernel(jupyter.root, "interfaces.ipynb") as kernel:
        kernel.run("import dataclasses, jupyter_pty")
        yield call


@contextlib.contextmanager
def mcp(jupyter):
    async def call(operation, arguments):
        async with over_http(jupyter, "tools=all") as model:
            return (await model.session.call_tool(operation.name, arguments)).content[0].text

    yield lambda operation, arguments: asyncio.run(call(operation, arguments))


def announced_server(client):
    return servers.best_url(StateFolder.current(), client.terminal_status("t").cwd)


def at(result, path):
    for step in path.split("."):
        result = len(result) if step == "count" else result[int(step) if step.isdigit() else step]
    return result


@pytest.mark.parametrize(
    "interface", [python, python_with_url, async_python, rest, cli, magic, mcp]
)
@pytest.mark.timeout(400)  # The command line starts two interpreters for each operation.
def test_the_scenario(interface, jupyter, client, tmp_path):
    used = set()

    def step(operation, arguments, words, expected):
        used.add(operation)
        reply = call(OPERATIONS[operation], arguments)
        if isinstance(reply, str):
            assert words in reply
        else:
            assert {path: at(reply, path) for path in expected} == expected, reply

    t, user_only = {"terminal": "t"}, "no tool"
    with interface(jupyter) as call:
        created = {"name": "old", "cwd": "/usr", "env": {"K": "7"}}
        step("create_terminal", created, "in /usr", {"cwd": "/usr", "env": {"K": "7"}})
        step("configure_terminal", {"terminal": "old", "name": "t"}, "t: idle", {"name": "t"})
        step("resize_terminal", t | {"cols": 90}, "cols: 90", {"cols": 90})
        step("add_checkpoint", t | {"label": "c"}, "Checkpoint c", {"label": "c", "env.K": "7"})
        run = t | {"command": "cd /; echo needle-$K; (exit 3)"}
        step("run_command", run, "needle-7", {"output": "needle-7\n", "exit_code": 3, "cwd": "/"})
        step("read_output", t | {"since": 1, "head": 1}, "needle-7", {"text": "needle-7\n"})
        step("read_screen", t, "needle-7", {"cols": 90, "alternate": False})
        numbers = t | {"pattern": "^needle-(?P<n>.+)"}
        step("read_metrics", numbers, "1 row of 1", {"rows.0.n": 7, "rows.0.line": 2})
        step("plot_metrics", numbers, user_only, {"metric": "n", "curves.0.values.0": 7})
        step("search_output", {"query": "needle-7"}, "2: needle-7", {"matches.0.line": 2})
        step("list_commands", t, "exit 3", {"commands.count": 1, "commands.0.exit_code": 3})
        step("diff_checkpoints", t | {"start": "c"}, "/usr -> /", {"cwd.after": "/"})

        client.run_command("read x; echo got-$x; sleep 99", "t")
        step("send_input", t | {"text": "it"}, "it", {"state": "running"})
        step("wait_for_output", t | {"pattern": "got-"}, "got-it", {"match": "got-it"})
        step("terminal_status", t, "running `read x", {"busy": True})
        label = {"command_id": client.terminal_status("t").command_id, "variables": {"lr": "3"}}
        step("configure_job", label, "lr", {"variables.lr": "3"})
        step("list_jobs", t, "lr=3 in t", {"jobs.0.variables.lr": "3", "jobs.0.state": "running"})
        step("run_command", t | {"command": "true"}, "is running", {"code": "busy"})
        step("enter_shell", t, user_only, {"code": "conflict"})
        step("hand_over_shell", t, user_only, {"code": "conflict"})
        step(
            "send_signal",
            t | {"signal": "INT", "timeout": 30},
            "Exit 130",
            {"signal": "SIGINT", "exit_code": 130},
        )
        step("wait_for_output", t | {"until": "finished"}, "130", {"exit_code": 130})

        step("copy_terminal", t | {"name": "twin"}, "twin", {"cwd": "/", "env.K": "7"})
        job = {"terminal": "twin", "command": "echo job-$K"}
        step("start_command", job, "twin", {"terminal": "twin"})
        step("wait_for_jobs", {"terminals": ["twin"]}, "job-7", {"results.0.outcome.exit_code": 0})
        client.delete_terminal("twin")

        restore = t | {"checkpoint": "c", "name": "u"}
        step("restore_checkpoint", restore, "not rolled back", {"name": "u", "cwd": "/usr"})
        step("list_checkpoints", t, "1 checkpoint", {"checkpoints.0.label": "c"})
        step("remove_checkpoint", t | {"checkpoint": "c"}, "0 checkpoints", {"checkpoints": []})
        step("post_event", t | {"text": "hello"}, "hello", {"text": "hello", "kind": "agent"})
        step("list_events", t | {"kind": "agent"}, "hello", {"events.0.text": "hello"})

        watch = t | {"pattern": " n.n ", "label": "w", "capture": 1}
        step("add_watch", watch, " n.n ", watch)
        step("configure_watch", {"watch": "w", "pattern": "nan"}, "nan", {"pattern": "nan"})
        client.run_command("echo nan; echo next; echo more", "t")
        step("list_events", t | {"kind": "watch"}, "next", {"events.1.capture": "nan\nnext\n"})
        step("list_watches", t, "1 match", {"watches.4.matches": 1})
        step("remove_watch", {"watch": "w"}, "4 watches", {"watches.count": 4})
        step("list_alerts", t, user_only, {"alerts.0.text": "nan", "alerts.count": 1})
        step("dismiss_alerts", {"ids": [client.list_alerts()[0].id]}, user_only, {"alerts": []})

        step("open_pane", t, "terminal", {"panes.0.terminal": "t"})
        pane = client.list_panes().focused
        step("focus_pane", {"pane": pane}, pane, {"focused": pane})
        tree = {"type": "tabs", "panes": [pane], "current": 0}
        moved = {"tree": tree, "revision": client.list_panes().revision}
        step("arrange_panes", moved, pane, {"tree": tree})
        step("follow_rename", {"path": "/a", "to": "/b"}, user_only, {"focused": pane})
        step("save_layout", {"name": "one"}, "one", {"panes": 1})
        step("close_pane", {"pane": pane}, "revision", {"panes": []})
        step("list_layouts", {}, "one", {"layouts.0.name": "one"})
        step("load_layout", {"name": "one"}, pane, {"panes.0.id": pane})
        step("list_panes", {}, pane, {"panes.count": 1})
        step("remove_layout", {"name": "one"}, "ayout", {"layouts": []})
        # A local interface may name any of the servers that other tests have running.
        server = (
            jupyter.url if interface in (python_with_url, rest, mcp) else announced_server(client)
        )
        url = f"{server}lab?pty={client.terminal_status('t').id}"
        step("web_url", t, url, {"url": url})

        asked = t | {"question": "q"}
        step("preview_question", asked | {"text": "boom"}, user_only, {"text": "boom"})
        step("ask_inspector", asked, user_only, {"code": "unavailable"})
        with Webhook() as hook:
            added = {"url": hook.url, "on": ["failed"], "name": "n"}
            step("add_notifier", added, user_only, {"service": "JSON", "on": ["failed"]})
            step("test_notifier", {"name": "n"}, user_only, {"problem": None})
        step("list_notifiers", {}, user_only, {"notifiers.0.name": "n"})
        step("remove_notifier", {"name": "n"}, user_only, {"notifiers": []})
        step("create_token", {"name": "k"}, user_only, {"name": "k", "sandbox": None})
        secret = client.create_token("own").token
        step("identify_token", {"secret": secret}, user_only, {"name": "own"})
        client.revoke_token("own")
        step("note_session", {"session": "unknown"}, user_only, {"terminals": []})
        step("list_tokens", {}, user_only, {"tokens.0.name": "k"})
        step("revoke_token", {"name": "k"}, user_only, {"tokens": []})

        step("read_recording", t, "frames of t", {"terminal": "t"})
        file = {"path": str(tmp_path / "t.pty.gz")}
        step("export_terminal", t | file, "t.pty.gz", file)
        step(
            "import_terminal", file | {"name": "copy"}, "copy", {"name": "copy", "accepted": False}
        )
        copy = {"terminal": "copy"}
        step("review_import", copy, "copy", copy)
        step("accept_import", copy, user_only, {"accepted": True})
        client.delete_terminal("copy")

        box = {"name": "box", "kind": "command", "argv": ["env", "A=b c"]}
        step("create_sandbox", box, "box", {"argv": ["env", "A=b c"]})
        step("configure_sandbox", {"name": "box", "argv": ["env"]}, user_only, {"argv": ["env"]})
        step("preview_variables", {"text": "A='b c'"}, user_only, {"env": {"A": "b c"}})
        step("list_sandboxes", {}, "box", {"sandboxes.0.kind": "command"})
        step("test_sandbox", {"name": "box"}, "machine", {"problem": None})
        step("reconnect_sandbox", {"name": "box"}, user_only, {"terminal": None})
        step("list_ssh_hosts", {}, user_only, {"hosts": []})
        step("remove_sandbox", {"name": "box"}, "0 sandboxes", {"sandboxes": []})
        group = {"name": "group"}
        step("create_workspace", group | {"cwd": "/"}, "group", {"cwd": "/"})
        client.configure_terminal("t", workspace="group")
        step("configure_workspace", group | {"set_env": {"W": "8"}}, "W", {"env": {"W": "8"}})
        step("apply_workspace", group, "group", {"members": ["t"]})
        step("workspace_status", group, "group", {"terminals.0.name": "t"})
        step("list_workspaces", {}, "group", {"workspaces.0.members": ["t"]})
        everywhere = {"command": "echo w-$W", "workspace": "group"}
        step("broadcast", everywhere, "w-8", {"results.0.outcome.output": "w-8\n"})
        step("remove_workspace", group, "0 workspaces", {"workspaces": []})

        step("redact_output", t | {"text": "needle-7"}, "count: 1", {"terminal": "t"})
        step("kill_terminal", t, "Ended t", {"state": "exited", "exit_code": -1})
        step("restart_terminal", t, "t: idle", {"state": "running", "cwd": "/"})
        step("delete_terminal", t, "Deleted t", {"terminal": "t"})
        step("list_terminals", {}, "1 terminal", {"terminals.count": 1, "terminals.0.name": "u"})
        step("read_output", t, "no terminal 't'", {"code": "not_found"})
        step("resize_terminal", {"terminal": "u", "cols": 0}, "'cols'", {"code": "invalid"})
        step("health_report", {}, "0 problems", {"problems": [], "counts.terminals": 1})
    assert used == set(OPERATIONS)
