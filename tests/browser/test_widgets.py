"""TerminalWidget and CheckpointsWidget, with a real kernel."""

import pytest
from playwright.sync_api import expect

from tests.browser.notebook import View
from tests.browser.server import UNUSED_PLUGINS, leave_out

IMPORTS = "from ipywidgets import HBox, Tab\nfrom jupyter_pty import *\n"


def views_in(notebook, count):
    nodes = notebook.cell().locator(".jp-pty-view")
    expect(nodes).to_have_count(count)
    return [View(nodes.nth(index)) for index in range(count)]


def test_terminals_compose_in_a_box_and_in_tabs(lab, client):
    notebook = lab.notebook(
        IMPORTS + "a, b, c = (TerminalWidget(name, rows=8) for name in 'abc')\n"
        "HBox([a, Tab([b, c], titles=['first', 'second'], layout={'width': '100%'})])"
    )
    notebook.run()
    a, b, c = views_in(notebook, 3)
    a.type("echo left-$((1+1))\n")
    a.shows("left-2")
    assert a.node.bounding_box()["x"] + a.node.bounding_box()["width"] <= b.node.bounding_box()["x"]

    client.run_command("echo while-$((1+2))-hidden", "c")
    notebook.cell().get_by_role("tab", name="second").click()
    c.shows("while-3-hidden")
    lab.eventually(lambda: client.terminal_status("c").rows == 8)

    notebook.execute("a.rows = 5; c.terminal = 'a'; c.read_only = True")
    c.shows("left-2")
    expect(c.node).to_contain_text("Read-only")
    c.type("echo refused\n")
    a.type("echo $LINES rows\n")
    a.shows("5 rows")
    assert "refused" not in client.read_output("a").text

    notebook.execute("for widget in (a, b, c): widget.close()")
    lab.eventually(lambda: [each.viewers for each in client.list_terminals()] == [0, 0, 0])


def width_for(view, cols):
    """The CSS width at which a widget fits this many columns and its scrollbar."""
    view.shows("$")
    return view.node.evaluate(
        """(node, cols) => {
            const context = document.createElement('canvas').getContext('2d');
            const { fontSize, fontFamily } = getComputedStyle(node.querySelector('.xterm-rows'));
            context.font = `${fontSize} ${fontFamily}`;
            const frame = node.parentElement.offsetWidth - node.firstChild.offsetWidth;
            return `${(cols + 0.5) * context.measureText('W').width + 14 + frame}px`;
        }""",
        cols,
    )


def test_an_idle_viewer_does_not_shrink_an_active_one(lab, client):
    notebook = lab.notebook(
        IMPORTS + "big, small = TerminalWidget('job', rows=50), TerminalWidget('job', rows=16)\n"
        "display(big, small)"
    )
    notebook.run()
    big, small = views_in(notebook, 2)
    notebook.execute(f"big.layout.width = {width_for(big, 160)!r}")
    big.type("\n")
    lab.eventually(lambda: client.terminal_status("job").cols == 160)

    notebook.execute(f"small.layout.width = {width_for(big, 60)!r}; small.rows = 15")
    lab.eventually(lambda: small.height_in_rows() == 15)
    assert client.run_command("stty size", "job").output == "50 160\n"
    notebook.execute("big.close()")
    lab.eventually(lambda: client.run_command("stty size", "job").output == "15 60\n")


@pytest.fixture
def without_lab_extension(lab, own_tab):
    leave_out(lab.server.root, ["jupyter-pty", *UNUSED_PLUGINS])
    yield
    leave_out(lab.server.root, UNUSED_PLUGINS)


@pytest.mark.usefixtures("without_lab_extension")
def test_without_the_lab_extension_or_a_websocket_the_kernel_relays(lab, client):
    page = lab.new_tab()
    refused = []
    page.route_web_socket("**/pty/api/**", lambda socket: refused.append(socket.close(code=4000)))
    notebook = lab.notebook(
        IMPORTS + "HBox([TerminalWidget('a', transport='comm'), TerminalWidget('b')])"
    )
    assert not page.evaluate("jupyterapp.hasPlugin('jupyter-pty:widgets')")
    notebook.run()
    by_choice, by_need = views_in(notebook, 2)

    by_choice.type("echo 日本-$((6*7))\n")
    by_choice.shows("日本-42")
    expect(by_choice.node).to_have_css("display", "flex")
    # More than the host sends unacknowledged, and less than it would skip.
    by_need.type("seq 100000; echo end-$((1+1))\n")
    by_need.shows("end-2")
    assert len(refused) == 1


def test_the_timeline_shows_what_changed_and_restores(lab, client, tmp_path):
    (tmp_path / "data").mkdir()
    client.run_command(r"printf '\e[32m<b>fresh\e[0m\n'", "work")
    client.add_checkpoint("<i>start", "work")
    client.run_command("cd data; export STAGE=two API_TOKEN=hidden-$$; (exit 2)", "work")
    client.add_checkpoint("loaded", "work", note="after the data came")
    notebook = lab.notebook(IMPORTS + "timeline = CheckpointsWidget('work'); timeline")
    notebook.run()
    timeline = notebook.cell().locator(".jp-pty-checkpoints")

    expect(timeline.get_by_role("option", selected=True)).to_contain_text("loaded")
    for text in ("after the data came", "Since <i>start", "exit 2", "STAGE two", "API_TOKEN"):
        expect(timeline).to_contain_text(text)
    expect(timeline.locator("ins").first).to_have_text(str(tmp_path / "data"))

    timeline.get_by_role("option", name="<i>start").click()
    expect(timeline).to_contain_text("First checkpoint")
    green = timeline.locator("pre").get_by_text("<b>fresh", exact=True)
    expect(green).to_have_css("color", "rgb(31, 148, 64)")
    lab.page.keyboard.press("ArrowDown")
    expect(timeline).to_contain_text("Since <i>start")

    timeline.get_by_role("button", name="Restore").dblclick()
    expect(timeline.get_by_role("status")).to_contain_text("not rolled back")
    restored = client.list_terminals()[-1]
    assert client.run_command("echo $STAGE ${PWD##*/}", restored.id).output == "two data\n"

    client.add_checkpoint("later", "work")
    timeline.get_by_label("Refresh").click()
    expect(timeline.get_by_role("option")).to_have_count(3)
    assert [each.name for each in client.list_terminals()] == ["work", restored.name]

    # While no kernel answers, one checkpoint's Restore must not stand over another's screen.
    notebook.execute("timeline.unobserve_all('selected')")
    timeline.get_by_role("option", name="later").click()
    expect(timeline.locator(".jp-pty-checkpoint-heading")).to_contain_text("later")
    expect(timeline.locator("pre")).to_have_count(0)
    timeline.get_by_role("option", name="loaded").click()

    html = '<img src=x onerror=alert(1)><span onclick=x style="position:fixed;color:red">kept'
    notebook.execute(f"timeline.set_trait('detail', timeline.detail | {{'screen_html': {html!r}}})")
    expect(timeline.locator("pre")).to_have_text("kept")
    assert timeline.locator("pre").inner_html() == '<span style="color: red;">kept</span>'
