"""A notebook's jobs and terminal, through what JupyterLab does to its kernel and its file."""

from playwright.sync_api import expect

from jupyter_pty.models.names import name_for_path
from tests.browser.notebook import CURRENT, wait_for


def begin(lab, command):
    lab.page.evaluate("name => void jupyterapp.commands.execute(name)", command)


def contents(lab, method, *paths):
    """What the file browser calls."""
    relative = [str(path.relative_to(lab.server.root)) for path in paths]
    script = "async ([name, paths]) => { await jupyterapp.serviceManager.contents[name](...paths) }"
    lab.page.evaluate(script, [method, relative])


def run_in(lab, client, path, command):
    """Run it in that notebook, which is opened if need be. Gives its terminal and its output."""
    lab.open(path, kernel=True).execute(f"%load_ext jupyter_pty\n%pty run {command}")
    latest = client.list_commands()[0]
    assert (latest.command, latest.client) == (command, path.name)
    return latest.terminal, client.read_output(command_id=latest.id).text.strip()


def test_restart_and_run_all_goes_back_to_both_jobs(lab, client):
    (lab.folder / "a").mkdir()
    job = "echo {0} >> starts; echo {0} is at work; " + wait_for("go") + "; echo {0} is done"
    notebook = lab.open(
        lab.write(
            "%load_ext jupyter_pty",
            "%pty run cd a",
            f"%pty run --background {job.format('behind')}",
            f"%pty run {job.format('front')}",
            "%pty run cat starts",
        ),
        kernel=True,
    )
    begin(lab, "notebook:run-all-cells")
    notebook.view(2).shows("behind is at work")
    notebook.view(3).shows("front is at work")

    begin(lab, "notebook:restart-run-all")
    lab.page.locator(".jp-Dialog .jp-mod-accept").click()
    for index, name in ((2, "behind"), (3, "front")):
        expect(notebook.cell(index)).to_contain_text("Reattached to")
        notebook.view(index).shows(f"{name} is at work")
    notebook.release("a/go")
    expect(notebook.saved(2)).to_have_text("behind is at work\nbehind is done")
    expect(notebook.saved(3)).to_have_text("front is at work\nfront is done")
    expect(notebook.saved(4)).to_contain_text("front")
    assert sorted(notebook.saved(4).inner_text().split()) == ["behind", "front"]


def test_a_cell_stays_live_when_its_kernel_is_shut_down(lab, client):
    notebook = lab.notebook(f"%pty run echo ready; {wait_for('go')}; echo done")
    notebook.run().shows("ready")
    lab.page.evaluate(f"{CURRENT}.sessionContext.shutdown()")
    notebook.release("go")
    expect(notebook.saved()).to_contain_text("ready\ndone")
    assert client.list_commands()[0].exit_code == 0


def test_a_terminal_follows_its_notebook_and_is_no_other_s(lab, client):
    a, b = lab.folder / "a", lab.folder / "b"
    a.mkdir()
    b.mkdir()
    untitled, renamed = lab.write("", name="Untitled.ipynb"), lab.folder / "first.ipynb"
    first, _ = run_in(lab, client, untitled, "cd a")
    contents(lab, "rename", untitled, renamed)
    second, _ = run_in(lab, client, lab.write("", name=untitled.name), "cd b")
    assert run_in(lab, client, renamed, "pwd") == (first, str(a))
    assert run_in(lab, client, untitled, "pwd") == (second, str(b))

    lab.open(renamed, kernel=True)
    lab.page.evaluate(f"{CURRENT}.sessionContext.restartKernel()")
    assert run_in(lab, client, renamed, "pwd") == (first, str(lab.folder))

    lab.close_notebooks()
    contents(lab, "delete", untitled)
    third, _ = run_in(lab, client, lab.write("", name=untitled.name), "true")
    assert third not in (first, second)


def test_a_notebook_that_is_moved_before_its_first_command_keeps_its_terminal(lab, client):
    """Its kernel knows only the old path, and its terminal is one of the last release's."""
    (lab.folder / "a").mkdir()
    old, moved = lab.write("", name="old.ipynb"), lab.folder / "a/moved.ipynb"
    released = client.create_terminal(name_for_path(str(old))).name
    lab.open(old, kernel=True)
    contents(lab, "rename", old, moved)
    assert run_in(lab, client, lab.write("", name=old.name), "true")[0] != released
    assert run_in(lab, client, moved, "true")[0] == released
