"""Both widgets, seen from the page's end of their comms."""

import json
from pathlib import Path

import pytest

import jupyter_pty.notebook
from tests.support.hosts import eventually
from tests.support.needs import missing


class Page:
    """The model of the kernel's widget `w`."""

    def __init__(self, kernel, constructor):
        kernel.run(f"import jupyter_pty\nw = jupyter_pty.{constructor}")
        self._kernel, self._id = kernel, kernel.value("w.model_id")

    @property
    def state(self):
        states = (message["content"]["data"].get("state", {}) for message in self._messages())
        return {name: value for state in states for name, value in state.items()}

    def wait_for(self, **expected):
        self._kernel.until(lambda: expected.items() <= self.state.items())

    def set(self, **state):
        self._kernel.send_comm(self._id, {"method": "update", "state": state})

    def send(self, kind, buffer=None, **fields):
        data = {"method": "custom", "content": {"type": kind, **fields}}
        self._kernel.send_comm(self._id, data, buffer and [buffer])

    def received(self, kind, channel=None):
        return [
            content | {"bytes": b"".join(message["buffers"])}
            for message in self._messages()
            if (content := message["content"]["data"].get("content"))
            and (content["type"], content.get("channel")) == (kind, channel)
        ]

    def output(self, channel):
        return b"".join(frame["bytes"] for frame in self.received("frame", channel))

    def texts(self, channel):
        frames = self.received("frame", channel)
        return [json.loads(frame["text"]) for frame in frames if "text" in frame]

    def _messages(self):
        messages = self._kernel.comm_messages
        return [message for message in messages if message["content"]["comm_id"] == self._id]


@pytest.fixture
def show(kernel):
    yield lambda constructor: Page(kernel, constructor)
    kernel.run("w.close()")


def test_a_terminal_s_traits_follow_it_with_no_page(kernel, client, show):
    page = show("TerminalWidget('t', rows=10)")
    terminal = client.terminal_status("t")
    page.wait_for(_view="terminal", terminal=terminal.id, name="t", state="running", rows=10)
    kernel.run("seen = []; w.observe(lambda change: seen.append((change.new, w.busy)), 'cwd')")
    client.run_command("cd /usr; (exit 3)", "t")
    page.wait_for(cwd="/usr", last_exit_code=3, busy=False)
    client.run_command("read; exit 5", "t")
    page.wait_for(busy=True)
    assert kernel.value("[cwd for cwd, _ in seen]") == ["/usr"]
    assert client.terminal_status("t").viewers == 0
    client.send_input("", "t")
    client.configure_terminal("t", name="renamed")
    page.wait_for(state="exited", exit_code=5, name="renamed")
    client.delete_terminal("renamed")
    page.wait_for(state="deleted")


def test_it_composes_and_can_be_pointed_at_another_terminal(kernel, client, show):
    page = show("TerminalWidget()")
    page.wait_for(name=kernel.terminal)
    cell = kernel.run("import ipywidgets; w.terminal = 'other'; ipywidgets.HBox([w])")
    assert "TerminalWidget('other')" in cell.text
    page.wait_for(name="other", terminal=client.terminal_status("other").id)


def test_a_failing_observer_stops_no_updates(kernel, client, show):
    page = show("TerminalWidget('t')")
    kernel.run("w.observe(lambda change: 1 / 0, 'cwd')")
    for folder in ("/usr", "/"):
        client.run_command(f"cd {folder}", "t")
        page.wait_for(cwd=folder)


def test_the_stream_is_relayed_to_each_view(kernel, client, show):
    page = show("TerminalWidget('t')")
    client.run_command("true", "t")
    page.send("open", channel="a", query={"ack": True, "source": "agent"})
    page.send("open", channel="b", query={})
    page.send("send", channel="a", text=json.dumps({"type": "resize", "cols": 70, "rows": 9}))
    page.send("send", b"stty size\r", channel="a")
    kernel.until(lambda: b"9 70" in page.output("a") and b"9 70" in page.output("b"))
    assert [text["type"] for text in page.texts("a")][:2] == ["status", "snapshot"]
    assert client.list_commands("t")[0].source == "person"
    page.send("close", channel="a")
    eventually(lambda: client.terminal_status("t").viewers == 1)
    client.delete_terminal("t")
    (closed,) = kernel.until(lambda: page.received("closed", "b"))
    assert closed["code"] == 1000 and page.texts("b")[-1]["type"] == "end"


