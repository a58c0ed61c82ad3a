"""Workspaces and sandboxes in the panel."""

import platform
import re

import pytest
from playwright.sync_api import expect

from tests.browser.panel import HTML, Panel, Tab, answer, service
from tests.support import needs
from tests.support.hosts import remove_places


@pytest.fixture
def panel(lab, client):
    lab.page.wait_for_function(f"{service('IPtyModel')}.terminals.size === 0")
    yield Panel(lab)
    lab.command("application:toggle-left-area")
    remove_places(client)


def section(panel, title, body):
    heading = panel.node.locator(".jp-AccordionPanel-title").filter(has_text=title)
    heading.locator(".lm-AccordionPanel-titleLabel").click()
    return heading, panel.node.locator(body)


def press(rows, name, button):
    row = rows.locator(".jp-pty-item").filter(has=rows.page.get_by_text(name, exact=True))
    row.hover()
    row.get_by_title(button).last.click()


def test_a_workspace_from_creation_to_removal(lab, client, panel):
    page, dialog = lab.page, lab.page.locator(".jp-Dialog")
    heading, rows = section(panel, "Workspaces", ".jp-pty-workspace-list")
    expect(rows).to_contain_text("None yet")
    heading.get_by_title("New workspace").first.click()
    dialog.get_by_label("Name").fill(HTML)
    dialog.get_by_label("Folder").fill("/no/such")
    dialog.get_by_label("Variables").fill("K=one\nMY_TOKEN=xyzzy")
    answer(page, "Create")
    expect(dialog).to_contain_text("'/no/such' does not exist")
    [logged] = lab.take_errors()  # The browser logs every refused request.
    assert "400" in logged
    dialog.get_by_label("Folder").fill("/usr")
    answer(page, "Create")

    press(rows, HTML, "New terminal in")
    expect(rows.locator(".jp-pty-member")).to_have_count(1)
    client.create_terminal("own")
    panel.choose("own", "Profile…")
    dialog.get_by_label("Workspace").select_option(HTML)
    dialog.get_by_label("Variables").fill("K=<b>own</b>")
    answer(page, "Save")
    expect(rows.locator(".jp-pty-member")).to_have_count(2)

    press(rows, HTML, "Edit")
    expect(dialog.get_by_label("Variables")).to_have_value("K=one\nMY_TOKEN=********")
    dialog.get_by_label("Variables").fill("K=two\nNEW_TOKEN=********")
    answer(page, "Save")
    lab.eventually(lambda: client.list_workspaces()[0].env["K"] == "two")
    lab.eventually(lambda: not any(each.pending for each in client.list_terminals()))
    press(rows, HTML, "Run a command in all")
    dialog.get_by_label("Command").fill('echo "$K $MY_TOKEN$NEW_TOKEN"; [ "$PWD" = /usr ]')
    answer(page, "Run")
    expect(dialog.locator("pre")).to_have_text(["two xyzzy", "<b>own</b> xyzzy"])
    expect(dialog.locator("h3 span")).to_have_text(["exit 0", "exit 1"])
    answer(page, "Close")

    press(rows, HTML, "Apply the profile")
    lab.eventually(lambda: client.terminal_status("own").cwd == "/usr")
    press(rows, "own", "Take own out")
    expect(rows.locator(".jp-pty-member")).to_have_count(1)
    press(rows, HTML, "Remove")
    answer(page, "Remove", saying="terminals run on")
    expect(rows).to_contain_text("None yet")
    heading.locator(".lm-AccordionPanel-titleLabel").click()


def test_a_sandbox_is_created_and_picked(lab, client, panel, tmp_path):
    needs.program("bwrap")
    page, dialog = lab.page, lab.page.locator(".jp-Dialog")
    heading, rows = section(panel, "Sandboxes", ".jp-pty-sandbox-list")
    heading.get_by_title("New sandbox").first.click()
    answer(page, "Next")
    dialog.get_by_label("Name").fill("jail")
    dialog.get_by_label("Writable folders").fill(str(tmp_path))
    answer(page, "Create")
    expect(rows).to_contain_text(f"No network; writes {tmp_path}")

    panel.node.locator("[data-command='pty:create-with-options']").first.click()
    dialog.get_by_label("Name").fill("inside")
    dialog.get_by_label("Sandbox").select_option(label="jail (bubblewrap)")
    answer(page, "Create")
    expect(panel.row("inside").locator(".jp-pty-item-place")).to_contain_text("jail: ")
    terminal = client.terminal_status("inside")
    assert client.run_command("pwd; touch /usr/x", "inside").output.startswith(f"{tmp_path}\n")
    expect(Tab(page, terminal).screen).to_contain_text("Read-only file system")

    client.kill_terminal("inside")
    press(rows, "jail", "Remove jail")
    answer(page, "Remove", saying="writable folders stay")
    expect(rows).to_contain_text("None yet")
    heading.locator(".lm-AccordionPanel-titleLabel").click()


def test_a_host_of_the_ssh_configuration_becomes_a_tested_sandbox(lab, panel, sshd, isolated):
    page, dialog = lab.page, lab.page.locator(".jp-Dialog")
    config = isolated / "home/.ssh/config"
    config.parent.mkdir(exist_ok=True)
    config.write_text("Host gpu1 gpu2\n  HostName 127.0.0.1\n")

    def point_ssh_here(route):
        """It looks in the account's home folder, and not in the tests'."""
        options = {"options": [*sshd.options(), "-F", str(config)]}
        is_post = route.request.method == "POST"
        route.continue_(post_data=route.request.post_data_json | options if is_post else None)

    heading, rows = section(panel, "Sandboxes", ".jp-pty-sandbox-list")
    with page.route(re.compile(r"/pty/api/sandboxes(\?|$)"), point_ssh_here):
        heading.get_by_title("New sandbox").first.click()
        dialog.get_by_label("Where").select_option(label="gpu2, from ~/.ssh/config")
        answer(page, "Next")
        answer(page, "OK", saying=f"Machine: {platform.node()}")
    expect(rows).to_contain_text("gpu2")

    heading.get_by_title("New sandbox").first.click()
    expect(dialog.get_by_label("Where")).not_to_contain_text("gpu2")
    dialog.get_by_label("Where").select_option("ssh")
    answer(page, "Next")
    suggested = "input => [...input.list.options].map(each => each.value)"
    assert dialog.get_by_label("Host").evaluate(suggested) == ["gpu1", "gpu2"]
    answer(page, "Cancel")
    config.unlink()
    heading.locator(".lm-AccordionPanel-titleLabel").click()


def test_in_a_low_window_a_section_that_opens_closes_the_others(lab, client, panel):
    client.create_terminal("secret", record=False)
    page = lab.page
    size, titles = page.viewport_size, panel.node.locator(".lm-AccordionPanel-titleLabel")
    expect(panel.row("secret").locator(".jp-pty-item-tag")).to_have_text("private")
    opened = panel.node.locator(".jp-AccordionPanel-title[aria-expanded=true]")
    page.set_viewport_size(size | {"height": 500})
    try:
        lab.eventually(lambda: panel.node.bounding_box()["height"] < 500)
        titles.get_by_text("Sandboxes").click()
        expect(opened).to_have_text([re.compile("^Terminals"), re.compile("^Sandboxes")])
        titles.get_by_text("Checkpoints").click()
        expect(opened).to_have_text([re.compile("^Terminals"), re.compile("^Checkpoints")])
    finally:
        page.set_viewport_size(size)
