"""The grid in the page, and the host's, which it mirrors."""

import pytest
from playwright.sync_api import expect

from tests.browser.notebook import View

HTML = "<img src=x onerror=alert(1)>"


class Grid:
    def __init__(self, lab, client):
        self.lab, self.client = lab, client

    @property
    def node(self):
        return self.lab.page.locator("#pty-grid")

    def pane(self, pane):
        return self.node.locator(f"#{pane}")

    def tab(self, label):
        return self.node.locator(".lm-TabBar-tab", has_text=label)

    def close(self, label):
        self.tab(label).locator(".lm-TabBar-tabCloseIcon").click()

    def choose(self, menu, item):
        self.node.get_by_role("button", name=menu).click()
        self.lab.page.locator(".lm-Menu-item:not(.lm-mod-disabled)", has_text=item).click()

    def answer(self, button, text=None):
        dialog = self.lab.page.locator(".jp-Dialog")
        if text is not None:
            dialog.locator("input").fill(text)
        dialog.get_by_role("button", name=button).click()
        expect(dialog).to_have_count(0)

    def drag(self, source, x, y):
        mouse = self.lab.page.mouse
        source.hover()
        mouse.down()
        mouse.move(x, y, steps=6)
        mouse.up()

    def tree_when(self, condition):
        return self.lab.eventually(lambda: condition(t := self.client.list_panes().tree) and t)


@pytest.fixture
def grid(lab, client):
    yield Grid(lab, client)
    for pane in client.list_panes().panes:
        client.close_pane(pane.id)
    for layout in client.list_layouts():
        client.remove_layout(layout.name)
    expect(lab.page.locator(".jp-pty-gridPane")).to_have_count(0)


def test_a_waiting_grid_comes_up_and_drags_reach_the_host(lab, client, grid):
    lab.close_tab()
    client.run_command("echo first $((6 * 7))", "build")
    client.create_terminal(name=HTML)
    one = client.open_pane("build").focused
    two = client.open_pane(HTML, direction="tab").focused
    page = lab.page
    expect(grid.pane(two)).to_be_visible()
    expect(grid.pane(one)).to_be_hidden()
    expect(grid.node.locator("img")).to_have_count(0)

    box = grid.pane(two).bounding_box()
    middle = box["x"] + box["width"] / 2
    grid.drag(grid.tab(HTML), middle, box["y"] + box["height"] - 60)
    tree = grid.tree_when(lambda tree: tree["type"] == "split")
    assert (tree["direction"], [tabs["panes"] for tabs in tree["children"]]) == (
        "column",
        [[one], [two]],
    )
    grid.drag(grid.node.locator(".lm-DockPanel-handle:visible"), middle, box["y"] + 150)
    tree = grid.tree_when(lambda tree: tree["sizes"][0] < 0.3)

    view = View(grid.pane(one).locator(".jp-pty-view"))
    view.shows("first 42")
    view.type("echo typed $((2 + 3))\n")
    view.shows("typed 5")
    lab.eventually(lambda: client.list_panes().focused == one)

    # The page draws the host's arrangement and sends nothing back: the next change is the focus.
    turned = tree | {"direction": "row", "sizes": [0.75, 0.25]}
    arranged = client.arrange_panes(tree=turned, revision=client.list_panes().revision)
    lab.eventually(lambda: grid.pane(two).bounding_box()["x"] > middle + 100)
    page.keyboard.press("Alt+PageDown")
    expect(grid.pane(two).locator("textarea")).to_be_focused()
    now = lab.eventually(lambda: (panes := client.list_panes()).focused == two and panes)
    assert (now.revision, now.tree) == (arranged.revision + 1, arranged.tree)
    lab.assert_accessible(".jp-pty-gridPane")
    page.evaluate("void jupyterapp.commands.execute('pty:rename')")
    expect(page.locator(".jp-Dialog input")).to_have_value(HTML)
    grid.answer("Cancel")

    grid.choose("Layouts", "Save Grid Layout")
    grid.answer("Save", HTML)
    lab.eventually(lambda: [layout.name for layout in client.list_layouts()] == [HTML])
    for label in ("build", HTML):
        grid.close(label)
        expect(grid.tab(label).and_(page.locator(":visible"))).to_have_count(0)
    expect(grid.node.get_by_text("The grid is empty.")).to_be_visible()
    client.kill_terminal("build")
    grid.choose("Layouts", HTML)
    view.type("echo again $((3 + 4))\n")
    view.shows("again 7")
    grid.choose("Layouts", "Remove Grid Layout")
    grid.answer("Ok")
    lab.eventually(lambda: not list(client.list_layouts()))


