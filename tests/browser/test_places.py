"""Workspaces and sandboxes in the panel, by keyboard alone."""

import platform
import re
import shlex

from playwright.sync_api import expect

from tests.browser.keys import accept, act, fill, go_to, pick, push, reach
from tests.browser.panel import HTML, Tab, catch_up
from tests.support import needs


def test_a_workspace_its_variables_and_a_broadcast(lab, client, panel, isolated):
    page, keyboard, dialog = lab.page, lab.page.keyboard, lab.page.locator(".jp-Dialog")
    go_to(panel, "Workspaces")
    expect(panel.node).to_contain_text("No workspaces yet")
    keyboard.press("Enter")
    typed = 'K="a b" # why\nMY_TOKEN=xyzzy'
    fill(page, Name=HTML, Folder="/no/such", Variables=typed)
    expect(dialog.locator("dd")).to_have_text(["a b", "********"])
    keyboard.press("Control+Enter")
    expect(dialog.get_by_role("alert")).to_contain_text("'/no/such' does not exist")
    [logged] = lab.take_errors()  # The browser logs every refused request.
    assert "400" in logged
    expect(dialog.get_by_label("Variables")).to_have_value(typed)
    lab.assert_accessible(".jp-pty-form")
    fill(page, Folder="/usr")
    accept(page, "Create")

    act(panel, HTML, "New terminal in")
    expect(page.locator(".jp-pty-pane textarea:focus")).to_have_count(1)
    client.create_terminal("own")
    catch_up(lab, client)
    keyboard.press("Control+Alt+p")
    expect(panel.names).to_have_count(2)
    keyboard.press("Home")
    keyboard.press("Shift+F10")
    pick(page, "Profile…")
    fill(page, Workspace=HTML, Variables="K='<b>$own</b>'")
    accept(page, "Save")

    go_to(panel, "Workspaces")
    act(panel, HTML)
    expect(dialog.get_by_label("Variables")).to_have_value('K="a b"\nMY_TOKEN=********')
    fill(page, Variables='K="a b"\nNEW_TOKEN=********\nPATH=$PATH:/opt/x\nDATA=~/data')
    expected = [re.compile(r"^\*+$"), re.compile(r"/bin.*:/opt/x$"), f"{isolated}/home/data"]
    expect(dialog.locator("dd")).to_have_text(expected)
    accept(page, "Save")

    act(panel, HTML, "Run a command in all")
    view = page.locator(".jp-pty-broadcast")
    expect(view.get_by_label("Command")).to_be_focused()
    gate = lab.folder / "gate"
    keyboard.insert_text(
        f'echo "$K $MY_TOKEN$NEW_TOKEN"; until ls {gate} >/dev/null 2>&1; do sleep 0.1; done; '
        'echo "${PATH##*:}"; [ "$PWD" = /usr ]'
    )
    keyboard.press("Enter")
    expect(view.locator("pre")).to_have_text(["a b xyzzy", "<b>$own</b> xyzzy"])
    expect(view.get_by_role("status")).to_have_text("2 running")
    gate.touch()
    expect(view.locator(".jp-pty-outcome")).to_have_text(["exit 0", "exit 1"])
    expect(view.locator("pre")).to_contain_text(["/opt/x", "/opt/x"])
    lab.assert_accessible(".jp-pty-broadcast, #jp-pty-panel")

    client.run_command("read", "own")
    keyboard.press("Control+a")
    keyboard.type("sleep 99\n")
    expect(view.locator(".jp-pty-outcome")).to_have_text(["running", "refused"])
    push(view.locator(".jp-pty-filters").get_by_role("button", name="Interrupt"))
    expect(view.locator(".jp-pty-outcome")).to_have_text(["exit 130", "refused"])
    reach(view.locator("section").last, "ArrowDown")
    push(view.get_by_role("button", name="Open Terminal", exact=True))  # The refusal's next step.
    tab = Tab(page, client.terminal_status("own"))
    expect(tab.input).to_be_focused()
    tab.wait_until_live()
    keyboard.press("Control+c")

    go_to(panel, "Workspaces")
    act(panel, HTML, "Apply the profile")
    lab.eventually(lambda: client.terminal_status("own").cwd == "/usr")
    act(panel, "own", "Take own out")
    expect(panel.node.locator(".jp-pty-member")).to_have_count(1)
    act(panel, HTML, "Remove")
    accept(page, "Remove", saying="terminals run on")
    expect(panel.node).to_contain_text("No workspaces yet")


def test_a_sandbox_is_created_edited_picked_and_removed(lab, client, panel, tmp_path):
    needs.program("bwrap")
    page, keyboard = lab.page, lab.page.keyboard
    go_to(panel, "Sandboxes")
    keyboard.press("Enter")
    accept(page, "Next")
    fill(page, Name="jail", Writable=f"{tmp_path} \n{lab.folder}")
    accept(page, "Create")
    expect(panel.row("jail")).to_contain_text(f"No network; writes {tmp_path}, {lab.folder}")
    act(panel, "jail", "Edit jail")
    expect(page.get_by_label("Writable")).to_have_value(f"{tmp_path}\n{lab.folder}")
    fill(page, Writable=str(tmp_path), Network="This machine's")
    accept(page, "Save")
    expect(panel.row("jail")).to_contain_text(re.compile(f"Network; writes {tmp_path}$"))

    go_to(panel, "New Terminal with Options")
    fill(page, Name="inside", Sandbox="jail (bubblewrap)")
    accept(page, "Create")
    expect(panel.row("inside").locator(".jp-pty-item-place")).to_contain_text("jail: ")
    terminal = client.terminal_status("inside")
    assert client.run_command("pwd; touch /usr/x", "inside").output.startswith(f"{tmp_path}\n")
    expect(Tab(page, terminal).screen).to_contain_text("Read-only file system")

    client.kill_terminal("inside")
    go_to(panel, "Sandboxes")
    act(panel, "jail", "Remove jail")
    accept(page, "Remove", saying="writable folders stay")
    expect(panel.node).to_contain_text("No sandboxes yet")


def test_ssh_takes_a_configured_host_or_arguments_on_one_line(lab, client, panel, sshd, isolated):
    page, dialog = lab.page, lab.page.locator(".jp-Dialog")
    config = isolated / "home/.ssh/config"
    config.parent.mkdir(exist_ok=True)
    config.write_text("Host gpu1 gpu2\n  HostName 127.0.0.1\n")

    def point_ssh_here(route):
        """It looks in the account's home folder, and not in the tests'."""
        options = {"options": [*sshd.options(), "-F", str(config)]}
        is_post = route.request.method == "POST"
        route.continue_(post_data=route.request.post_data_json | options if is_post else None)

    go_to(panel, "Sandboxes")
    with page.route(re.compile(r"/pty/api/sandboxes(\?|$)"), point_ssh_here):
        page.keyboard.press("Enter")
        fill(page, Where="gpu2, from ~/.ssh/config")
        accept(page, "Next")
        accept(page, "Ok", saying=f"Machine: {platform.node()}")

    act(panel, "gpu2", "Edit gpu2")
    suggested = "input => [...input.list.options].map(each => each.value)"
    assert dialog.get_by_label("Host").evaluate(suggested) == ["gpu1", "gpu2"]
    fill(page, Host="gpu1 ", ssh=f"{shlex.join(sshd.options())} \n-F ~/.ssh/config ")
    accept(page, "Save")
    (sandbox,) = client.list_sandboxes()
    assert (sandbox.host, sandbox.options) == ("gpu1", [*sshd.options(), "-F", str(config)])
    config.unlink()
