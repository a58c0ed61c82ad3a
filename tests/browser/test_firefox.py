"""The main flows once more, in Firefox."""

import pytest

from tests.browser.firefox import running_firefox
from tests.browser.lab import Lab
from tests.support.hosts import eventually
from tests.support.images import red_sixel

IS_IN_FIELD = "document.activeElement.type === 'search'"
NOTEBOOK = "jupyterapp.shell.currentWidget.sessionContext"


@pytest.fixture
def files(lab_server):
    """A `Lab` with no tab, which writes notebooks and ends their kernels."""
    lab = Lab(None, lab_server)
    lab.begin_test()
    yield lab
    lab.end_test()


def test_the_panel_a_terminal_search_and_a_cell(files, lab_server, client, tmp_path):
    (tmp_path / "picture").write_text(red_sixel(80, 24))
    client.create_terminal("job")
    with running_firefox(tmp_path / "profile") as firefox:
        firefox.visit(f"{lab_server.url}lab/workspaces/firefox?token={lab_server.token}")
        firefox.shows(".jp-LabShell")  # Under load, this alone takes most of one wait.
        firefox.shows(".jp-Launcher")
        firefox.evaluate("jupyterapp.restored.then(() => null)")
        firefox.press("Control+Alt+p")
        firefox.shows("#jp-pty-panel", "job")
        firefox.press("Control+Alt+p")
        firefox.shows("#jp-pty-panel [role=listbox]:focus", "job")
        firefox.press("\n")
        firefox.shows(".jp-pty-pane .xterm.focus", "$")
        command = "cat picture; echo; echo found $((6 * 7)); false"
        firefox.press(*command, "\n")
        firefox.shows(".jp-pty-block", "exit 1")
        firefox.shows(".xterm-image-layer")
        firefox.shows("#jp-pty-panel", "exit 1")
        firefox.press("Control+Shift+Space")
        firefox.shows(".jp-pty-view:focus")

        firefox.press("Control+Alt+p")
        firefox.shows("#jp-pty-panel :focus")
        eventually(lambda: firefox.press("ArrowUp") or firefox.evaluate(IS_IN_FIELD))
        firefox.press(*"found 42")
        firefox.shows("#jp-pty-panel mark", "found 42")
        firefox.press("ArrowDown", "\n")
        firefox.shows(".jp-pty-line.jp-mod-marked", "found 42")
        firefox.shows(".jp-pty-transcript-command", command)

        cell = "%load_ext jupyter_pty\n%pty run read -p 'Name? ' name; echo hello $name"
        path = files.write(cell).relative_to(lab_server.root)
        firefox.evaluate(f"void jupyterapp.commands.execute('docmanager:open', {{path: '{path}'}})")
        eventually(lambda: firefox.evaluate(f"{NOTEBOOK}?.session?.kernel?.status") == "idle")
        firefox.shows(".jp-Notebook:focus-within")
        firefox.press("Control+\n")
        firefox.shows(".jp-Cell .xterm.focus", "Name?")
        firefox.press(*"Firefox\n")
        firefox.shows(".jp-pty-output", "hello Firefox")
        assert firefox.errors == []
