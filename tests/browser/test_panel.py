"""The side panel, and the other places in Lab from which terminals are managed."""

import pytest
from playwright.sync_api import expect

from tests.browser.panel import HTML, Panel, Tab, answer, options, service


@pytest.fixture
def panel(lab):
    # The page may not have heard yet that the last test's terminals are gone.
    lab.page.wait_for_function(f"{service('IPtyModel')}.terminals.size === 0")
    yield Panel(lab)
    lab.command("application:toggle-left-area")


def only_terminal(lab, client):
    (terminal,) = lab.eventually(lambda: list(client.list_terminals()))
    return terminal


def test_the_list_follows_the_host(lab, client, panel):
    expect(panel.node.get_by_text("No terminals yet")).to_be_visible()
    for tool in ("search", "history", "activity", "grid"):
        expect(panel.node.locator(f"[data-command='pty:{tool}']")).to_be_visible()
    client.run_command("(exit 3)", HTML)
    expect(panel.row(HTML).locator(".jp-pty-item-exit")).to_have_text("exit 3")
    expect(panel.row(HTML).locator(".jp-pty-item-user")).to_have_text("Script")
    expect(panel.node.get_by_text("No terminals yet")).to_be_hidden()

    client.run_command("mkdir deep; cd deep", "job")
    client.run_command(f"read -p '{HTML}'", "job")
    expect(panel.row("job")).to_have_attribute("data-state", "busy")
    expect(panel.row("job").locator(".jp-pty-item-place")).to_have_text(f"deepread -p '{HTML}'")
    expect(panel.names).to_have_text(["job", HTML])
    expect(panel.node.locator("img")).to_have_count(0)

    client.kill_terminal("job")
    expect(panel.names).to_have_text([HTML, "job"])
    with options(lab, showEnded=False):
        expect(panel.names).to_have_text([HTML])

    field = panel.node.get_by_label("Filter terminals")
    field.fill("DEEP")
    expect(panel.names).to_have_text(["job"])
    field.fill("nothing of the kind")
    expect(panel.node.get_by_text("No terminal matches")).to_be_visible()
    field.fill("")


def test_the_dialog_keeps_what_was_typed_until_it_is_right(lab, client, panel):
    panel.node.locator("[data-command='pty:create-with-options']").click()
    dialog = lab.page.locator(".jp-Dialog")
    typed = {"Name": "made", "Shell": "sh", "Folder": lab.folder.name, "Variables": "GREETING"}
    for label, value in typed.items():
        dialog.get_by_label(label).fill(value)
    dialog.get_by_role("button", name="Create").click()
    expect(dialog.get_by_role("alert")).to_contain_text("NAME=value")
    dialog.get_by_label("Variables").fill("GREETING=a=b")
    answer(lab.page, "Create")

    terminal = only_terminal(lab, client)
    assert (terminal.name, terminal.cwd) == ("made", str(lab.folder))
    assert terminal.shell.split("/")[-1] == "sh"
    tab = Tab(lab.page, terminal)
    expect(tab.node.locator("textarea")).to_be_focused()
    expect(tab.state).to_have_text("Ready")
    lab.page.keyboard.type('echo "<$GREETING>"\n')
    tab.shows("<a=b>")


def test_ending_a_job_or_erasing_history_asks_first(lab, client, panel):
    client.run_command("read", "job")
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


def test_checkpoints(lab, client, panel):
    client.run_command("export STAGE=one", "job")
    panel.choose("job", "Add Checkpoint")
    lab.page.get_by_label("Label", exact=True).fill("before")
    lab.page.locator(".jp-Dialog").get_by_label("Note").fill(HTML)
    answer(lab.page, "Add")
    expect(panel.row("before")).to_contain_text(HTML)
    client.run_command("export STAGE=two", "job")
    client.add_checkpoint("after", "job")

    panel.row("before").get_by_text("before").click()
    expect(lab.page.locator(".jp-pty-transcript")).to_contain_text("export STAGE=two")
    panel.press("after", "Remove after")
    answer(lab.page, "Remove")
    expect(panel.row("after")).to_have_count(0)
    panel.press("before", "Restore before")
    expect(panel.names).to_have_count(2)
    restored = list(client.list_terminals())[-1]
    assert client.run_command("echo $STAGE", restored.id).output == "one\n"
    expect(panel.node.get_by_text("None yet")).to_be_visible()
    lab.page.locator(".Toastify__toast").get_by_title("Hide notification").click()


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
    panel.node.get_by_text("Connect an Agent", exact=True).click()
    dialog = lab.page.locator(".jp-Dialog")
    dialog.get_by_label("Copy the address").click()
    address = f"{lab.server.url}pty/mcp"
    lab.eventually(lambda: lab.page.evaluate("navigator.clipboard.readText()") == address)
    assert lab.server.token not in dialog.inner_html()
    answer(lab.page, "Close", saying="jupyter pty mcp")

    lab.command("settingeditor:open", query="Persistent Terminals")
    lab.page.locator(".jp-PluginList-entry", has_text="Persistent Terminals").click()
    expect(lab.page.locator(".jp-SettingsForm")).to_contain_text("Notify of password prompts")
