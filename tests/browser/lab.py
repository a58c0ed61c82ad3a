"""JupyterLab in a browser tab, as the tests drive it."""

import tempfile
import time
from pathlib import Path

import httpx2
import nbformat
import pytest
from nbformat.sign import NotebookNotary
from nbformat.v4 import new_code_cell, new_notebook, new_output

from tests.browser.notebook import Notebook

AXE = Path(__file__).parents[2] / "labextension/node_modules/axe-core/axe.min.js"
MIME_TYPE = "application/vnd.jupyter-pty+json"
KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
# Thrown with or without our extension: by ipywidgets for a notebook that has no kernel, and by
# Notebook 7 as it starts.
NOT_OURS = [("reading 'kernel'", "jupyterlab-manager"), ("reading 'schema'", "notebook_core")]


def saved_cell(terminal, command_id=None, fallback="saved text"):
    """A cell as it is saved while its terminal is shown live."""
    payload = {"version": 1, "terminal": terminal.id, "name": terminal.name}
    payload |= {"command_id": command_id, "command": None, "state": "running", "exit_code": None}
    data = {MIME_TYPE: payload, "text/plain": fallback}
    return new_code_cell(f"%pty open {terminal.name}", outputs=[new_output("display_data", data)])


class Lab:
    def __init__(self, context, server):
        self.server = server
        self._context, self._page = context, None
        self._errors = []

    def begin_test(self):
        self.folder = Path(tempfile.mkdtemp(dir=self.server.root))
        if self._page:
            # Playwright hands over events only during a call, and these are of the last clean-up.
            self._page.evaluate("0")
        self._errors.clear()

    def end_test(self):
        """Close its notebooks, end their kernels, and give the errors that the page logged."""
        errors = list(self._errors)
        if self._page:
            self.close_notebooks()
        api = f"{self.server.url}api/sessions"
        with httpx2.Client(
            headers=self.server.headers, trust_env=False, timeout=60, verify=False
        ) as http:
            for session in http.get(api).json():
                http.delete(f"{api}/{session['id']}")
        return errors

    def take_errors(self):
        """Those that the page has logged so far, which then do not fail the test."""
        errors, self._errors = self._errors, []
        return errors

    def close_notebooks(self):
        self._page.evaluate("""async () => {
            for (const widget of [...window.jupyterapp?.shell.widgets('main') ?? []]) {
                await widget.context?.sessionContext.shutdown();
                widget.dispose();
            }
            window.jupyterapp?.shell.collapseLeft?.();
        }""")

    def new_tab(self):
        """A tab that is still blank, so that a test can route what it will load."""
        self.close_tab()
        self._page = page = self._context.new_page()
        page.on("pageerror", self._on_page_error)
        page.on("console", self._on_console)
        return page

    def close_tab(self):
        if self._page:
            self._page.close()
            self._page = None

    def visit(self, path):
        page = self._page or self.new_tab()
        page.goto(f"{self.server.url}{path}{'&' if '?' in path else '?'}token={self.server.token}")
        page.wait_for_function("window.jupyterapp")
        page.evaluate("async () => { await jupyterapp.restored; }")
        return page

    @property
    def page(self):
        if self._page is None or self._page.url == "about:blank":
            self.visit("lab?reset").locator("#jupyterlab-splash").wait_for(state="detached")
            self.command("application:toggle-left-area")
        return self._page

    def command(self, name, **arguments):
        script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args); }"
        self.page.evaluate(script, [name, arguments])

    def write(self, *cells, trusted=True, name="test.ipynb"):
        """Each cell is a node, or source text."""
        nodes = [new_code_cell(cell) if isinstance(cell, str) else cell for cell in cells]
        nbformat.write(new_notebook(cells=nodes, metadata=KERNEL), self.folder / name)
        if trusted:
            with NotebookNotary() as notary:
                notary.sign(nbformat.read(self.folder / name, 4))
        return self.folder / name

    def open(self, path, *, kernel=False):
        preference = {} if kernel else {"shouldStart": False, "shouldReuse": False}
        relative = str(path.relative_to(self.server.root))
        self.command("docmanager:open", path=relative, kernelPreference=preference)
        return Notebook(self.page, path, kernel=kernel)

    def notebook(self, *sources):
        """A notebook with a kernel that has our magics, and these cells, not yet run."""
        notebook = self.open(self.write(*sources), kernel=True)
        notebook.execute("%load_ext jupyter_pty")
        return notebook

    def show(self, *cells):
        """A trusted notebook with saved outputs, which need no kernel."""
        return self.open(self.write(*cells))

    def assert_accessible(self, selector):
        """axe finds nothing serious in these elements."""
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(AXE.read_text())
        script = """async selector => (await axe.run(selector, { resultTypes: ['violations'] }))
            .violations.filter(({ impact }) => ['serious', 'critical'].includes(impact))
            .flatMap(({ nodes }) => nodes.map(node => `${node.html} ${node.failureSummary}`))"""
        findings = self.page.evaluate(script, selector)
        assert not findings, findings

    def eventually(self, condition, timeout=60):
        """As in `tests.support.hosts`, but the tab's events and routes are served meanwhile."""
        deadline = time.monotonic() + timeout
        while not (value := condition()):
            if time.monotonic() > deadline:
                pytest.fail(f"still false after {timeout} s: {condition}")
            self.page.wait_for_timeout(20)
        return value

    def _on_page_error(self, error):
        if not any(text in error.message and place in error.stack for text, place in NOT_OURS):
            self._errors.append(error.stack)

    def _on_console(self, message):
        if message.type == "error":
            self._errors.append(f"{message.text} ({message.location['url']})")
