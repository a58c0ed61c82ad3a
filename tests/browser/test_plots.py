"""Curves in a cell and in a tab."""

from playwright.sync_api import expect

TRAIN = """\
for n in 1 2 3 4; do printf '\\rstep %s loss=%s ' $n $(( $2 * 12 / n )); done; echo
if [ $2 = 2 ]; then cat $GATE; echo step 5 loss=nan; fi
"""


def test_a_sweep_is_drawn_live_and_saved_as_a_picture(lab, client, gate, tmp_path):
    (tmp_path / "train.sh").write_text(TRAIN)
    runs = []
    for rate in (1, 2):
        client.create_terminal(f"run{rate}", cwd=str(tmp_path), env={"GATE": str(gate.path)})
        runs.append(client.run_command(f"sh train.sh --lr {rate}", f"run{rate}", timeout=0))
        client.wait_for_output("step 4", command_id=runs[-1].command_id)
    notebook = lab.notebook("%pty plot loss")
    notebook.run()
    plot = notebook.cell().locator(".jp-pty-plot")
    expect(plot.locator(".jp-pty-legend label")).to_have_text(["--lr 1", "--lr 2"])

    gate.open()

    def saved():
        return notebook.save().cells[0].outputs[0].data

    lab.eventually(lambda: not saved()["application/vnd.jupyter-pty.plot+json"]["running"])
    assert "--lr 2" in saved()["image/svg+xml"] and "l6 6" in saved()["image/svg+xml"]

    area = plot.locator(".u-over").first
    cross = {"x": area.bounding_box()["width"] - 3, "y": 4}
    area.hover(position=cross)
    expect(plot).to_contain_text("--lr 2 · loss NaN · step 5 · line 3")
    area.click(position=cross)
    expect(lab.page.locator(".jp-pty-transcript")).to_contain_text("step 5 loss=nan")

    lab.command("pty:plot", terminal=client.terminal_status("run1").id)
    expect(lab.page.locator(".jp-pty-plot-tab .jp-pty-chart-title").first).to_have_text(
        "loss by step"
    )
