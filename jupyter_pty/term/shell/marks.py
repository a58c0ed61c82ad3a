"""Our shell hooks' marks, taken out of a terminal's output.

A mark is `ESC ] 133 ; pty=NONCE.SECRET ; KIND ; TEXT BEL`. The nonce is in the variables that a
shell starts with, which any process can read. The shell makes up the secret, and its first mark
tells it. So no file or program that prints OSC 133 can end a command or forge its exit code.
After `KIND=`, the text is in base64.
"""

import binascii
import contextlib
import re
from dataclasses import dataclass
from typing import NamedTuple

_SECRET = re.compile(rb"((?:\.[0-9a-f]*)?);")
_LONGEST_MARK = 2**20


class Mark(NamedTuple):
    kind: str
    text: bytes


def _read(body: bytes) -> Mark:
    kind, _, text = body.partition(b";")
    if kind.endswith(b"="):
        with contextlib.suppress(binascii.Error):  # Another program's output may be inside it.
            kind, text = kind[:-1], binascii.a2b_base64(text)
    return Mark(kind.decode("ascii", "replace"), text)


@dataclass
class MarkScanner:
    nonce: str
    secret: str | None = None
    held: bytes = b""
    """What may be the start of a mark. It is output after all if the stream ends here."""

    @property
    def whole_nonce(self) -> str:
        return self.nonce + (self.secret or "")

    @property
    def _opening(self) -> bytes:
        return f"\x1b]133;pty={self.nonce}".encode()

    def feed(self, data: bytes) -> list[bytes | Mark]:
        """The output and the marks in `data`, in order."""
        data, self.held = self.held + data, b""
        parts: list[bytes | Mark] = []
        done, searched, opening = 0, 0, self._opening
        while (start := data.find(opening, searched)) >= 0:
            body = start + len(opening)
            end = data.find(b"\a", body, body + _LONGEST_MARK)
            if end < 0 and len(data) < body + _LONGEST_MARK:
                break
            secret = _SECRET.match(data, body)
            # The hooks of version 0.1 have no secret, until an `exec` brings in newer ones.
            if end < 0 or not secret or self.secret not in (None, "", secret[1].decode()):
                # No hook wrote this, or one was cut short: all but the nonce is output.
                parts.append(data[done:start])
                done = searched = secret.end() if secret else body
                continue
            self.secret = secret[1].decode()
            parts += data[done:start], _read(data[secret.end() : end])
            done = searched = end + 1
        else:
            start = self._unfinished_opening(data, done)
        parts.append(data[done:start])
        self.held = data[start:]
        return [part for part in parts if part]

    def _unfinished_opening(self, data: bytes, done: int) -> int:
        escape = data.rfind(b"\x1b", max(done, len(data) - len(self._opening)))
        return escape if escape >= 0 and self._opening.startswith(data[escape:]) else len(data)
