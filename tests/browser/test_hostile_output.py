"""Output stays text in a page, and leaves the clipboard alone."""

from playwright.sync_api import expect

from tests.browser.lab import saved_cell
from tests.browser.panel import open_tab
from tests.security.hostile import HOSTILE, IMAGE


def test_live_and_saved_output_is_only_text(lab, client, tmp_path):
    def assert_only_text(node):
        expect(node).to_contain_text("the end")
        expect(node).to_contain_text(f"</pre>{IMAGE}")
        expect(lab.page.locator("img[onerror], [href*='script:' i]")).to_have_count(0)

    (tmp_path / "hostile").write_text(HOSTILE)
    lab.page.evaluate("navigator.clipboard.writeText('mine')")
    started = client.run_command("read -s; cat hostile; read -s; false", "job")
    terminal = client.terminal_status("job")
    notebook = lab.show(saved_cell(terminal, started.command_id))
    notebook.view().type("\n")
    assert_only_text(notebook.view().screen)
    assert client.terminal_status("job").busy

    client.send_input(keys=["Enter"], terminal="job", timeout=0)
    assert_only_text(notebook.saved())
    expect(notebook.saved()).to_contain_text("exit code 1")
    assert_only_text(open_tab(lab, terminal).screen)
    assert lab.page.evaluate("navigator.clipboard.readText()") == "mine"
