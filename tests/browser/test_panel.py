"""The side panel, and the other places in Lab from which terminals are managed."""

from playwright.sync_api import expect

from tests.browser.keys import accept, fill, go_to, pick
from tests.browser.panel import HTML, Tab, answer, catch_up, options


def only_terminal(lab, client):
    (terminal,) = lab.eventually(lambda: list(client.list_terminals()))
    return terminal


def test_the_list_follows_the_host_and_one_field_searches(lab, client, panel):
    expect(panel.node.get_by_text("No terminals yet")).to_be_visible()
    lab.assert_accessible("#jp-pty-panel")
    client.run_command("echo NEE''DLE; (exit 3)", HTML)
    expect(panel.row(HTML).locator(".jp-pty-item-exit")).to_have_text("exit 3")
    expect(panel.row(HTML).locator(".jp-pty-item-user")).to_have_text("Script")
    expect(panel.node.get_by_text("No terminals yet")).to_be_hidden()

    client.run_command("mkdir deep; cd deep", "job")
    client.run_command(f"read -p '{HTML}'", "job")
    expect(panel.row("job")).to_have_attribute("data-state", "busy")
    expect(panel.row("job").locator(".jp-pty-item-place")).to_have_text(f"deepread -p '{HTML}'")
    expect(panel.names).to_have_text(["job", HTML])
    job = panel.node.locator(".jp-pty-job", has_text="read -p")
    expect(job).to_contain_text("waits for input")
    lab.assert_accessible("#jp-pty-panel")
    expect(panel.node.locator("img")).to_have_count(0)

    client.kill_terminal("job")
    expect(panel.names).to_have_text([HTML, "job"])
    with options(lab, showEnded=False):
        expect(panel.names).to_have_text([HTML])

    keyboard = lab.page.keyboard
    panel.filter.fill("DEEP")
    expect(panel.names).to_have_text(["job"])
    panel.filter.fill("needle")
    expect(panel.node).to_contain_text("No terminal matches")
    expect(job).to_have_count(0)
    expect(panel.node.locator("mark")).to_have_text(["NEEDLE"])
    lab.assert_accessible("#jp-pty-panel")
    keyboard.press("ArrowDown")
    keyboard.press("Enter")
    expect(lab.page.locator(".jp-pty-line.jp-mod-marked")).to_have_text("NEEDLE")
    panel.node.get_by_role("button", name="See All").press("Enter")
    expect(lab.page.locator("#pty-search mark")).to_have_text(["NEEDLE"])


def test_the_dialog_keeps_what_was_typed_until_it_is_right(lab, client, panel):
    page, dialog = lab.page, lab.page.locator(".jp-Dialog")
    go_to(panel, "New Terminal with Options")
    private = "Private: never written to disk"
    fill(page, Name="made", Shell="sh", Folder=lab.folder.name, Variables="HI", History=private)
    expect(dialog.get_by_role("status")).to_contain_text("is not NAME=value")
    dialog.get_by_label("Name", exact=True).press("Enter")
    expect(dialog.get_by_role("alert")).to_contain_text("is not NAME=value")
    fill(page, Variables="HI=a=b")
    accept(page, "Create")

    terminal = only_terminal(lab, client)
    assert (terminal.name, terminal.cwd) == ("made", str(lab.folder))
    assert terminal.shell.split("/")[-1] == "sh"
    expect(panel.row("made").locator(".jp-pty-item-tag")).to_have_text("private")
    tab = Tab(page, terminal)
    expect(tab.node.locator("textarea")).to_be_focused()
    expect(tab.state).to_have_text("Ready")
    page.keyboard.type('echo "<$HI>"\n')
    tab.shows("<a=b>")
    # The browser has logged each refused preview, of which there is one for each pause in typing.
    assert all("400" in error and "/variables/" in error for error in lab.take_errors())


def test_ending_a_job_or_erasing_history_asks_first(lab, client, panel):
    client.run_command("read", "job")
    catch_up(lab, client)
    panel.press("job", "Kill")
    answer(lab.page, "Cancel", saying="It is running “read”")
    assert client.terminal_status("job").busy
    panel.press("job", "Interrupt")
    expect(panel.row("job")).to_contain_text("exit 130")

    pid = client.terminal_status("job").pid
    client.run_command("read", "job")
    expect(panel.row("job")).to_have_attribute("data-state", "busy")
    panel.choose("job", "Restart")
    answer(lab.page, "Restart", saying="which will be ended")
    lab.eventually(lambda: client.terminal_status("job").pid not in (pid, None))
    expect(panel.row("job")).to_have_attribute("data-state", "idle")

    panel.press("job", "Kill")
    expect(panel.row("job")).to_have_attribute("data-state", "exited")
    panel.row("job").click()
    expect(lab.page.locator(".jp-pty-transcript")).to_contain_text("$ read")
    panel.press("job", "Restart")
    tab = Tab(lab.page, client.terminal_status("job"))
    tab.shows("$")
    panel.choose("job", "Delete")
    answer(lab.page, "Delete", saying="erased for good")
    expect(tab.node).to_have_count(0)
    assert list(client.list_terminals()) == []


