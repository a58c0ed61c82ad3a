"""A shell's latest marks, left with the keeper as soon as they are read.

History is committed up to 100 ms later. If a host dies in between, the next one learns here that a
command has ended, and with which exit code, or that the shell is waiting to be sent one.
"""

from collections.abc import Callable, Mapping
from typing import Any

from jupyter_pty.term.marks import Mark

SENDING = "Y"
"""The host's own mark: it is about to write a payload. Its text is the command's id, if any."""

_KINDS = {"A", "B", "C", "D", "R", "S", SENDING}
_KEPT = 32
_LONGEST_TEXT = 8192


def noted_marks(notes: Mapping[str, Any]) -> list[tuple[int, Mark]]:
    """What the last host had read, oldest first, with each mark's number."""
    stored = sorted(
        each for key, batch in notes.items() if key.startswith("marks") for each in batch
    )
    # Of the older ones, some have been overwritten.
    return [(n, Mark(kind, text.encode("latin-1"))) for n, kind, text in stored[-_KEPT:]]


class Ledger:
    def __init__(self, leave: Callable[[str, Any], None], notes: Mapping[str, Any]) -> None:
        self._leave = leave
        self.earlier = noted_marks(notes)
        self._count = self.earlier[-1][0] if self.earlier else 0

    def note(self, marks: list[Mark]) -> list[int]:
        """Their numbers. They go in one write, so that a crash loses all of them or none."""
        numbers, entries = [], []
        for kind, text in marks:
            if kind in _KINDS:
                self._count += 1
                entries.append((self._count, kind, text[:_LONGEST_TEXT].decode("latin-1")))
            numbers.append(self._count)
        if entries:
            self._leave(f"marks{self._count % _KEPT}", entries[-_KEPT:])
        return numbers
