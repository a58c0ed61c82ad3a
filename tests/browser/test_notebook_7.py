"""The main path in Jupyter Notebook, which the same server serves."""

import importlib.util

import pytest
from playwright.sync_api import expect

from tests.browser.notebook import Notebook
from tests.browser.panel import Panel
from tests.support import needs


@pytest.mark.usefixtures("whole_lab")
def test_a_command_and_a_widget(lab):
    if importlib.util.find_spec("notebook") is None:
        needs.missing("notebook is not installed")
    path = lab.write(
        "%pty run read -p 'Name? ' name; echo \"hi $name\"",
        "import jupyter_pty; jupyter_pty.TerminalWidget(rows=8)",
    )
    page = lab.visit(f"notebooks/{path.relative_to(lab.server.root)}")
    assert page.evaluate("jupyterapp.name") == "Jupyter Notebook"
    notebook = Notebook(page, path, kernel=True)
    notebook.execute("%load_ext jupyter_pty")

    view = notebook.run(0)
    view.shows("Name?")
    view.type("Ann\n")
    expect(notebook.saved()).to_contain_text("hi Ann")

    widget = notebook.run(1)
    widget.type("echo still $name\n")
    widget.shows("still Ann")
    assert notebook.save().cells[0].outputs[0].data["text/plain"] == "Name? Ann\nhi Ann\n"

    with page.expect_popup() as opened:
        Panel(lab).names.first.click()
    assert "/lab?pty=" in opened.value.url
    opened.value.close()

    lab.command("pty:search")
    page.locator("#pty-search input").fill("hi Ann")
    page.locator("#pty-search li").click()
    expect(page.locator(".jp-pty-line.jp-mod-marked")).to_have_text("hi Ann")
