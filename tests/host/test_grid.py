"""The grid and its layouts, arranged with no browser open."""

import pytest

from jupyter_pty import Client, PtyError
from jupyter_pty.client.control import restart_host
from jupyter_pty.state import servers
from jupyter_pty.state.paths import StateFolder


@pytest.fixture
def client(own_host):
    with Client() as client:
        yield client


def shape(grid):
    """The tree, with each pane as its terminal's name or else its kind."""
    names = {pane.id: pane.terminal or pane.kind for pane in grid}

    def walk(node):
        if node["type"] == "tabs":
            return "+".join(names[pane] for pane in node["panes"])
        return (node["direction"], *map(walk, node["children"]))

    return grid.tree and walk(grid.tree)


def test_opening_focusing_and_closing(client, tmp_path):
    (tmp_path / "f.py").touch()
    for name in "ab":
        client.create_terminal(name)
    first = client.open_pane("a").focused
    client.open_pane("b")
    client.open_pane(path="f.py", line=3, direction="below")
    client.open_pane(path="f.py", kind="editor", direction="tab")
    grid = client.open_pane(path=".", beside=first, direction="left")
    assert shape(grid) == ("row", "files", "a", ("column", "b", "viewer+editor"))
    assert grid.tree["sizes"] == pytest.approx([1 / 3] * 3)
    again = client.open_pane(path="f.py", line=9)
    assert (shape(again), again.focused) == (shape(grid), grid[3].id)
    assert (again[3].path, again[3].line) == (str(tmp_path / "f.py"), 9)
    assert again.tree["children"][2]["children"][1]["current"] == 0
    client.close_pane(client.focus_pane(first).focused)
    client.delete_terminal("b")
    restart_host()
    assert shape(client.list_panes()) == ("row", "files", "viewer+editor")
    assert client.terminal_status("a").state == "running"


def test_the_grid_takes_64_panes(client, tmp_path):
    for number in range(65):
        (tmp_path / f"{number}.py").touch()
    for number in range(64):
        client.open_pane(path=f"{number}.py")
    with pytest.raises(PtyError, match="64 panes") as refusal:
        client.open_pane(path="64.py")
    assert refusal.value.code == "limit"
    assert client.list_panes().tree["sizes"] == pytest.approx([1 / 64] * 64)


def test_arranging_and_its_refusals(client, tmp_path):
    client.create_terminal("a")
    client.open_pane("a")
    grid = client.open_pane(path=".")
    ids = [pane.id for pane in grid]
    tabs = {"type": "tabs", "panes": ids}
    for call, cause in [
        (lambda: client.arrange_panes(tree=tabs, revision=grid.revision - 1), "has changed"),
        (
            lambda: client.arrange_panes(tree=tabs | {"panes": ids[:1]}, revision=grid.revision),
            "once",
        ),
        (
            lambda: client.arrange_panes(tree=tabs | {"current": 2}, revision=grid.revision),
            "current",
        ),
        (lambda: client.open_pane(path="missing"), "missing' does not exist"),
        (lambda: client.open_pane(path=".", kind="editor"), "opens as files"),
        (lambda: client.open_pane("a", beside="p-0"), "no pane 'p-0'"),
        (lambda: client.load_layout("nope"), "no layout 'nope'"),
    ]:
        with pytest.raises(PtyError, match=cause):
            call()
    assert client.list_panes() == grid
    assert shape(client.arrange_panes(tree=tabs, revision=grid.revision)) == "a+files"


def test_a_layout_reattaches_or_opens_fresh_shells_and_runs_nothing(client, tmp_path):
    live = client.create_terminal("live")
    client.create_terminal("ended", program="echo x >> ran")
    client.create_terminal("killed", startup_commands=["echo x >> ran"])
    client.run_command("true", "killed")
    client.wait_for_output(terminal="ended", until="exited")
    client.create_terminal("deleted", cwd="/usr")
    for name in ("live", "ended", "killed", "deleted"):
        saved = client.open_pane(name)
    assert client.save_layout("work").panes == 4
    client.kill_terminal("killed")
    client.delete_terminal("deleted")
    restart_host()
    assert shape(client.load_layout("work")) == shape(saved)
    assert client.terminal_status("live").pid == live.pid
    assert len(client.list_terminals(state="running")) == 4
    folders = [client.run_command("pwd", name).output for name in ("ended", "killed", "deleted")]
    assert folders == [f"{tmp_path}\n", f"{tmp_path}\n", "/usr\n"]
    assert (tmp_path / "ran").read_text() == "x\nx\n"
    assert [layout.name for layout in client.list_layouts()] == ["work"]
    assert list(client.remove_layout("work")) == []


def test_panes_and_layouts_follow_a_renamed_folder(client, tmp_path):
    for folder in ("src", "src2"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "f.py").touch()
        client.open_pane(path=f"{folder}/f.py")
    client.save_layout("work")
    paths = [str(tmp_path / name) for name in ("lib/f.py", "src2/f.py")]
    assert [pane.path for pane in client.follow_rename("src/", "lib")] == paths
    restart_host()
    assert [pane.path for pane in client.load_layout("work")] == paths


def test_a_link_names_a_running_server_or_says_how_to_start_one(client, own_host):
    terminal = client.create_terminal("t")
    with pytest.raises(PtyError, match="`jupyter lab`"):
        client.web_url("t")
    servers.announce(StateFolder(own_host), "http://localhost:1/base/", "/")
    assert client.web_url("t").url == f"http://localhost:1/base/lab?pty={terminal.id}"
