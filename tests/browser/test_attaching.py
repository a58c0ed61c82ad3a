"""What a view shows when it attaches or connects again, and what it never types."""

import os
import signal

import pytest
from playwright.sync_api import expect

from jupyter_pty.client.control import restart_host
from tests.browser.lab import saved_cell
from tests.browser.notebook import wait_for
from tests.support import needs


def screen_of(client, terminal):
    return [row.rstrip() for row in client.read_screen(terminal).text.rstrip().split("\n")]


def test_attaching_after_a_long_redraw_shows_the_whole_screen(lab, client):
    counter = r"seq 200000 | tr '\n' '\r'; printf 'count done'; read"
    client.run_command(f"echo HEAD; {counter}", "job")
    view = lab.show(saved_cell(client.terminal_status("job"))).view()

    view.shows("count done")
    lab.eventually(lambda: view.rows() == screen_of(client, "job"))
    assert view.rows()[-2:] == ["HEAD", "count done"]


def test_attaching_to_htop_shows_the_whole_screen(lab, client):
    outcome = client.run_command(f"{needs.program('htop')} --readonly", "top", timeout=0)
    lab.eventually(lambda: "Quit" in client.read_screen("top").text)
    view = lab.show(saved_cell(client.terminal_status("top"), outcome.command_id)).view()

    view.shows("Quit")
    lab.eventually(lambda: view.rows() == screen_of(client, "top"))
    view.type("q")
    expect(view.node).to_have_count(0)


def test_a_query_gets_one_answer_and_attaching_types_nothing(lab, client):
    terminal = client.create_terminal(name="ask")
    notebook = lab.show(saved_cell(terminal), saved_cell(terminal))
    lab.eventually(lambda: client.terminal_status("ask").viewers == 2)
    client.run_command(r"printf '\e[6n'; read -rsd R; echo answered; cat > rest", "ask", timeout=0)
    client.wait_for_output("answered", "ask")
    for index in range(2):
        notebook.view(index).shows("answered")

    lab.close_notebooks()
    notebook = lab.open(lab.write(saved_cell(terminal), saved_cell(terminal), name="again.ipynb"))
    for index, letter in enumerate("ab"):
        notebook.view(index).shows("answered")
        notebook.view(index).type(f"{letter}\n")
        lab.eventually(lambda letter=letter: letter in screen_of(client, "ask"))
    lab.page.keyboard.press("Control+d")
    client.wait_for_output(terminal="ask", until="finished")
    with open("rest") as rest:
        assert rest.read() == "a\nb\n"


class Wire:
    """Stands between the page and the stream's websocket, to cut it or to add to it."""

    def __init__(self, page):
        self.is_cut = False
        self.refused = 0
        self.typed = b""
        self.held = None
        """While it is a list, what a terminal sends waits there."""
        page.route_web_socket("**/pty/api/**", self._connect)

    def cut(self):
        self.is_cut = True
        self.page_end.close(code=4000)
        self._server_end.close()

    def _connect(self, page_end):
        if self.is_cut:
            self.refused += 1
            page_end.close(code=4000)
            return
        self.page_end, self._server_end = page_end, page_end.connect_to_server()
        page_end.on_message(self._forward)
        if "/terminals/" in page_end.url:
            self._server_end.on_message(self._pass_back)

    def release(self):
        while self.held:
            self.page_end.send(self.held.pop(0))
        self.held = None

    def _pass_back(self, message):
        (self.page_end.send if self.held is None else self.held.append)(message)

    def _forward(self, message):
        if isinstance(message, bytes):
            self.typed += message
        self._server_end.send(message)


@pytest.mark.usefixtures("own_tab")
def test_a_dropped_socket_is_announced_and_mended_with_no_gap_or_repeat(lab, client):
    wire = Wire(lab.new_tab())
    wire.held = []
    command = f"read -s n; seq $n; {wait_for('a')}; seq 6 15; {wait_for('b')}; seq 16 20; read"
    outcome = client.run_command(command, "count")
    view = lab.show(saved_cell(client.terminal_status("count"), outcome.command_id)).view()
    # What is typed before the first connection is kept.
    view.node.locator("textarea").press_sequentially("5\n")
    lab.eventually(lambda: wire.held)
    assert wire.typed == b""
    wire.release()
    view.shows("5")

    wire.cut()
    expect(view.state).to_have_text("Disconnected. Reconnecting…")
    expect(view.state).to_be_visible()
    client.run_command("touch a", "gates")
    client.wait_for_output("15", "count")
    lab.eventually(lambda: wire.refused >= 2)
    wire.is_cut = False
    expect(view.state).to_have_text("Running")
    client.run_command("touch b", "gates")
    view.shows("20")
    assert view.rows() == [str(number) for number in range(1, 21)]


def test_a_view_outlasts_a_crash_and_a_restart_of_the_host(lab, client):
    command = f"seq 5; {wait_for('a')}; seq 6 10; {wait_for('b')}; seq 11 15; read"
    outcome = client.run_command(command, "count", timeout=0)
    view = lab.show(saved_cell(client.terminal_status("count"), outcome.command_id)).view()
    view.shows("5")
    client.wait_for_output("5", "count")  # What a reply has reported, no crash can take.

    killed = client.health_report().host_pid
    os.kill(killed, signal.SIGKILL)
    lab.eventually(lambda: client.health_report().host_pid != killed)
    client.run_command("touch a", "gates")
    view.shows("10")
    restart_host()
    client.run_command("touch b", "gates")
    view.shows("15")
    assert view.rows() == [str(number) for number in range(1, 16)]


@pytest.mark.usefixtures("own_tab")
def test_the_view_answers_no_query_even_if_one_reaches_it(lab, client):
    wire = Wire(lab.new_tab())
    view = lab.show(saved_cell(client.create_terminal(program="cat"))).view()
    view.type("a")
    view.shows("a")
    queries = ["[c", "[>c", "[5n", "[6n", "[?6n", "[4$p", "[?1$p", "[18t", "[?1004h"]
    queries += ["P$qm\x1b\\", "]4;1;?\a", "]10;?\a", "]11;?\a", "]12;?\a"]
    wire.page_end.send("".join(f"\x1b{query}" for query in queries).encode() + b" asked")
    view.shows("asked")
    view.type("b")

    lab.eventually(lambda: wire.typed.endswith(b"b"))
    assert wire.typed == b"ab"
