"""An open notebook, and the terminal views in it."""

import nbformat
from playwright.sync_api import expect

CURRENT = "jupyterapp.shell.currentWidget"


class Notebook:
    def __init__(self, page, path, *, kernel):
        self.page, self.path = page, path
        page.wait_for_function(f"{CURRENT}?.context?.isReady")
        if kernel:
            page.wait_for_function(f"{CURRENT}.sessionContext.session?.kernel?.status === 'idle'")

    def cell(self, index=0):
        return self.page.locator(f".jp-Cell[data-windowed-list-index='{index}']")

    def view(self, index=0):
        return View(self.cell(index).locator(".jp-pty-view"))

    def saved(self, index=0):
        """The HTML that stands in a finished cell."""
        return self.cell(index).locator(".jp-OutputArea-output > .jp-pty-output")

    def run(self, index=0):
        self.cell(index).locator(".cm-content").click()
        self.page.keyboard.press("Control+Enter")
        return self.view(index)

    def execute(self, code):
        """Run code in the kernel, in no cell."""
        reply = self.page.evaluate(
            f"""async code => {{
                const {{ kernel }} = {CURRENT}.sessionContext.session;
                return (await kernel.requestExecute({{ code }}).done).content;
            }}""",
            code,
        )
        assert reply["status"] == "ok", reply

    def release(self, gate):
        """Let a command that waits with `wait_for(gate)` go on."""
        (self.path.parent / gate).touch()

    def save(self):
        self.page.evaluate(f"{CURRENT}.context.save()")
        return nbformat.read(self.path, 4)


def wait_for(gate):
    """Shell text that waits until a file exists."""
    return f"until [ -e {gate} ]; do sleep 0.05; done"


class View:
    def __init__(self, node):
        self.node, self.page = node, node.page
        self.screen = node.locator(".xterm-rows")
        self.state = node.locator(".jp-pty-state")

    def shows(self, text):
        expect(self.screen).to_contain_text(text)

    def row(self, text):
        return self.screen.locator("> div", has_text=text)

    def rows(self):
        """The emulator's rows, without the empty ones at the end."""
        rows = self.screen.evaluate("node => [...node.children].map(row => row.textContent)")
        return "\n".join(row.replace("\xa0", " ").rstrip() for row in rows).rstrip().split("\n")

    def height_in_rows(self):
        viewport = self.node.locator(".jp-pty-viewport").bounding_box()
        return round(
            viewport["height"] / self.screen.locator("> div").first.bounding_box()["height"]
        )

    def fits(self):
        """Whether the terminal has taken the view's width, less that of a scrollbar."""
        spare_width = """node => node.querySelector('.jp-pty-viewport').clientWidth
            - node.querySelector('.xterm-screen').offsetWidth"""
        return 14 <= self.node.evaluate(spare_width) < 24

    def wait_until_live(self):
        expect(self.node).to_have_attribute("data-connection", "live")

    def focus(self):
        self.screen.wait_for(state="attached")
        self.node.locator(".jp-pty-name").click()
        expect(self.node.locator("textarea")).to_be_focused()

    def type(self, text):
        self.focus()
        self.page.keyboard.type(text)

    def point_at(self, text):
        """The middle of the first character of the row that has this text."""
        box = self.row(text).bounding_box()
        return box["x"] + 4, box["y"] + box["height"] / 2
