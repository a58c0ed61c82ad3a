"""Terminal tabs: their blocks, links and keys, and what they survive."""

import re
import sys

from playwright.sync_api import expect

from jupyter_pty import Client
from jupyter_pty.caller import Caller
from tests.browser.panel import HTML, Panel, Tab, open_tab
from tests.support.images import iterm, png, red_sixel


def test_commands_are_blocks_whether_they_ran_before_the_tab_opened_or_after(lab, client):
    client.run_command("echo gone; clear", "job")
    client.run_command("printf '%0300d\\n' 0", "job")
    client.run_command("echo one\n(exit 3)", "job")
    program = r"printf '\e[?1049hfull'; read; printf '\e[?1049l'; read"
    client.run_command(program, "job")
    tab = open_tab(lab, client.terminal_status("job"))
    tab.shows("full")
    assert tab.marked() == []
    tab.type("\n")
    earlier = [("success", "", "$ printf '%0300d\\n' 0"), ("failure", "3", "$ echo one")]
    lab.eventually(lambda: tab.marked() == [*earlier, ("running", "", f"$ {program}")])

    tab.type("\n")
    expect(tab.blocks.last).to_have_attribute("data-tone", "success")
    lab.eventually(lambda: tab.rows()[-1] == "$")  # Or the tty would echo keys ahead of the prompt.
    lab.page.keyboard.type(f"echo '{HTML}'; false\n")
    later = [("success", "", f"$ {program}"), ("failure", "1", f"$ echo '{HTML}'; false")]
    lab.eventually(lambda: tab.marked() == earlier + later)
    expect(tab.blocks.last.get_by_text(re.compile(r"^exit 1 · \d+\.\d s$"))).to_be_visible()
    expect(tab.node.locator("img")).to_have_count(0)

    lab.page.keyboard.type("clear\n")
    expect(tab.blocks).to_have_count(0)


def test_blocks_are_visited_copied_and_run_again_by_keyboard(lab, client, tmp_path):
    (tmp_path / "it's here").mkdir()
    for command in ("seq 3000", "cd it*", "pwd; seq 100 250", "cd ..", "seq 300 450"):
        client.run_command(command, "job")
    tab, page = open_tab(lab, client.terminal_status("job")), lab.page
    header = tab.node.locator(".jp-pty-block-header:visible")
    expect(header).to_have_text("seq 300 450")
    expect(tab.input).to_be_focused()
    for row in ("300 450", "cd ..", "pwd", "cd it"):
        page.keyboard.press("Control+ArrowUp")
        lab.eventually(lambda row=row: row in str(tab.marked(".jp-mod-current")))
    page.keyboard.press("Control+ArrowUp")
    expect(header).to_have_text("seq 3000")  # Its own row is beyond the scrollback.
    for _ in range(2):
        page.keyboard.press("Control+ArrowDown")
    lab.eventually(lambda: "pwd" in str(tab.marked(".jp-mod-current")))

    tab.leave()
    page.keyboard.press("Tab")
    expect(tab.node.get_by_role("button", name="Copy output")).to_be_focused()
    lab.assert_accessible(".jp-pty-pane")
    page.keyboard.press("Enter")
    output = "".join(f"{line}\n" for line in (tmp_path / "it's here", *range(100, 251)))
    lab.eventually(lambda: page.evaluate("navigator.clipboard.readText()") == output)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(header).to_have_text("pwd; seq 100 250")
    lab.eventually(lambda: len(client.list_commands()) == 6)
    assert client.wait_for_output(terminal="job", until="finished").output == output

    page.keyboard.press("Control+f")
    tab.node.get_by_label("Use a regular expression").press("Enter")
    tab.node.get_by_role("textbox", name="Find in terminal").fill("^32[34]")
    expect(tab.node.locator(".jp-pty-search-count")).to_contain_text("/2")
    tab.shows("324")

    # What wipes its own row away must not pass for the output of the command above.
    client.run_command("seq 200", "job")
    client.run_command(r"printf '\e[H\e[2J'; seq 1000 1200; read", "job")
    page.keyboard.press("Escape")
    page.keyboard.type("x")
    tab.shows("1200")
    expect(header).to_have_count(0)


