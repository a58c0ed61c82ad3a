"""The side panel and terminal tabs, as the tests drive them."""

import json
from contextlib import contextmanager

from playwright.sync_api import expect

from tests.browser.notebook import View

HTML = "<img src=x onerror=alert(1)>"


class Panel:
    def __init__(self, lab):
        self.page = lab.page
        self.node = self.page.locator("#jp-pty-panel")
        self.names = self.node.locator("[role=option] .jp-pty-item-name")
        self.filter = self.node.get_by_label("Search terminals and output")
        self._lab = lab
        self.page.mouse.move(0, 0)  # The list holds still under the pointer.
        self.turn_to("")

    def turn_to(self, name):
        self._lab.command("pty:show-panel", page=name)

    def row(self, name):
        named = self.page.get_by_text(name, exact=True).and_(self.page.locator(".jp-pty-item-name"))
        return self.node.locator(".jp-pty-item:visible").filter(has=named)

    def button(self, name, title):
        self.row(name).hover()
        return self.row(name).get_by_title(title).last

    def press(self, name, button):
        self.button(name, button).click()

    def choose(self, name, item):
        self.row(name).click(button="right")
        self.page.get_by_role("menuitem", name=item).click()


class Tab(View):
    def __init__(self, page, terminal):
        super().__init__(page.locator(f"#jp-pty-tab-{terminal.id} .jp-pty-view"))
        self.blocks = self.node.locator(".jp-pty-block")
        self.input = self.node.locator("textarea")

    def leave(self):
        self.page.keyboard.press("Control+Shift+Space")
        expect(self.node).to_be_focused()

    def marked(self, selector=".jp-pty-block:not(.jp-mod-sticky)"):
        """Each block's tone and mark, with the text of the row that the mark is drawn beside."""
        script = """(view, selector) => [...view.querySelectorAll(selector)].map(block => {
            const mark = block.querySelector('.jp-pty-mark');
            const { top, bottom } = mark.getBoundingClientRect();
            const row = [...view.querySelectorAll('.xterm-rows > div')].find(
                row => row.getBoundingClientRect().bottom > (top + bottom) / 2);
            const text = row?.textContent.replaceAll('\\xa0', ' ').trim();
            return [block.dataset.tone, mark.textContent, text];
        })"""
        return [tuple(mark) for mark in self.node.evaluate(script, selector)]


def open_tab(lab, terminal):
    lab.command("pty:open", terminal=terminal.id)
    tab = Tab(lab.page, terminal)
    tab.screen.wait_for()
    tab.wait_until_live()
    return tab


def catch_up(lab, client):
    """Wait until the feed has told the page how the terminals now stand."""
    script = f"""Object.fromEntries([...{service("IPtyModel")}.terminals].map(
        ([id, each]) => [id, [each.command, each.last_exit_code]]))"""

    def now():
        return {each.id: [each.command, each.last_exit_code] for each in client.list_terminals()}

    lab.eventually(lambda: lab.page.evaluate(script) == now())


def answer(page, button, *, saying=""):
    dialog = page.locator(".jp-Dialog")
    expect(dialog).to_contain_text(saying)
    node = dialog.element_handle()
    dialog.get_by_role("button", name=button).click()
    node.wait_for_element_state("hidden")


@contextmanager
def double_click(target):
    """The block runs between the two clicks, so that the page can change under the pointer."""
    target.click()
    yield
    target.page.mouse.down(click_count=2)
    target.page.mouse.up(click_count=2)


@contextmanager
def requests(page, ending):
    """The calls to our routes with this ending that the page makes, or is about to, in a block."""
    found = []

    def note(request):
        if request.url.partition("?")[0].partition("/pty/api")[2].endswith(ending):
            found.append(request)

    page.on("request", note)
    yield found
    page.evaluate("async () => { await jupyterapp.serviceManager.contents.get(''); }")
    page.remove_listener("request", note)


def service(token):
    """A JavaScript expression for what a plugin provides."""
    return f"""(({{ _plugins, _services }}) => _plugins.get(
        [..._services].find(([{{ name }}]) => name.endsWith(':{token}'))[1]
    ).service)(jupyterapp.pluginRegistry)"""


@contextmanager
def options(lab, **values):
    """Our settings, changed for the length of a block."""
    script = f"raw => {service('ISettingRegistry')}.upload('jupyter-pty:options', raw)"
    lab.page.evaluate(script, json.dumps(values))
    try:
        yield
    finally:
        lab.page.evaluate(script, "{}")