def test_files_are_browsed_and_viewed_under_the_root_only(lab, client, grid, tmp_path):
    code = lab.folder / "code.py"
    code.write_text("".join(f"value_{number} = '{HTML}'\n" for number in range(1, 501)))
    (lab.folder / "notes.txt").write_text("some notes")
    (tmp_path / "away.txt").touch()
    page = lab.page
    lab.command("pty:search")
    field = page.locator("#pty-search input")
    expect(field).to_be_focused()
    viewer = grid.pane(client.open_pane(path=str(code), line=300).focused)
    expect(viewer.locator(".cm-activeLine")).to_have_text(f"value_300 = '{HTML}'")
    expect(viewer.locator(".cm-activeLine")).to_be_in_viewport()
    expect(field).to_be_focused()
    page.get_by_title("Close Terminal Search").click()
    viewer.locator(".cm-activeLine").click()
    page.keyboard.type("typed")
    expect(viewer).not_to_contain_text("typed")
    client.run_command(f"echo 'appended = 1' >> {code}", "work")
    client.open_pane(path=str(code), line=501)
    expect(viewer.locator(".cm-activeLine")).to_have_text("appended = 1")

    away = client.open_pane(path=str(tmp_path / "away.txt"), direction="below").focused
    expect(grid.pane(away)).to_contain_text("is outside the folder that this Jupyter server serves")

    files = grid.pane(client.open_pane(path=str(lab.folder), direction="left").focused)
    files.get_by_text("notes.txt").click(button="right")
    page.get_by_role("menuitem", name="Open in Grid").click()
    expect(grid.node.locator("[data-kind=editor] .cm-content")).to_have_text("some notes")

    lab.command("pty:open-in-grid", terminal="work")
    expect(grid.node.locator("[data-kind=terminal] textarea")).to_be_focused()
    grid.choose("Add Pane", "New Terminal")
    expect(grid.node.locator("[data-kind=terminal]")).to_have_count(2)
    # The grid may have only half of the window, where least widths would distort the pixels.
    grid.tree_when(lambda tree: tree["children"][1].get("sizes") == pytest.approx([0.2] * 5))


def test_an_editor_follows_its_file_and_never_drops_unsaved_edits(lab, client, grid):
    path = lab.folder / "first.txt"
    path.write_text("old")
    lab.command("pty:grid")
    page = lab.page
    grid.choose("Add Pane", "File Editor")
    grid.answer("Ok", f"{lab.folder.name}/first.txt")
    text = page.locator(".jp-pty-editor .cm-content")

    def append(letter):
        text.press("End")
        text.press(letter)
        expect(page.locator(".lm-TabBar-tab.jp-mod-dirty")).to_have_count(1)

    expect(text).to_have_text("old")
    client.run_command(f": > {path}", "work")
    expect(text).to_have_text("")
    append("a")
    text.press("Control+s")
    expect(page.locator(".lm-TabBar-tab.jp-mod-dirty")).to_have_count(0)
    assert path.read_text() == "a"

    append("b")
    rename = "at => jupyterapp.serviceManager.contents.rename(`${at}/first.txt`, `${at}/draft.txt`)"
    page.evaluate(rename, lab.folder.name)
    path = path.with_name("draft.txt")
    lab.eventually(lambda: client.list_panes()[0].path == str(path))
    page.get_by_role("menuitem", name="File", exact=True).click()
    page.locator(".lm-Menu-item:not(.lm-mod-disabled)[data-command='docmanager:save']").click()
    expect(page.locator(".lm-TabBar-tab.jp-mod-dirty")).to_have_count(0)
    assert path.read_text() == "ab"

    append("c")
    grid.close("draft.txt")
    grid.answer("Cancel")
    [pane] = client.list_panes().panes
    client.close_pane(pane.id)
    expect(grid.pane(pane.id)).to_have_count(0)
    expect(text).to_be_visible()
    expect(text).to_have_text("abc")
    page.locator(".lm-TabBar-tab.jp-mod-dirty .lm-TabBar-tabCloseIcon").click()
    grid.answer("Save")
    expect(text).to_have_count(0)
    assert path.read_text() == "abc"

    client.open_pane(path=str(path), kind="editor")
    append("d")
    page.get_by_title("Close Terminal Grid").click()
    expect(grid.node).to_have_count(0)
    expect(text).to_have_text("abcd")
    page.get_by_title("Close draft.txt").click()
    grid.answer("Discard")
    expect(text).to_have_count(0)
    assert path.read_text() == "abc"
