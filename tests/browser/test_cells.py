"""`%pty run` in a cell, with a real kernel that is blocked while the command runs."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.notebook import wait_for
from tests.support import needs


def test_a_cell_that_asks_takes_the_keyboard_unless_it_is_in_use(lab):
    password = "read -rsp 'Password: ' p; echo"
    notebook = lab.notebook(
        f"x = !{wait_for('go')}; {password}; {wait_for('far')}; {password}",
        *["\n" * 30] * 3,
        f"%pty shell on\n!read -p 'Go on? ' a; {password}; echo \"$a ${{#p}}\"",
    )
    keyboard, view = lab.page.keyboard, notebook.view(4)
    # Running the last cell leaves the keyboard in a new one.
    lab.page.evaluate("jupyterapp.shell.currentWidget.content.activeCellIndex = 4")
    notebook.cell(4).focus()
    keyboard.press("Shift+Enter")
    expect(view.state).to_have_text("Asking for input")
    expect(view.node.locator("textarea")).to_be_focused()
    # In command mode these keys would add, cut and delete cells.
    keyboard.type("yabxdd\n")
    expect(view.state).to_have_text("Asking for a password")
    expect(view.state).to_be_in_viewport()
    lab.assert_accessible(".jp-pty-cell")
    keyboard.type("opensesame\n")
    expect(notebook.saved(4)).to_contain_text("yabxdd 10")
    expect(notebook.cell(4)).to_be_focused()
    assert len(notebook.save().cells) == 6
    assert "opensesame" not in notebook.path.read_text()

    view, editor = notebook.run(0), notebook.cell(1).locator(".cm-content")
    for key in ("ArrowDown", "Enter", "x"):
        keyboard.press(key)
    notebook.release("go")
    lab.eventually(lambda: keyboard.press("x") or view.node.get_by_text("for a password").count())
    keyboard.type("end")
    expect(editor).to_contain_text("xend")
    view.type("\n")
    expect(view.state).to_have_text("Running")

    for key in ("Control+Shift+Space", *["ArrowDown"] * 5):
        keyboard.press(key)
    expect(view.state).not_to_be_in_viewport()
    notebook.release("far")
    expect(view.node.locator("textarea")).to_be_focused()
    expect(view.state).to_be_in_viewport()
    keyboard.press("Enter")
    expect(view.node).to_have_count(0)
    assert "Password" not in json.dumps(notebook.save().cells[0].outputs)


def test_vim_gets_the_whole_screen_and_every_key(lab, client):
    vim = needs.program("vim")
    notebook = lab.notebook(f"%pty run -t edit {vim} --clean note.txt; {wait_for('go')}", "pass")
    view = notebook.run()
    # Its first message may be gone, since the view resizes it.
    view.shows("0,0-1")
    lab.eventually(lambda: view.height_in_rows() == client.terminal_status("edit").rows)
    view.type("ihello from a cell")
    lab.page.keyboard.press("Escape")
    lab.page.keyboard.press("Escape")
    lab.page.keyboard.type(":wq\n")

    lab.eventually(lambda: view.height_in_rows() < 10)
    assert (lab.folder / "note.txt").read_text() == "hello from a cell\n"
    assert len(notebook.save().cells) == 2
    notebook.release("go")


def test_interrupting_the_kernel_sends_ctrl_c(lab, client):
    notebook = lab.notebook("%pty run sh -c 'echo started; exec sleep 999'")
    notebook.run().shows("started")
    lab.command("notebook:interrupt-kernel")

    expect(notebook.saved()).to_contain_text("exit code 130")
    assert client.list_commands()[0].exit_code == 130


def test_run_all_stops_at_a_failure(lab):
    notebook = lab.notebook("%pty run sh -c 'echo broken; exit 7'", "open('reached', 'w')")
    lab.command("notebook:run-all-cells")

    expect(notebook.saved()).to_contain_text("broken")
    expect(notebook.cell()).to_contain_text("ended with exit code 7")
    notebook.execute("pass")
    assert not (lab.folder / "reached").exists()


def test_text_stays_in_place_and_stays_text_from_live_to_saved(lab):
    markup = "<img src=x onerror=alert(1)><b>bold</b>"
    notebook = lab.notebook(
        f"%pty run -t '<i>name' printf '{markup}\\n\\e[31mred\\e[0m\\n'; {wait_for('go')}"
    )
    view = notebook.run()
    view.shows("red")
    assert view.rows() == [markup, "red"]
    expect(view.node.locator(".jp-pty-name")).to_have_text("<i>name")
    expect(view.node.locator("img, b, i")).to_have_count(0)
    # Rows are redrawn, and the kernel's result replaces the page's own, so a node may have gone.
    look = """node => {
        const range = new Range();
        range.selectNodeContents(node);
        const { x, y, width } = range.getBoundingClientRect();
        return width && [getComputedStyle(node).color, x, y, width];
    }"""
    live = lab.eventually(lambda: view.screen.get_by_text("red").evaluate(look))
    notebook.release("go")

    saved = lab.eventually(lambda: notebook.saved().get_by_text("red").evaluate(look))
    assert saved == pytest.approx(live, abs=0.6)
    expect(notebook.saved()).to_contain_text(markup)
    expect(notebook.saved().locator("img, b, i")).to_have_count(0)


def test_a_million_lines_leave_the_page_usable_and_the_notebook_small(lab):
    # The flood lasts until the test has used the page, however fast or slow the machine is.
    notebook = lab.notebook(
        "%pty run echo first; until [ -e go ]; do seq 100000; done; seq 1000000; "
        f"echo last; {wait_for('end')}",
        "",
    )
    view = notebook.run()
    expect(view.screen).to_contain_text("0")
    notebook.cell(1).locator(".cm-content").click()
    lab.page.keyboard.type("ok")
    expect(notebook.cell(1).locator(".cm-content")).to_have_text("ok")
    notebook.release("go")
    view.shows("last")
    assert view.rows()[-3:] == ["999999", "1000000", "last"]
    notebook.release("end")

    expect(notebook.saved()).to_contain_text("first")
    lab.eventually(lambda: notebook.saved().evaluate("node => node.scrollTop"))
    assert "1000000\\nlast" in json.dumps(notebook.save())
    assert notebook.path.stat().st_size < 200_000


def test_fifty_finished_cells_hold_no_websocket(lab, client):
    sockets = []

    def note(socket):
        if "/pty/api/" in socket.url:
            sockets.append(socket)
            # Each command runs until its cell has attached, in view or far below it.
            socket.once("framereceived", lambda _: notebook.release(f"go{len(sockets)}"))

    notebook = lab.notebook(*(f"%pty run {wait_for(f'go{n}')}; echo {n}" for n in range(1, 51)))
    lab.page.on("websocket", note)
    lab.command("notebook:run-all-cells")
    notebook.execute("pass")
    lab.eventually(lambda: all(socket.is_closed() for socket in sockets))
    lab.page.remove_listener("websocket", note)

    assert len(sockets) >= 50
    lab.eventually(lambda: [each.viewers for each in client.list_terminals()] == [0])
    outputs = [cell.outputs[0].data for cell in notebook.save().cells]
    assert [sorted(data) for data in outputs] == [["text/html", "text/plain"]] * 50
    assert [data["text/plain"] for data in outputs] == [f"{n}\n" for n in range(1, 51)]
