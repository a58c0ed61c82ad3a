"""A person steps in on an agent: the access switch, and the notifications."""

import httpx2
import pytest
from playwright.sync_api import expect

from jupyter_pty import Client
from jupyter_pty.caller import Caller
from tests.browser.panel import HTML, Panel, Tab, catch_up, open_tab, options


@pytest.fixture
def agent_runs(lab):
    """Runs a command as an agent, and gives the HTTP status."""
    headers = lab.server.headers | {"X-Pty-Source": "agent", "X-Pty-Client": "helper-bot"}
    with httpx2.Client(headers=headers, trust_env=False, timeout=60) as http:

        def run(command, terminal):
            url = f"{lab.server.url}pty/api/terminals/{terminal}/run"
            return http.post(url, json={"command": command}).status_code

        yield run


def test_one_click_changes_what_agents_may_do(lab, client, agent_runs):
    lab.command("pty:create")
    (terminal,) = client.list_terminals()
    switch = Tab(lab.page, terminal).node.get_by_role("group", name="Agent access")
    expect(switch.get_by_role("button", pressed=True)).to_have_text("Read")
    assert agent_runs("true", terminal.id) == 403
    for level, is_allowed in [("Full", True), ("None", False)]:
        switch.get_by_role("button", name=level).click()
        expect(switch.get_by_role("button", pressed=True)).to_have_text(level)
        assert client.terminal_status(terminal.id).agent_access == level.lower()
        assert (agent_runs("true", terminal.id) == 200) == is_allowed


def test_a_password_prompt_calls_the_person(lab, client, agent_runs):
    toast = lab.page.locator(".Toastify__toast", has_text="needs a password")
    agent_runs("read -sp 'Password: ' word; echo \"got ${#word}\"", "deploy")
    expect(toast).to_contain_text("helper-bot needs a password in deploy")
    toast.get_by_role("button", name="Open terminal").click()
    tab = Tab(lab.page, client.terminal_status("deploy"))
    tab.shows("Password:")
    expect(tab.node.locator("textarea")).to_be_focused()
    lab.page.keyboard.type("secret\n")
    tab.shows("got 6")

    client.wait_for_output(terminal="deploy", until="finished")
    agent_runs("read -sp 'Again: '", "deploy")
    expect(toast).to_contain_text(["Again"])
    client.send_signal("INT", "deploy")
    expect(toast).to_have_count(0)


def test_a_long_command_notifies_only_out_of_sight(lab, client):
    toasts = lab.page.locator(".Toastify__toast", has_text="Exit code")
    client.run_command("echo short", "hidden")
    open_tab(lab, client.create_terminal("shown")).shows("$")
    with options(lab, longCommandSeconds=0):
        client.run_command("echo watched", "shown")
        client.run_command(f"false '{HTML}'", "hidden")
        expect(toasts.last).to_contain_text(f"in hidden: false '{HTML}'")
        assert toasts.count() == 1
    toasts.get_by_role("button", name="Open terminal").click()
    Tab(lab.page, client.terminal_status("hidden")).shows("$ false")
    expect(toasts).to_have_count(0)  # While it fades, the next test would find it.


def test_a_terminal_whose_tab_is_behind_another_is_out_of_sight(lab, client):
    toasts = lab.page.locator(".Toastify__toast", has_text="Exit code")
    for name in ("behind", "front"):
        open_tab(lab, client.create_terminal(name)).shows("$")
    with options(lab, longCommandSeconds=0):
        client.run_command("true", "front")
        client.run_command("true", "behind")
        expect(toasts).to_contain_text(["in behind: true"])
    toasts.get_by_role("button", name="Open terminal").click()
    expect(toasts).to_have_count(0)


def test_so_is_one_of_labs_own_behind_another_of_them(lab, client):
    toasts = lab.page.locator(".Toastify__toast", has_text="Exit code")
    for _ in range(2):
        lab.command("terminal:create-new")
    behind, front = client.list_terminals()
    lab.eventually(lambda: all(each.viewers for each in client.list_terminals()))
    with options(lab, longCommandSeconds=0):
        client.run_command("true", front.id)
        client.run_command("true", behind.id)
        expect(toasts).to_contain_text([f"in {behind.name}: true"])
    toasts.get_by_title("Hide notification").click()
    lab.close_tab()


def test_other_input_does_not_bury_a_password_prompt(lab, client, agent_runs):
    lab.close_tab()
    agent_runs("read -sp 'Password: '", "deploy")
    client.create_terminal("chatty", program="cat")
    with Client(caller=Caller.here("notebook")) as other:
        for sender in [client, other] * 101:  # Each change of sender makes an event.
            sender.send_input("x", "chatty", timeout=0)
    expect(lab.page.locator(".Toastify__toast", has_text="password in deploy")).to_be_visible()


def test_a_person_hands_over_a_nested_shell(lab, client, agent_runs):
    panel = Panel(lab)
    client.run_command("bash", "mine", timeout=60)
    assert agent_runs("true", "mine") == 409
    catch_up(lab, client)
    panel.choose("mine", "Hand Over Nested Shell")
    toast = lab.page.locator(".Toastify__toast", has_text="Others may now run")
    toast.get_by_title("Hide notification").click()
    expect(panel.row("mine")).to_contain_text(client.terminal_status("mine").nested.login)
    assert agent_runs("true", "mine") == 200
    lab.command("application:toggle-left-area")
