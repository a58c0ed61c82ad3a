"""The example notebook of a sweep, in which four runs of eight go wrong."""

import re
from pathlib import Path

import nbformat
from playwright.sync_api import expect

from tests.browser.notebook import CURRENT
from tests.browser.panel import Panel, open_tab
from tests.support.cgroups import little_memory

EXAMPLE = Path(__file__).parents[2] / "notebooks/sweep.ipynb"
CAUSES = {"0.03": "stalled", "0.1": "waits for input", "0.3": "NaN loss", "1.0": "out of memory"}
GOOD = ["0.0003", "0.001", "0.003", "0.01"]


def test_the_bad_runs_are_told_apart_and_each_sends_one_message(lab, client):
    *cells, clean_up = [c.source for c in nbformat.read(EXAMPLE, 4).cells if c.cell_type == "code"]
    panel = Panel(lab)
    notebook = lab.notebook(*cells[-3:])
    with little_memory() as group:
        notebook.execute(f"%env SWEEP_CGROUP={group}")
        try:
            notebook.execute("\n".join(cells[:-3]))
            lab.command("notebook:run-all-cells")
            table = notebook.cell(1).locator(".jp-OutputArea-output")
            expect(table).to_contain_text("lr=1.0")
            lines = table.inner_text().splitlines()
            for lr, says in (dict.fromkeys(GOOD, r"\d%, .* left") | CAUSES).items():
                name = re.compile(rf"lr={lr}(?!\d)")
                (line,) = filter(name.search, lines)
                row = panel.node.locator(".jp-pty-job").filter(
                    has=lab.page.get_by_text(f"lr={lr}", exact=True)
                )
                expect(row).to_contain_text(re.compile(says))
                assert re.search(says, line)
                assert [cause for cause in CAUSES.values() if cause in line] == [says] * (
                    lr in CAUSES
                )
            curves = notebook.cell(2).locator(".jp-pty-plot .jp-pty-legend label")
            expect(curves).to_have_text([re.compile(f"lr={lr}") for lr in (*GOOD, *CAUSES)])
            terminals = {job.variables["lr"]: job.terminal for job in client.list_jobs()}
            titles = notebook.cell(0).locator(".jp-OutputArea-output").inner_text().splitlines()
            assert sorted(each.split()[0] for each in titles) == sorted(map(terminals.get, CAUSES))
            assert [each.unsent for each in client.list_notifiers()] == [0]
            notebook.execute("assert messages.empty()")
            tab = open_tab(lab, client.terminal_status(terminals["0.01"]))
            expect(tab.node.locator(".jp-pty-progress")).to_contain_text("%")
            assert re.fullmatch(r"\d+% job-\d", lab.page.evaluate(f"{CURRENT}.title.label"))
        finally:
            lab.command("docmanager:open", path=str(notebook.path.relative_to(lab.server.root)))
            notebook.execute(clean_up)
    assert all("404" in error for error in lab.take_errors())  # The plot's runs are deleted.