def test_paths_open_their_files_and_keys_go_where_they_are_meant(lab, client):
    (lab.folder / "my code").mkdir()
    (lab.folder / "my code/fail.py").write_text("\n" * 99 + "1 / 0\n")
    (lab.folder / "notes.txt").write_text("one\ntwo\nthree")
    terminal = client.create_terminal("job", cwd=str(lab.folder))
    client.run_command(f"printf '日本 note%s.txt:2:3: odd\\n' s; {sys.executable} my*/*", "job")
    client.run_command("cd /", "job")
    tab, page = open_tab(lab, terminal), lab.page
    cursor = "jupyterapp.shell.currentWidget.content.editor?.getCursorPosition()"

    # A path is looked for in its block's folder, and a resize takes the link from the pointer.
    expect(tab.blocks).to_have_count(2)
    lab.eventually(tab.fits)
    x, y = tab.point_at("notes.txt:2:3")
    page.mouse.move(x + 45, y)
    expect(tab.node.locator(".xterm")).to_have_attribute("title", re.compile("notes.txt$"))
    page.keyboard.down("Control")
    page.mouse.click(x + 45, y)
    page.keyboard.up("Control")
    lab.eventually(lambda: page.evaluate(cursor) == {"line": 1, "column": 2})

    open_tab(lab, terminal)
    expect(tab.input).to_be_focused()
    page.mouse.move(0, 0)
    for _ in range(2):
        page.keyboard.press("Control+ArrowUp")
    expect(tab.blocks.first).to_contain_class("jp-mod-current")
    tab.leave()
    for key in ("Tab", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    files = page.get_by_role("menuitem", name=f"Open {lab.folder.name}")
    expect(files).to_have_text([re.compile("my code/fail.py:100"), re.compile("notes.txt:2")])
    lab.assert_accessible(".lm-Menu")
    for key in ("ArrowUp", "ArrowUp", "Enter"):
        page.keyboard.press(key)
    lab.eventually(lambda: page.evaluate(cursor) == {"line": 99, "column": 0})
    assert all("404" in error for error in lab.take_errors())  # Such as `code/fail.py`.

    open_tab(lab, terminal)
    tab.node.get_by_role("button", name="None").click()
    page.keyboard.type(r"printf '\e[?1049h'; cat -v; printf '\e[?1049l'" + "\n")
    expect(tab.node).to_have_attribute("data-full-screen", "")
    for key in ("Escape", "Escape", "Control+Alt+p", "Alt+PageDown", "Enter"):
        page.keyboard.press(key)
    tab.shows("^[^[^[^P^[[6~")
    tab.leave()
    page.keyboard.press("Control+Alt+p")
    expect(page.locator("#jp-pty-panel :focus")).to_be_visible()
    tab.focus()
    page.keyboard.press("Control+d")
    expect(tab.node).not_to_have_attribute("data-full-screen", "")
    page.keyboard.press("Control+Alt+p")
    expect(page.locator("#jp-pty-panel :focus")).to_be_visible()


def test_images_show_where_the_host_has_them_and_return_with_the_tab(lab, client, tmp_path):
    # The second is larger than a viewer may fall behind, and than any other escape sequence.
    pictures = red_sixel(80, 60), iterm(png(80, 48, padding=2**20))
    (tmp_path / "pictures").write_text("\n".join([*pictures, "end\n"]))
    terminal = client.create_terminal("job")
    ask = r"read -sd c -p $'\e[c' answer; echo ${answer#*\?}"
    assert client.run_command(ask, "job").output == "1;2\n"
    tab = open_tab(lab, terminal)
    tab.shows("1;2")
    assert client.run_command(ask, "job").output == "62;4;9;22\n"
    assert client.run_command("cat pictures", "job").output.split() == ["end"]
    (tmp_path / "unended").write_text(red_sixel(256, 48))
    for command in ("cat unended", "echo", "cat unended", "true"):
        client.run_command(command, "job")
    colours = """view => [...view.querySelectorAll('.xterm-rows > div')].map(row => {
        const layer = view.querySelector('.xterm-image-layer')?.getContext('2d');
        const [red, , blue] = layer?.getImageData(20, row.offsetTop + 2, 1, 1).data ?? [];
        return red > 200 ? 'r' : blue > 200 ? 'b' : '.';
    }).join('')"""
    for is_from_snapshot in (False, True):
        if is_from_snapshot:
            lab.close_notebooks()
            tab = open_tab(lab, terminal)
            tab.shows("end")
        cols = client.terminal_status("job").cols
        lab.command("application:toggle-left-area")
        lab.eventually(lambda cols=cols: client.terminal_status("job").cols != cols)
        lab.eventually(lambda tab=tab: tab.node.evaluate(colours).startswith(".....rrrrbbb..rr"))
        tab.shows("end")
        assert tab.rows().index("end") == client.read_screen("job").text.split("\n").index("end")
        expect(tab.blocks).to_have_count(7)

    replayed, offset = "", 0
    while offset is not None:
        page = client.read_recording("job", offset=offset)
        replayed, offset = replayed + str(page.frames), page.next_offset
    assert replayed.count("[image ") == 4 and "AAAA" not in replayed


def test_a_tab_restarts_its_ended_terminal_and_follows_its_name(lab, client):
    terminal = client.create_terminal("job")
    tab = open_tab(lab, terminal)
    client.run_command("exit 4", "job")
    tab.node.get_by_role("button", name="Restart").click()
    expect(tab.node.get_by_role("button", name="Restart")).to_be_hidden()
    client.run_command("echo again", "job")
    tab.shows("again")
    client.configure_terminal("job", name=HTML)
    expect(lab.page.locator(f".lm-DockPanel [data-id='jp-pty-tab-{terminal.id}']")).to_have_text(
        HTML
    )


def test_tabs_outlast_the_server_and_the_page_and_a_link_opens_one(lab, client):
    client.run_command("echo before", "job")
    page, job, doomed = lab.page, client.terminal_status("job"), client.create_terminal("doomed")
    with page.expect_response(lambda reply: saves_tabs(reply.request, job, doomed)):
        open_tab(lab, doomed)
        panel, tab = Panel(lab), open_tab(lab, job)
    tab.shows("before")
    assert lab.take_errors() == []

    lost = page.locator(".jp-Dialog", has_text="Server Connection Error")
    page.add_locator_handler(lost, lambda: lost.get_by_role("button").last.click())
    lab.server.kill()
    try:
        expect(panel.node.get_by_role("status")).to_contain_text("Reconnecting")
        client.run_command("echo meanwhile; false", "job")
        linked = client.create_terminal("linked")
    finally:
        lab.server.start()
    expect(panel.names).to_have_text(["linked", "doomed", "job"])
    expect(panel.node.get_by_role("status")).to_be_hidden()
    tab.shows("meanwhile")
    tab.type("echo after\n")
    commands = ["$ echo before", "$ echo meanwhile; false", "$ echo after"]
    screen = [commands[0], "before", commands[1], "meanwhile", commands[2], "after", "$"]
    lab.eventually(lambda: tab.rows() == screen)
    lab.eventually(lambda: [row for *_, row in tab.marked()] == commands)

    page.goto("about:blank")
    page.remove_locator_handler(lost)
    lab.take_errors()  # The browser logs every request that found no server.
    client.delete_terminal("doomed")
    with Client(caller=Caller.here("agent")) as agent:
        agent.run_command("read -sp 'Password: '", "deploy")
    lab.visit(client.web_url("linked").url.removeprefix(lab.server.url))
    expect(Tab(page, linked).node.locator("textarea")).to_be_focused()
    assert "pty=" not in page.url
    titles = page.locator(".lm-DockPanel .lm-TabBar-tab[data-id^='jp-pty-tab']")
    expect(titles).to_have_count(2)
    titles.get_by_text("job").click()
    lab.eventually(lambda: [row for *_, row in tab.marked()] == commands)
    expect(page.locator(".Toastify__toast")).to_contain_text("needs a password in deploy")
    page.evaluate("jupyterapp.shell.collapseLeft()")


def saves_tabs(request, *terminals):
    saved = request.post_data if "/workspaces/" in request.url else None
    return saved and all(f"jupyter-pty-tabs:{each.id}" in saved for each in terminals)


def test_a_login_that_may_only_read_gets_to_watch(lab, client):
    client.run_command("echo shown", "job")
    context = lab.page.context
    context.add_cookies([{"name": "may", "value": "read", "url": lab.server.url}])
    try:
        tab = open_tab(lab, client.terminal_status("job"))
        tab.shows("shown")
        expect(tab.node.locator(".jp-pty-hint")).to_have_text("Read-only")
    finally:
        context.clear_cookies(name="may")