def test_the_keyboard_is_enough(lab, client, panel):
    older, _ = client.create_terminal("older"), client.create_terminal("newer")
    expect(panel.names).to_have_text(["newer", "older"])
    keyboard, listbox = lab.page.keyboard, panel.node.get_by_role("listbox")
    keyboard.press("Control+Alt+p")
    expect(listbox).to_be_focused()
    keyboard.press("ArrowDown")
    keyboard.press("F2")
    expect(lab.page.locator(".jp-Dialog input")).to_be_focused()
    keyboard.type("renamed\n")
    expect(panel.names).to_have_text(["newer", "renamed"])
    expect(listbox).to_be_focused()  # The list may have the name before the dialog has closed.

    keyboard.press("Shift+F10")
    expect(lab.page.locator(".lm-Menu")).to_be_focused()
    keyboard.press("ArrowUp")
    keyboard.press("Enter")
    lab.eventually(lambda: client.terminal_status(older.id).agent_access == "none")

    keyboard.press("Delete")
    expect(lab.page.get_by_role("button", name="Cancel")).to_be_focused()
    keyboard.press("Enter")
    expect(listbox).to_be_focused()
    keyboard.press("Enter")
    tab = Tab(lab.page, older)
    expect(tab.node.locator("textarea")).to_be_focused()

    tab.leave()
    keyboard.press("Tab")
    expect(tab.node.get_by_role("button", name="Find in terminal")).to_be_focused()


def test_the_keyboard_keeps_its_place_after_a_kill_or_a_delete(lab, client, panel):
    page, listbox = lab.page, panel.node.get_by_role("listbox")
    terminals = [client.create_terminal(name) for name in "dcba"]
    expect(panel.names).to_have_text([*"abcd"])
    for terminal in (terminals[0], terminals[2]):
        lab.command("pty:open", terminal=terminal.id)
    expect(Tab(page, terminals[2]).node.locator("textarea")).to_be_focused()
    selected = listbox.locator("[aria-selected] .jp-pty-item-name")
    for key in ("Control+Alt+p", "Delete"):
        page.keyboard.press(key)
    accept(page, "Delete", saying="“b”")
    expect(page.locator(".jp-pty-pane")).to_have_count(1)
    expect(selected).to_have_text("c")
    page.keyboard.press("Shift+F10")
    pick(page, "Kill")
    expect(panel.names).to_have_text([*"adc"])
    expect(selected).to_have_text("d")
    expect(listbox).to_be_focused()


def test_a_refusal_offers_its_next_step_as_a_button(lab, client, panel):
    terminal = client.create_terminal("job")
    client.kill_terminal("job")
    expect(panel.row("job")).to_have_attribute("data-state", "exited")
    lab.command("pty:interrupt", terminal=terminal.id)
    accept(lab.page, "Restart", saying="ended")
    expect(panel.row("job")).to_have_attribute("data-state", "idle")
    assert ["409" in error for error in lab.take_errors()] == [True]


def test_the_launcher_the_file_browser_the_palette_and_the_running_tab(lab, client, panel):
    page = lab.page
    lab.command("launcher:create", cwd=lab.folder.name)
    page.locator(".jp-LauncherCard:visible", has_text="Persistent Terminal").click()
    first = only_terminal(lab, client)
    assert first.cwd == str(lab.folder)
    Tab(page, first).shows("$")
    expect(page.locator(".jp-Launcher:visible")).to_have_count(0)

    lab.command("apputils:activate-command-palette")
    page.keyboard.type("Kill Terminal")
    page.locator(".lm-CommandPalette-item[data-command='pty:kill']").click()
    lab.eventually(lambda: client.terminal_status(first.id).state == "exited")

    (lab.folder / "inner").mkdir()
    lab.command("filebrowser:go-to-path", path=lab.folder.name)
    page.locator(".jp-DirListing-item", has_text="inner").click(button="right")
    page.get_by_role("menuitem", name="Open Terminal Here").click()
    (second,) = lab.eventually(lambda: list(client.list_terminals(state="running")))
    assert second.cwd == str(lab.folder / "inner")
    Tab(page, second).shows("$")
    lab.command("filebrowser:go-to-path", path="/")

    page.evaluate("jupyterapp.shell.activateById('jp-running-sessions')")
    section = page.locator(".jp-RunningSessions-section", has=page.get_by_title("Kill", exact=True))
    expect(section.locator(".jp-RunningSessions-itemLabel")).to_have_text([second.name])
    section.get_by_text(second.name).hover()
    section.get_by_title("Kill", exact=True).click()
    lab.eventually(lambda: client.terminal_status(second.id).state == "exited")


def test_connecting_an_agent_and_the_settings_editor(lab, panel):
    panel.node.get_by_text("Connect an Agent…", exact=True).click()
    dialog = lab.page.locator(".jp-Dialog")
    dialog.get_by_label("Copy the address").click()
    address = f"{lab.server.url}pty/mcp"
    lab.eventually(lambda: lab.page.evaluate("navigator.clipboard.readText()") == address)
    assert lab.server.token not in dialog.inner_html()
    answer(lab.page, "Close", saying="jupyter pty mcp")

    lab.command("settingeditor:open", query="Persistent Terminals")
    lab.page.locator(".jp-PluginList-entry", has_text="Persistent Terminals").click()
    expect(lab.page.locator(".jp-SettingsForm")).to_contain_text("Notify of password prompts")