def test_closing_the_widget_closes_its_streams(kernel, client, show):
    show("TerminalWidget('t')").send("open", channel="a", query={})
    eventually(lambda: client.terminal_status("t").viewers == 1)
    kernel.run("w.close()")
    eventually(lambda: client.terminal_status("t").viewers == 0)


def test_a_read_only_widget_takes_no_keys(kernel, show):
    page = show("TerminalWidget('t', read_only=True)")
    page.send("open", channel="a", query={"read_only": False})
    page.send("send", b"x", channel="a")
    kernel.until(lambda: any(text.get("code") == "forbidden" for text in page.texts("a")))


def test_a_relayed_view_does_not_keep_a_blocked_cell_from_asking(vs_code, client, show):
    show("TerminalWidget()").send("open", channel="a", query={})
    eventually(lambda: client.terminal_status(vs_code.terminal).viewers == 1)
    cell = vs_code.start("%pty run read -p 'Name? '")
    assert vs_code.question()["prompt"] == "Name? "
    vs_code.channels.input("Ann")
    assert vs_code.finish(cell).status == "ok"


def test_the_bundle_is_sent_only_when_asked_for(kernel, show):
    page = show("TerminalWidget()")
    static = Path(jupyter_pty.notebook.__file__).parent / "static"
    if not (static / "widgets.js").exists():
        missing("the front end is not built")
    assert page.state["_esm"] == (static / "loader.js").read_text()
    page.send("bundle")
    (answer,) = kernel.until(lambda: page.received("bundle"))
    assert answer["bytes"] == (static / "widgets.js").read_bytes()


def test_the_timeline_shows_what_changed_and_restores(kernel, client, show, tmp_path):
    client.run_command("export K=1 API_TOKEN=$((7 * 1111))", "t")
    first = client.add_checkpoint("first", "t")
    client.run_command("cd /usr; export K=2; echo '<b>'; false", "t")
    second = client.add_checkpoint("second", "t", note="later")
    page = show("CheckpointsWidget('t')")
    page.wait_for(_view="checkpoints", terminal="t", selected=second.id)
    assert page.state["checkpoints"][1] == {
        name: getattr(second, name) for name in ("id", "label", "note", "created", "cwd", "line")
    }
    detail = page.state["detail"]
    assert "&lt;b&gt;" in detail["screen_html"] and "API_TOKEN" in detail["secrets"]
    assert detail["since"] == "first"
    assert detail["commands"] == [
        {"command": "cd /usr; export K=2; echo '<b>'; false", "exit_code": 1}
    ]
    assert detail["cwd_change"] == {"before": str(tmp_path), "after": "/usr"}
    assert detail["env"]["K"] == {"before": "1", "after": "2"}

    page.set(selected=first.id)
    kernel.until(lambda: page.state["detail"]["since"] is None)
    page.send("restore", checkpoint=first.id)
    kernel.until(lambda: "not rolled back" in page.state["notice"])
    restored = client.list_terminals()[-1]
    assert restored.name in page.state["notice"]
    assert client.run_command("echo $PWD $K", restored.id).output == f"{tmp_path} 1\n"


def test_the_timeline_keeps_up(kernel, client, show):
    page = show("CheckpointsWidget()")
    page.wait_for(checkpoints=[], selected=None, detail=None)
    kernel.run("%pty checkpoint one")
    assert [each["label"] for each in page.state["checkpoints"]] == ["one"]
    client.remove_checkpoint("one", kernel.terminal)
    page.send("restore", checkpoint=page.state["selected"])
    kernel.until(lambda: "has no checkpoint" in page.state["notice"])
    page.send("refresh")
    page.wait_for(checkpoints=[], selected=None, detail=None)
