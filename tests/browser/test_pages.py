"""The panel's pages of checkpoints, tokens and notifiers, by keyboard alone."""

from playwright.sync_api import expect

from tests.browser.keys import accept, act, fill, go_to, push
from tests.browser.panel import HTML, Tab, catch_up
from tests.support.webhooks import Webhook


def test_a_checkpoint_is_added_removed_and_restored(lab, client, panel):
    page, keyboard = lab.page, lab.page.keyboard
    client.create_workspace("group")
    client.create_terminal("job", workspace="group")
    client.run_command("export STAGE=one MY_TOKEN=hunter2", "job")
    catch_up(lab, client)
    go_to(panel, "Checkpoints")
    expect(panel.node).to_contain_text("No checkpoints yet")
    keyboard.press("Enter")
    fill(page, Label="before", Note=HTML)
    accept(page, "Add")
    expect(panel.row("before")).to_contain_text(f"job · {HTML}")
    client.run_command("export STAGE=two", "job")
    client.add_checkpoint("after", "job")
    lab.assert_accessible("#jp-pty-panel")

    act(panel, "after", "Remove after")
    accept(page, "Remove")
    expect(panel.row("before").locator("button").first).to_be_focused()
    keyboard.press("Tab")
    client.add_checkpoint("above", "job")
    expect(panel.row("above")).to_be_visible()
    expect(panel.node.get_by_title("Restore before")).to_be_focused()
    keyboard.press("Enter")
    accept(page, "Ok", saying="set them again: MY_TOKEN.")
    restored = client.terminal_status("job-at-before")
    assert restored.workspace == "group"
    expect(Tab(page, restored).node.locator("textarea")).to_be_focused()

    go_to(panel, "Checkpoints")
    act(panel, "before")
    expect(page.locator(".jp-pty-transcript")).to_contain_text("export STAGE=two")


def test_a_token_and_a_notifier_come_and_go_and_keep_their_secrets(lab, client, panel):
    page, keyboard, dialog = lab.page, lab.page.keyboard, lab.page.locator(".jp-Dialog")
    client.create_sandbox("box", kind="command", argv=["env"])
    client.create_token("free")
    go_to(panel, "Agent Tokens")
    expect(panel.row("free")).to_contain_text("unconfined")
    keyboard.press("Enter")
    fill(page, Name=HTML, Confine="box")
    accept(page, "Create")
    push(dialog.get_by_label("Copy the token"))
    secret = dialog.locator("code").first.inner_text()
    lab.eventually(lambda: page.evaluate("navigator.clipboard.readText()") == secret)
    accept(page, "Done", saying="the sandbox box")
    expect(panel.row(HTML)).to_have_text(f"{HTML}in boxNever used")
    assert secret not in page.content()
    assert client.identify_token(secret).sandbox == "box"
    expect(panel.row(HTML)).to_contain_text("Used")
    act(panel, HTML, "Revoke")
    accept(page, "Revoke")
    expect(panel.row(HTML)).to_have_count(0)
    client.revoke_token("free")
    expect(panel.node).to_contain_text("No tokens yet")

    go_to(panel, "Notifiers")
    with Webhook() as hook:
        keyboard.press("Enter")
        fill(page, Address=hook.url, Tell="A job fails")
        accept(page, "Add")
        expect(panel.row("json")).to_have_text("jsonJSONfailed")
        act(panel, "json", "Test")
        expect(panel.row("json")).to_contain_text("Sent")
    assert [each["title"] for each in hook.received] == ["A test from jupyter-pty"]
    assert hook.SECRET not in page.content()
    act(panel, "json", "Remove")
    accept(page, "Remove")
    expect(panel.node).to_contain_text("No notifiers yet")
    keyboard.press("Escape")
    expect(panel.filter).to_be_focused()
