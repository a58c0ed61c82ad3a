"""The view itself: its size, look, state, links, clipboard and search."""

import pytest
from playwright.sync_api import expect

from tests.browser.lab import saved_cell


@pytest.fixture
def run(lab, client):
    """Shows a command, which must go on running, in a cell."""

    def run(command):
        outcome = client.run_command(command, "job", timeout=0)
        return lab.show(saved_cell(client.terminal_status("job"), outcome.command_id)).view()

    return run


def test_it_grows_with_the_output_and_the_cursor_still_moves_right(lab, client, run, gate):
    pause = gate.command  # A question would take the keyboard, and with it the cursor's row.
    view = run(rf"seq 3; {pause}; printf '\e[3Aone\n\n\nfour\n'; {pause}; seq 100; read")
    view.shows("3")
    lab.eventually(lambda: view.height_in_rows() == 3)
    gate.open()
    view.shows("four")
    assert view.rows() == ["one", "2", "3", "four"]
    lab.eventually(lambda: view.height_in_rows() == 4)
    gate.open()
    view.shows("100")
    lab.eventually(lambda: view.height_in_rows() == client.terminal_status("job").rows)


def test_the_terminal_takes_the_width_of_the_cell(lab, client, run):
    view = run("echo ready; read")
    view.shows("ready")
    lab.eventually(view.fits)
    wide = client.terminal_status("job").cols

    lab.command("application:toggle-left-area")
    lab.eventually(lambda: client.terminal_status("job").cols < wide)
    lab.eventually(view.fits)
    lab.command("application:toggle-left-area")


def test_true_colour_and_wide_characters(lab, run):
    view = run(r"printf '\e[38;2;10;120;200mblue\e[0m\n日本🚀\e[1mX\e[0m\nabcdef\e[1mY\n'; read")
    expect(view.screen.get_by_text("blue")).to_have_css("color", "rgb(10, 120, 200)")
    # A span that is being redrawn has no box.
    marks = (view.screen.get_by_text(mark) for mark in "XY")
    after_wide, after_narrow = (lab.eventually(mark.bounding_box) for mark in marks)
    assert after_wide["x"] == pytest.approx(after_narrow["x"], abs=1)


def test_it_follows_the_theme_and_the_terminal_font(lab, run):
    view = run("echo ready; read")
    expect(view.screen).to_have_css("color", "rgba(0, 0, 0, 0.87)")
    lab.command("apputils:change-theme", theme="JupyterLab Dark")
    expect(view.screen).to_have_css("color", "rgb(255, 255, 255)")
    lab.command("apputils:change-theme", theme="JupyterLab Light")
    expect(view.screen).to_have_css("color", "rgba(0, 0, 0, 0.87)")

    lab.command("terminal:increase-font")
    expect(view.screen).to_have_css("font-size", "14px")
    lab.command("terminal:decrease-font")
    expect(view.screen).to_have_css("font-size", "13px")
    lab.page.locator("#jupyterlab-splash").wait_for(state="detached")


def test_it_says_what_state_the_terminal_is_in(lab, client):
    view = lab.show(saved_cell(client.create_terminal(name="shell"))).view()
    expect(view.state).to_have_text("Ready")
    client.run_command("read; (exit 4)", "shell")
    expect(view.state).to_have_text("Running")
    view.type("\n")
    expect(view.state).to_have_text("Ready · Exit code 4")
    view.type("exit 5\n")
    expect(view.state).to_have_text("Ended · Exit code 5")
    client.delete_terminal("shell")
    expect(view.state).to_have_text("Deleted")


def test_only_web_links_open(lab, run):
    def link(target, text):
        return rf"\e]8;;{target}\a{text}\e]8;;\a\n"

    links = link("javascript:alert(1)", "script") + link("file:///etc", "folder")
    links += link("https://example.org/named", "named") + r"http://example.org/plain\n"
    view = run(f"read -s; printf '{links}'; read")
    view.type("\n")
    lab.page.evaluate("() => { window.opened = []; window.open = url => void opened.push(url); }")
    for text in ("script", "folder", "named", "plain"):
        lab.page.mouse.click(*view.point_at(text))

    lab.eventually(lambda: len(lab.page.evaluate("opened")) >= 2)
    assert lab.page.evaluate("opened") == ["https://example.org/named", "http://example.org/plain"]


def test_ctrl_c_copies_a_selection_and_otherwise_interrupts(lab, client, run):
    view = run("""echo copied; sh -c 'read line; echo "got $line"; exec cat'""")
    lab.page.mouse.dblclick(*view.point_at("copied"))
    lab.page.keyboard.press("Control+c")
    lab.eventually(lambda: lab.page.evaluate("navigator.clipboard.readText()") == "copied")
    lab.page.keyboard.press("Control+v")
    lab.page.keyboard.press("Enter")
    view.shows("got copied")

    lab.page.keyboard.press("Control+c")
    assert client.wait_for_output(terminal="job", until="finished").exit_code == 130


def test_search_reaches_the_scrollback(lab, run):
    view = run("echo Needle one; seq 200; echo needle two; read")
    view.shows("needle two")
    view.focus()
    lab.page.keyboard.press("Control+f")
    count = view.node.locator(".jp-pty-search-count")
    lab.page.keyboard.type("needle")
    expect(count).to_have_text("2/2")
    lab.page.keyboard.press("Enter")
    view.shows("Needle one")
    view.node.get_by_label("Match case").click()
    expect(count).to_have_text("1/1")

    view.node.get_by_label("Use a regular expression").click()
    view.node.get_by_placeholder("Find").fill("19[")
    expect(count).to_have_text("Bad pattern")
    view.node.get_by_placeholder("Find").fill("^19[0-9]")
    expect(count).to_have_text("10/10")
    lab.page.keyboard.press("Escape")
    expect(view.node.locator("textarea")).to_be_focused()
