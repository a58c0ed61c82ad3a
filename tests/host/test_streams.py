"""The host's websocket."""

import json

import pytest
from websockets.frames import Frame, Opcode

from jupyter_pty.client.streams.opening import open_stream
from jupyter_pty.term.screen import load_engine
from tests.support.hosts import eventually
from tests.transfer.files import bundle, imported


class Watcher:
    """Draws what a stream sends, as a browser would."""

    def __init__(self, client, terminal, **options):
        self.socket = open_stream(client, terminal, options).__enter__()
        self.data, self.messages, self.screen = b"", [], None

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.socket.close()

    def send(self, **message):
        self.socket.send(json.dumps(message))

    def until(self, condition):
        while not condition():
            frame = self.socket.recv(timeout=60)
            if isinstance(frame, bytes):
                self.data += frame
                assert self.screen is None or self.screen.feed(frame) == b""
                continue
            self.messages.append(message := json.loads(frame))
            if message["type"] == "snapshot":
                self.screen = load_engine(None).new(message["cols"], message["rows"])
        return self

    def until_text(self, text):
        return self.until(lambda: self.screen and text in self.screen.text())

    def until_message(self, kind):
        return self.until(lambda: self.of_type(kind)).of_type(kind)[0]

    def of_type(self, kind):
        return [message for message in self.messages if message["type"] == kind]


def test_a_late_viewer_gets_the_whole_screen(shell, client):
    shell.run(r"echo HEAD; for n in $(seq 30000); do printf '\rcount %d' $n; done; read x")
    with Watcher(client, shell.name) as watcher:
        assert (
            watcher.until_text("count 30000").screen.text() == client.read_screen(shell.name).text
        )
        assert "\nHEAD\n" in watcher.screen.text()
        assert (len(watcher.data) < 5000, shell.status().viewers) == (True, 1)
    eventually(lambda: shell.status().viewers == 0)


@pytest.mark.parametrize("viewers", [0, 1, 2])
def test_a_query_is_answered_once(shell, client, viewers):
    watchers = [Watcher(client, shell.name).until_text("$") for _ in range(viewers)]
    ask = r"stty -echo; printf '\033[6n'; read -rd R a; read -rt 0.3 -d R b; stty echo"
    shell.run(f'{ask}; echo "<${{a#*;}}|$b>"')
    assert shell.wait(until="finished").output == "<1|>\n"
    for watcher in watchers:
        with watcher:
            watcher.until_text("<1|>")


def test_the_viewer_who_types_sets_the_size(shell, client):
    with Watcher(client, shell.name) as active, Watcher(client, shell.name) as idle:
        active.until_text("$").send(type="resize", cols=160, rows=50)
        active.socket.send(b"stty size\r")
        active.until_text("50 160")
        shell.wait(until="finished")
        idle.send(type="resize", cols=60, rows=15)
        idle.send(type="nonsense")
        idle.until_message("error")
        assert shell.result("stty size") == ("50 160\n", 0)
        idle.socket.send(b"stty size\r")
        idle.until_text("15 60")


def test_the_size_goes_to_the_viewer_who_stays_and_then_back(shell, client):
    def size():
        return shell.status().cols, shell.status().rows

    with Watcher(client, shell.name, cols=100, rows=30) as first:
        assert first.until_message("snapshot")["cols"] == 100
        with Watcher(client, shell.name, cols=60, rows=15) as second:
            second.until_message("snapshot")
            assert size() == (60, 15)
        eventually(lambda: size() == (100, 30))
    eventually(lambda: size() == (120, 40))


def test_a_command_keeps_the_viewers_size_at_which_it_began(shell, client, gate):
    with Watcher(client, shell.name, cols=200, rows=50) as watcher:
        watcher.until_text("$")
        shell.run(f"{gate.command}; stty size", timeout=0)
    with Watcher(client, shell.name, cols=80, rows=24) as other:
        other.until_message("snapshot")
    eventually(lambda: shell.status().cols == 200)
    gate.open()
    assert shell.wait().output == "50 200\n"
    assert shell.result("stty size") == ("40 120\n", 0)


def test_a_commands_stream_has_that_command_alone(shell, client):
    started = shell.run("echo one; read x; echo $x; (exit 3)", timeout=0)
    with Watcher(client, shell.name, command_id=started.command_id) as watcher:
        watcher.socket.send(b"two\r")
        assert watcher.until_message("end")["exit_code"] == 3
        assert watcher.screen.text().split() in (["one", "two", "two"], ["two", "one", "two"])
    shell.run("echo later")
    with Watcher(client, shell.name, command_id=started.command_id) as again:
        again.until_message("end")
        assert again.data == watcher.data


def test_an_offset_gives_every_byte(client):
    client.create_terminal("t", program="seq 400000")
    expected = b"".join(b"%d\r\n" % n for n in range(1, 400_001))
    for offset in (0, 1_234_567):
        with Watcher(client, "t", offset=offset) as watcher:
            assert watcher.until_message("end")["exit_code"] == 0
            assert watcher.data == expected[offset:]


