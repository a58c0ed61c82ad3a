"""Saved outputs that still name a terminal."""

import dataclasses

from nbformat.v4 import new_code_cell, new_output
from playwright.sync_api import expect

from tests.browser.lab import Lab, saved_cell
from tests.browser.notebook import wait_for
from tests.browser.server import lab_server_in
from tests.support.made_up import VALUE


def numbers(last):
    return [str(number) for number in range(1, last + 1)]


def test_output_from_while_the_tab_was_closed_appears_once(lab, client):
    notebook = lab.notebook(
        f"%pty run -t count seq 2; {wait_for('first')}; seq 3 5; {wait_for('a')}; seq 6 20; "
        f"{wait_for('b')}; seq 21 30; (exit 3)"
    )
    notebook.run().shows("2")
    notebook.release("first")
    lab.eventually(lambda: "\n5\n" in notebook.save().cells[0].outputs[0].data["text/plain"])
    lab.close_tab()
    notebook.release("a")
    client.wait_for_output("20", "count")

    notebook = lab.open(notebook.path)
    notebook.view().shows("20")
    assert notebook.view().rows() == numbers(20)
    expect(notebook.view().state).to_have_text("Running")
    notebook.release("b")
    expect(notebook.saved()).to_contain_text("exit code 3")
    assert notebook.saved().locator("pre").inner_text().split("\n") == numbers(30)


def test_jobs_that_began_after_the_last_save_are_shown_on_reopening(lab, client):
    stale = [new_output("stream", text="of an earlier run")]
    job = f"%pty run -t kept echo begun; {wait_for('go')}; echo done"
    notebook = lab.notebook("", new_code_cell(job, execution_count=1, outputs=stale))
    notebook.cell().locator(".cm-content").fill(f"%pty run --background -t lost {wait_for('go')}")
    lab.page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
    notebook.view(1).shows("begun")
    lab.close_tab()

    notebook = lab.open(notebook.path)
    notebook.view(1).shows("begun")
    expect(notebook.cell(1)).not_to_contain_text("earlier run")
    bar = lab.page.locator(".jp-pty-notebook-jobs")
    lab.assert_accessible(".jp-pty-notebook-jobs")
    bar.get_by_role("button", name="until").press("Enter")
    expect(lab.page.locator(".jp-mod-current", has_text="lost")).to_be_visible()
    notebook = lab.open(notebook.path)
    notebook.release("go")
    expect(notebook.saved(1)).to_contain_text("done")
    expect(bar).to_have_count(0)
    assert [each.data["text/plain"] for each in notebook.save().cells[1].outputs] == [
        "begun\ndone\n"
    ]


def test_a_command_that_ended_meanwhile_is_kept_by_the_next_save(lab, client):
    client.run_command("echo earlier", "job")
    command = r"printf '\n\e[1;31m<b>日本\e[0m \e[38;2;10;120;200m%0200d\e[0m\n' 7; (exit 7)"
    outcome = client.run_command(command, "job")
    notebook = lab.show(saved_cell(client.terminal_status("job"), outcome.command_id))

    expect(notebook.saved().get_by_text("<b>日本")).to_have_css("color", "rgb(217, 67, 74)")
    expect(notebook.saved().get_by_text("0007")).to_have_css("color", "rgb(10, 120, 200)")
    data = notebook.save().cells[0].outputs[0].data
    assert sorted(data) == ["text/html", "text/plain"]
    assert data["text/plain"] == f"\n<b>日本 {7:0200d}\n[exit code 7]\n"
    lab.eventually(lambda: client.terminal_status("job").viewers == 0)


def test_a_long_result_is_kept_in_part(lab, client):
    outcome = client.run_command("seq 200000", "job")
    notebook = lab.show(saved_cell(client.terminal_status("job"), outcome.command_id))

    expect(notebook.saved()).to_contain_text("omitted")
    text = notebook.save().cells[0].outputs[0].data["text/plain"]
    assert text.startswith("1\n2\n") and text.endswith("199999\n200000\n")
    assert notebook.path.stat().st_size < 200_000


def test_the_page_saves_what_the_kernel_would_and_so_no_secret(lab, client):
    terminal = client.create_terminal("job", env={"HF_TOKEN": VALUE})
    command = r"printf '\e[32mis\e[0m %s\n' $HF_TOKEN"
    outcome = client.run_command(command, "job")
    notebook = lab.notebook(saved_cell(terminal, outcome.command_id), f"%pty run -t job {command}")
    notebook.run(1)

    for index in (0, 1):
        expect(notebook.saved(index)).to_have_text("is [hidden: HF_TOKEN]")
    by_page, by_kernel = (cell.outputs[0].data for cell in notebook.save().cells[:2])
    assert by_page == by_kernel


def test_an_untrusted_notebook_attaches_to_nothing(lab, client):
    terminal = client.create_terminal(name="private")
    notebook = lab.open(lab.write(saved_cell(terminal), trusted=False))
    expect(notebook.cell()).to_contain_text("saved text")
    expect(lab.page.locator(".jp-pty-cell")).to_have_count(0)
    assert client.terminal_status("private").viewers == 0

    lab.page.evaluate("void (window.trusting = jupyterapp.commands.execute('notebook:trust'))")
    lab.page.locator(".jp-Dialog .jp-mod-accept").click()
    lab.page.evaluate("trusting")  # It saves, which fails with a dialog if the notebook closes.
    expect(notebook.view().state).to_have_text("Ready")


def test_what_no_longer_exists_shows_its_fallback(lab, client):
    terminal = client.create_terminal(name="here")
    deleted = dataclasses.replace(client.create_terminal(name="gone"), name="<i>gone")
    client.delete_terminal("gone")
    newer = saved_cell(terminal)
    next(iter(newer.outputs[0].data.values()))["version"] = 2
    notebook = lab.show(saved_cell(deleted), saved_cell(terminal, 10**6), newer)

    notices = ["Terminal <i>gone no longer", "command of terminal here no longer", "This version"]
    for index, notice in enumerate(notices):
        expect(notebook.cell(index)).to_contain_text(notice)
        expect(notebook.cell(index).get_by_text("saved text")).to_be_visible()


def test_a_server_without_the_extension_shows_the_fallback(browser_context, client, tmp_path):
    with lab_server_in(tmp_path, "--ServerApp.jpserver_extensions=jupyter_pty=False") as server:
        lab = Lab(browser_context, server)
        lab.begin_test()
        notebook = lab.show(saved_cell(client.create_terminal()))

        expect(notebook.cell()).to_contain_text("does not have jupyter-pty enabled")
        expect(notebook.cell().get_by_text("saved text")).to_be_visible()
        assert lab.end_test() == []
        lab.close_tab()
