"""Commands that a shell was given while the disk refused writes.

A next host reads their output again from the spool, but the spool does not say what was run. So
each is noted in the keeper's memory, with the offset at which it was offered.
"""

from collections import deque
from collections.abc import Iterator
from typing import Any

from jupyter_pty.history import History
from jupyter_pty.history.records import CommandRecord
from jupyter_pty.history.writer import RETRY_ROWS
from jupyter_pty.host.link.stream import KeeperStream
from jupyter_pty.host.shell.driver import ShellDriver


class UnstoredOffers:
    def __init__(
        self, history: History, terminal_id: str, process: object, stream: KeeperStream
    ) -> None:
        self._history, self._stream, self._process = history, stream, f"{terminal_id}/{process}"
        own = [note for note in history.notes.values() if note["process"] == self._process]
        self._kept = deque[dict[str, Any]](sorted(own, key=lambda note: note["number"]))
        self._ahead = deque(note for note in self._kept if note["offset"] >= stream.offset)

    def note(self, number: int, command: CommandRecord | None) -> None:
        """`number` is that of the input that makes the offer. No command is one of our own."""
        note = {"process": self._process, "offset": self._stream.offset, "number": number}
        self._kept.append(note | {"command": command and dict(vars(command))})
        self._history.save_note(f"{self._process}/{number}", self._kept[-1])
        if len(self._kept) > RETRY_ROWS:
            self._forget_oldest()

    def between(self, data: bytes, shell: ShellDriver | None) -> Iterator[bytes]:
        """The stream's latest output in pieces, between which the shell gets its offers again."""
        while self._kept and self._kept[0]["offset"] < self._stream.acknowledged:
            self._forget_oldest()
        while (
            shell and self._ahead and (later := self._stream.offset - self._ahead[0]["offset"]) >= 0
        ):
            before, data = data[: len(data) - later], data[len(data) - later :]
            yield before
            note = self._ahead.popleft()
            shell.offer_again(note["number"], note["command"] and CommandRecord(**note["command"]))
        yield data

    def _forget_oldest(self) -> None:
        self._history.forget_note(f"{self._process}/{self._kept.popleft()['number']}")
