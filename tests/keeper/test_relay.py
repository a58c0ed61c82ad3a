"""The keeper's part in a terminal, with a socket in the place of its PTY."""

import contextlib
import selectors
import socket
from types import SimpleNamespace

import pytest

from jupyter_pty.keeper.portable import relay, spool
from jupyter_pty.keeper.portable.frames import Frame, FrameReader, Kind
from jupyter_pty.keeper.portable.relay import Relay


class Rig:
    def __init__(self, stack):
        self._stack, self._selector = stack, stack.enter_context(selectors.DefaultSelector())
        self.program, pty = self._pair()
        pty.setblocking(False)
        self.relay = Relay(pty.fileno(), self._selector)

    def _pair(self):
        ours, theirs = map(self._stack.enter_context, socket.socketpair())
        ours.setblocking(False)
        return ours, theirs

    def connect(self, offset):
        self.host, theirs = self._pair()
        self.relay.connect(theirs, offset)

    def settle(self):
        while ready := self._selector.select(0):
            ready[0][0].data(ready[0][1])

    def heard(self):
        self.settle()
        return FrameReader().feed(self.host.recv(2**20))


@pytest.fixture
def rig():
    with contextlib.ExitStack() as stack:
        yield Rig(stack)


def test_output_comes_again_from_any_offset_and_the_exit_last(rig):
    rig.connect(0)
    rig.program.send(b"abcdef")
    assert [frame.data for frame in rig.heard()] == [b"abcdef"]
    rig.host.send(Frame(Kind.ACK, 1).encode())
    rig.program.send(b"gh")
    rig.relay.end(7)
    rig.connect(4)
    assert [frame[:3] for frame in rig.heard()] == [
        (Kind.OUTPUT, 0, b"ef"),
        (Kind.OUTPUT, 0, b"gh"),
        (Kind.EXIT, 7, b""),
    ]


def test_input_is_typed_once_and_never_in_part(rig):
    first, second = Frame(Kind.SHELL, 1, b"one").encode(), Frame(Kind.SHELL, 2, b"two").encode()
    rig.connect(0)
    rig.host.send(first + second[:-1])
    rig.connect(0)
    assert rig.relay.delivered[Kind.SHELL] == 1
    rig.host.send(first + second + Frame(Kind.KEYS, 1, b"!").encode())
    rig.settle()
    assert rig.program.recv(99) == b"onetwo!"


def test_a_full_spool_holds_its_program_back_and_cuts_nothing(rig, monkeypatch):
    monkeypatch.setattr(spool, "LIMIT", 1000)
    for piece in (b"a" * 1000, b"b"):
        rig.program.send(piece)
        rig.settle()
    assert rig.relay.spool.end == 1000
    rig.connect(0)
    assert [frame.data for frame in rig.heard()] == [b"a" * 1000]
    rig.host.send(Frame(Kind.ACK, 1000).encode())
    assert [frame.data for frame in rig.heard()] == [b"b"]


def test_input_for_a_program_that_has_ended_is_not_waited_on(rig):
    """A PTY whose other side is closed is always ready, and so would keep the keeper spinning."""
    rig.connect(0)
    rig.relay.end(0)
    rig.relay.type(bytes(2**22))
    rig.relay.step()
    assert [frame.kind for frame in rig.heard()] == [Kind.EXIT]
    with pytest.raises(BlockingIOError):
        rig.program.recv(1)


def test_a_flood_is_gathered_until_it_pauses_or_the_host_asks(rig, monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: 5.0, time=lambda: 0.0, sleep=lambda _: None)
    monkeypatch.setattr(relay, "time", clock)
    rig.connect(0)

    def flood():
        rig.program.send(bytes(40_000))
        with pytest.raises(BlockingIOError):
            rig.heard()

    flood()
    rig.host.send(Frame(Kind.SYNC, 1).encode())
    assert [frame.kind for frame in rig.heard()] == [Kind.OUTPUT, Kind.SYNCED]
    flood()
    due = rig.relay.wakes_at
    clock.monotonic = lambda: due
    rig.relay.step()
    assert [frame.data for frame in rig.heard()] == [bytes(40_000)]
