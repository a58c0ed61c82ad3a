"""A terminal whose sandbox is cut off, and the login that brings it back."""

from playwright.sync_api import expect

from tests.browser.panel import Panel, open_tab
from tests.support.hosts import remove_places
from tests.support.sshd import PASSPHRASE


def test_a_cut_is_shown_keys_are_refused_and_a_person_logs_in(lab, client, sshd):
    client.create_sandbox("box", host=sshd.host, options=sshd.options(key="locked"))
    terminal = client.create_terminal("t", sandbox="box")
    client.send_input(PASSPHRASE, "t", timeout=0)
    client.run_command("K=6", "t")
    client.create_terminal("other", sandbox="box")
    page, panel, tab = lab.page, Panel(lab), open_tab(lab, terminal)
    banner = tab.node.locator(".jp-pty-banner")
    expect(banner).to_be_hidden()
    expect(page.get_by_role("tab", name="t (box)")).to_be_visible()
    sshd.cut()
    expect(banner).to_contain_text("A person has to log in again")
    for name in ("t", "other"):
        expect(panel.row(name)).to_contain_text("Cut off since")
    tab.node.click()
    page.keyboard.type("K=0\n")
    expect(banner).to_contain_text("Your keys were not sent.")
    lab.eventually(lambda: [text for *_, text in tab.marked()] == ["$ K=6"])

    button = page.locator(".jp-toast-button", has_text="Log in")
    expect(button).to_have_count(1)
    button.click()
    login = page.locator(".jp-pty-view", has_text="Enter passphrase").filter(has_text="box-login")
    login.click()
    page.keyboard.type(f"{PASSPHRASE}\n")
    expect(login).to_have_count(0)
    expect(button).to_have_count(0)
    expect(banner).to_have_text("")
    tab.node.click()
    page.keyboard.type("echo $((K * 7))\n")
    expect(tab.screen).to_contain_text("42")
    lab.command("application:toggle-left-area")
    remove_places(client)
