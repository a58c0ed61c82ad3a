"""The output of real programs."""

import fcntl
import os
import struct
import subprocess
import termios

import pytest

from jupyter_pty.term.transcript import Transcript
from tests.support.needs import outside_data, program

STREAMS = [
    "cjk.80x24",
    "emoji.120x40",
    "gcc.80x24",
    "htop.80x24",
    "pip.80x24",
    "rich.80x24",
    "tqdm.80x24",
    "tqdmnest.80x24",
]


def comparable(text):
    return [line.expandtabs().rstrip() for line in text.rstrip().split("\n")]


@pytest.mark.parametrize("bulk", [True, False])
@pytest.mark.parametrize("stream", STREAMS)
def test_a_recorded_stream_gives_the_history_that_tmux_keeps(stream, bulk):
    folder = outside_data("streams")
    cols, rows = map(int, stream.partition(".")[2].split("x"))
    transcript = Transcript(cols, rows, bulk=bulk)
    transcript.feed((folder / f"{stream}.bin").read_bytes())
    transcript.seal()
    expected = (folder / f"{stream}.transcript").read_text(encoding="utf-8")
    assert comparable(transcript.take().decode()) == comparable(expected)


def test_a_full_screen_program_that_is_still_up_adds_nothing():
    transcript = Transcript(80, 24)
    transcript.feed((outside_data("streams") / "htop-open.80x24.bin").read_bytes())
    assert (transcript.alternate, transcript.tail()) == (True, "before\n")


def type_into_bash(keys, cols, home):
    """What bash prints from its first prompt until it has run the typed line."""
    master, slave = os.openpty()
    fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("4H", 24, cols, 0, 0))
    env = {
        "TERM": "xterm-256color",
        "PS1": "$ ",
        "PROMPT_COMMAND": "printf %%",
        "HOME": str(home),
        "INPUTRC": os.devnull,
    }
    argv = [program("bash"), "--norc", "-i"]
    bash = subprocess.Popen(
        argv, stdin=slave, stdout=slave, stderr=slave, env=env, start_new_session=True
    )

    def read_until(end):
        output = b""
        while not output.endswith(end):
            output += os.read(master, 1)
        return output.removesuffix(end)

    try:
        read_until(b"$ ")
        os.write(master, keys.encode() + b"\r")
        return b"$ " + read_until(b"%")
    finally:
        bash.kill()
        bash.wait()
        os.close(master)
        os.close(slave)


LEFT, START, DELETE, RUB_OUT, KILL = "\x02", "\x01", "\x04", "\x7f", "\x0b"
LONG = "one two three four five six seven eight"


@pytest.mark.parametrize("cols", [12, 20, 23])
@pytest.mark.parametrize(
    ("keys", "line"),
    [
        (f": {LONG}", f": {LONG}"),
        (": 0123456789abcdef", ": 0123456789abcdef"),
        (f"{LONG}{START}: new ", f": new {LONG}"),
        (f"gone: {LONG}{START}{DELETE * 4}", f": {LONG}"),
        (f": {LONG}{RUB_OUT * 32}!", ": one two!"),
        (f": {LONG}{LEFT * 32}{KILL}", ": one two"),
        (f": {LONG}{LEFT * 21}{RUB_OUT * 4}4", ": one two three 4 five six seven eight"),
    ],
)
def test_a_line_edited_in_bash_across_a_wrap(keys, line, cols, tmp_path):
    transcript = Transcript(cols, 24)
    transcript.feed(type_into_bash(keys, cols, tmp_path))
    transcript.seal()
    assert transcript.take().decode() == f"$ {line}\n"