@pytest.mark.parametrize("start", [0, 11, 13, 200_001])
def test_offsets_hold_across_gaps_in_the_recording(client, start):
    kept = {10: "abc", 20: "def", 200_000: "ghi"}
    outputs = [
        {"type": "output", "offset": offset, "time": 1e9, "line": 1, "data": text}
        for offset, text in kept.items()
    ]
    terminal = imported(client, bundle(*outputs, size=300_000)).id
    recording = {at: byte for offset in kept for at, byte in enumerate(kept[offset], offset)}
    expected = {at: byte for at, byte in recording.items() if at >= start}

    with client.terminal(terminal, offset=start) as handle:
        assert (b"".join(handle).decode(), handle.offset) == ("".join(expected.values()), 300_000)
    with client.terminal(terminal, offset=start) as handle:
        first, saved = next(iter(handle)), handle.offset
    with client.terminal(terminal, offset=saved) as handle:
        assert (first + b"".join(handle)).decode() == "".join(expected.values())

    position, seen = start, {}
    with open_stream(client, terminal, {"offset": start}) as socket:
        for frame in socket:
            if isinstance(frame, bytes):
                seen.update(enumerate(frame.decode(), position))
                position += len(frame)
            elif (message := json.loads(frame))["type"] == "skip":
                position = message["offset"]
    assert (seen, position) == (expected, 300_000)


def test_a_stalled_viewer_slows_nothing_and_is_skipped_ahead(shell, client):
    with Watcher(client, shell.name, ack=True) as watcher:
        watcher.until_text("$")
        outcome = shell.run("seq 999999; echo the-$((6*7))", max_chars=10**7)
        is_whole = outcome.output.split() == [*map(str, range(1, 1_000_000)), "the-42"]
        assert (outcome.exit_code, is_whole) == (0, True)
        with Watcher(client, shell.name) as other:
            other.until_text("the-42")
        watcher.send(type="ack", bytes=10**9)
        watcher.until_text("the-42")
        assert len(watcher.of_type("snapshot")) >= 2
        assert len(watcher.data) < 1_000_000
        watcher.until(lambda: "999000" in watcher.screen.lines())


def test_ctrl_c_skips_what_a_slow_viewer_has_yet_to_draw(shell, client):
    with Watcher(client, shell.name, ack=True) as watcher:
        watcher.until_text("$")
        shell.run("seq 100000; echo the-$((6*7)); cat")
        watcher.socket.send(b"\x03")
        eventually(lambda: not shell.status().busy)
        watcher.send(type="ack", bytes=10**9)
        watcher.until_text("the-42")
        assert b"\n70000\r" not in watcher.data


def test_a_read_only_stream_changes_nothing(shell, client):
    with Watcher(client, shell.name, read_only=True) as watcher:
        watcher.socket.send(b"echo no\r")
        watcher.send(type="resize", cols=10, rows=10)
        watcher.until(lambda: len(watcher.of_type("error")) == 2)
        assert {message["code"] for message in watcher.of_type("error")} == {"forbidden"}
        assert (shell.status().cols, len(client.list_commands())) == (120, 0)
        client.delete_terminal(shell.name)
        assert watcher.until_message("end")["deleted"]


@pytest.mark.linux
def test_refusals_do_not_pile_up_for_a_sender_that_does_not_read(client):
    client.create_terminal("t")
    with Watcher(client, "t", read_only=True) as watcher:
        # It is more than a socket holds, so most has been refused when this returns.
        watcher.socket.socket.sendall(Frame(Opcode.BINARY, bytes(99)).serialize(mask=True) * 20_000)
        watcher.socket.send("no JSON")
        watcher.until(lambda: watcher.messages and watcher.messages[-1].get("code") == "invalid")
        assert len(watcher.of_type("error")) < 10_000


@pytest.mark.parametrize(
    ("terminal", "options", "code"),
    [
        ("nope", {}, "not_found"),
        ("t", {"offset": 10**9}, "invalid"),
        ("t", {"x": 1}, "invalid"),
        ("t", {"cols": 80}, "invalid"),
        ("t", {"cols": 80, "rows": 9, "read_only": True}, "forbidden"),
    ],
)
def test_a_bad_query_is_refused(client, terminal, options, code):
    client.create_terminal("t")
    with Watcher(client, terminal, **options) as watcher:
        assert watcher.until_message("error")["code"] == code


def test_commands_are_marked_where_they_start_and_end(shell, client):
    shell.run("echo before")
    with Watcher(client, shell.name) as watcher:
        watcher.until_text("before")
        shell.run("echo one; false")
        shell.run("echo two")
        seen = []
        for count in range(1, 5):
            mark = watcher.until(lambda n=count: len(watcher.of_type("command")) == n).messages[-1]
            seen.append((mark["ended"], watcher.screen.text().splitlines()[-1]))
        assert seen == [
            (False, "$ echo one; false"),
            (True, "one"),
            (False, "$ echo two"),
            (True, "two"),
        ]
        assert watcher.of_type("command")[1]["command"]["exit_code"] == 1


def test_a_late_viewer_of_a_command_sees_the_lines_above_its_counter(shell, client):
    counting = shell.run(r"echo HEAD; seq 200000 | tr '\n' '\r'; read x")
    with Watcher(client, shell.name, command_id=counting.command_id) as watcher:
        assert watcher.until_text("200000").screen.text() == "HEAD\n200000"


def test_a_late_viewer_of_a_full_screen_command_sees_no_earlier_one(shell, client):
    shell.run("echo earlier")
    started = shell.run(r"echo own; printf '\033[?1049hfull'; read x; printf '\033[?1049lafter'")
    with Watcher(client, shell.name, command_id=started.command_id) as watcher:
        watcher.until_text("full").socket.send(b"\r")
        watcher.until_message("end")
        assert watcher.screen.text() == "own\nafter"
