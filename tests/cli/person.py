"""Someone at a terminal: a real pty, and an emulator that shows what they would see."""

import pexpect

from jupyter_pty.term.screen import load_engine


class Person:
    def __init__(self, command, cols=100, rows=20):
        self.child = pexpect.spawn("bash", ["-c", command], dimensions=(rows, cols), timeout=60)
        self.child.delaybeforesend = None
        self.screen = load_engine("pyte").new(cols, rows)
        self.received = b""

    def type(self, keys):
        self.child.send(keys)

    def sees(self, text):
        while text not in self.screen.text():
            assert self._read(), f"it ended without {text!r}:\n{self.screen.text()}"

    def status(self):
        while self._read():
            pass
        return self.child.wait()

    def _read(self):
        try:
            data = self.child.read_nonblocking(2**16)
        except pexpect.EOF:
            return False
        except pexpect.TIMEOUT:
            raise AssertionError(f"nothing more came after:\n{self.screen.text()}") from None
        self.received += data
        self.screen.feed(data)
        return True
