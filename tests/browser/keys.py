"""The panel and its dialogs by keyboard alone."""

import pytest
from playwright.sync_api import expect

MOST_PRESSES = 40


def reach(target, key="Tab", has="node => node.matches(':focus-within')"):
    """Press a key until the focus is in the target."""
    for _ in range(MOST_PRESSES):
        # A row may be drawn anew between being found and being asked, and then cannot tell.
        is_there = target.evaluate(f"node => node.isConnected ? ({has})(node) : null")
        if is_there:
            return
        if is_there is not None:
            target.page.keyboard.press(key)
    pytest.fail(f"{key} does not lead to {target}")


def push(target, key="Tab"):
    reach(target, key)
    target.page.keyboard.press("Enter")


def pick(page, label):
    """From the menu that is open."""
    item = page.locator(".lm-Menu-item", has_text=label)
    reach(item, "ArrowDown", "node => node.matches('.lm-mod-active')")
    page.keyboard.press("Enter")


def go_to(panel, label):
    """An item of the panel's More menu."""
    panel.page.keyboard.press("Control+Alt+p")
    push(panel.node.get_by_role("button", name="More", exact=True), "Shift+Tab")
    pick(panel.page, label)


def act(panel, name, button=None):
    """On a row of the page in front, from its main button or from a row."""
    row, keyboard = panel.row(name), panel.page.keyboard
    expect(row).to_be_visible()
    keyboard.press("Home")
    reach(row, "ArrowDown")
    push(row.get_by_title(button).last if button else row.locator("button").first, "ArrowRight")


def fill(page, **values):
    """A dialog's fields, by the starts of their labels and from the top down."""
    for label, value in values.items():
        field = page.locator(f'.jp-Dialog [aria-label^="{label}"]')
        reach(field)
        if field.evaluate("node => node.tagName") == "SELECT":
            page.keyboard.press("Home")
            reach(field.get_by_text(value, exact=True), "ArrowDown", "node => node.selected")
        else:
            page.keyboard.press("Control+a")
            page.keyboard.insert_text(value)


def accept(page, button, *, saying=""):
    dialog = page.locator(".jp-Dialog")
    expect(dialog).to_contain_text(saying)
    node = dialog.element_handle()
    push(dialog.get_by_role("button", name=button, exact=True))
    node.wait_for_element_state("hidden")
