"""The panel's section of notifiers."""

from playwright.sync_api import expect

from tests.browser.panel import Panel, answer
from tests.support.webhooks import Webhook


def test_a_notifier_is_added_tested_and_removed(lab, client):
    panel, page = Panel(lab), lab.page
    heading = panel.node.locator(".jp-AccordionPanel-title", has_text="Notifiers")
    rows, dialog = panel.node.locator(".jp-pty-notifier-list"), page.locator(".jp-Dialog")
    heading.get_by_text("Notifiers").click()
    try:
        with Webhook() as hook:
            heading.get_by_title("New notifier").click()
            dialog.get_by_label("Address").fill(hook.url)
            dialog.get_by_label("Tell me when").select_option("failed")
            answer(page, "Add")
            expect(panel.row("json")).to_have_text("jsonJSONfailed")
            panel.press("json", "Test")
            expect(panel.row("json")).to_contain_text("Sent")
        assert [each["title"] for each in hook.received] == ["A test from jupyter-pty"]
        assert hook.SECRET not in page.content()
        panel.press("json", "Remove")
        answer(page, "Remove")
        expect(rows).to_contain_text("No notifiers")
    finally:
        heading.get_by_text("Notifiers").click()
        lab.command("application:toggle-left-area")
