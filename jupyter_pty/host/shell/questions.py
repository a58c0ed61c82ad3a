"""Asking a shell's line editor about itself, with a key that our hooks have bound."""

import os
from collections.abc import Callable
from urllib.parse import unquote_to_bytes

from jupyter_pty.host.changes import Changes
from jupyter_pty.host.pty import Pty
from jupyter_pty.term.marks import Mark

_PATIENCE = 3.0


class Questions:
    def __init__(self, changes: Changes, pty: Pty) -> None:
        self._changes, self._pty = changes, pty
        self.on_variables: Callable[[dict[str, str]], None] = lambda _: None
        """Gets all that the shell reports, asked or not."""
        self._length: int | None = None
        self._report = bytearray()
        self._variables: dict[str, str] | None = None

    async def typed_length(self, key: bytes) -> int | None:
        """How many characters the line holds; None if the editor does not answer."""
        self._length = None
        self._pty.write(key)
        await self._changes.until(lambda: self._length is not None, _PATIENCE)
        return self._length

    async def variables(self, ask: Callable[[], None]) -> dict[str, str] | None:
        self._variables = None
        ask()
        await self._changes.until(lambda: self._variables is not None, _PATIENCE)
        return self._variables

    def answer(self, mark: Mark) -> None:
        if mark.kind == "L":
            self._length = int(mark.text) if mark.text.isdigit() else None
        elif mark.kind == "K":
            name, _, value = os.fsdecode(mark.text).partition("=")
            self.on_variables({name: value})
        elif mark.text:
            self._report += mark.text
        else:
            entries = (os.fsdecode(unquote_to_bytes(e)) for e in bytes(self._report).split(b","))
            self._variables = dict(entry.split("=", 1) for entry in entries if "=" in entry)
            self._report.clear()
            self.on_variables(self._variables)
