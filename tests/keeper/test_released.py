"""Taking over from the keeper of version 0.1, which is played here."""

import base64
import socket
from concurrent.futures import ThreadPoolExecutor

from jupyter_pty.keeper import messages
from jupyter_pty.keeper.released import ReleasedKeeper
from jupyter_pty.state import paths


def test_a_large_private_history_is_read_in_large_pieces(tmp_path, monkeypatch):
    """That keeper gives it once, and gives up on a reader that takes 15 seconds."""
    history, reads = bytes(2**18), []
    for name in ("recv", "recv_into"):
        read = getattr(socket.socket, name)

        def counted(self, *arguments, read=read):
            reads.append(None)
            return read(self, *arguments)

        monkeypatch.setattr(socket.socket, name, counted)

    def play(listener):
        listener.setblocking(True)
        with listener.accept()[0] as host:
            messages.receive(host)
            messages.send(host, {"children": {}, "bequest": base64.b64encode(history).decode()})
            messages.send(host, {"pid": 5, "exit_code": 7})

    with paths.listen(tmp_path / "keeper-0.1.sock") as listener, ThreadPoolExecutor(1) as pool:
        pool.submit(play, listener)
        released = ReleasedKeeper(paths.StateFolder(tmp_path), {})
    with released.connection:
        assert (released.next_exit(), released.next_exit()) == ((5, 7), None)
    assert released.private_history == history
    assert len(reads) < 1000
