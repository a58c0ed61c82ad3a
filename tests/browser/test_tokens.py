"""The panel's section of agents' tokens."""

from playwright.sync_api import expect

from tests.browser.panel import HTML, Panel, answer


def test_a_token_is_made_shown_once_and_revoked(lab, client):
    client.create_sandbox("box", kind="command", argv=["env"])
    panel, page = Panel(lab), lab.page
    heading = panel.node.locator(".jp-AccordionPanel-title", has_text="Agent Tokens")
    tokens, dialog = panel.node.locator(".jp-pty-token-list"), page.locator(".jp-Dialog")
    heading.get_by_text("Agent Tokens").click()
    try:
        expect(tokens).to_contain_text("No tokens")
        heading.get_by_title("New agent token").click()
        dialog.get_by_label("Name", exact=True).fill(HTML)
        dialog.get_by_label("Confine").select_option("box")
        answer(page, "Create")
        dialog.get_by_label("Copy the token").click()
        secret = dialog.locator("code").first.inner_text()
        lab.eventually(lambda: page.evaluate("navigator.clipboard.readText()") == secret)
        answer(page, "Done", saying="the sandbox box")
        expect(panel.row(HTML)).to_have_text(f"{HTML}in boxNever used")
        assert secret not in page.content()

        assert client.identify_token(secret).sandbox == "box"
        expect(panel.row(HTML)).to_contain_text("Used")
        client.create_token("free")
        expect(panel.row("free")).to_contain_text("unconfined")
        panel.press(HTML, "Revoke")
        answer(page, "Revoke")
        expect(tokens.locator(".jp-pty-item-name")).to_have_text(["free"])
        client.revoke_token("free")
        expect(tokens).to_contain_text("No tokens")
    finally:
        client.remove_sandbox("box")
        heading.get_by_text("Agent Tokens").click()
        lab.command("application:toggle-left-area")
