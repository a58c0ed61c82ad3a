"""asciicast, the format of asciinema. Version 2 times an event from the start, 3 from the last."""

import codecs
import json
import re
from collections import deque
from collections.abc import Iterator
from typing import Any

from jupyter_pty.errors import PtyError
from jupyter_pty.formats import records
from jupyter_pty.formats.checking import Damaged, checked, parse_json
from jupyter_pty.formats.playback import Playback
from jupyter_pty.formats.records import Record, Remark
from jupyter_pty.term.screen import Engine

_SIZE = re.compile(r"\s*(\d{1,9})\s*x\s*(\d{1,9})\s*")
_EXIT_CODE = re.compile(r"-?\d{1,9}")
_TERM = "xterm-256color"
# A cast that was recorded with no tty gives its size as 0.
_DEFAULT_SIZE = {"cols": 80, "rows": 24}
_READ_AHEAD = 50_000
_READ_AHEAD_CHARS = 4_000_000


class CastWriter:
    def __init__(self, version: int, title: str, start: float, cols: int, rows: int) -> None:
        self._version, self._start, self._size = version, start, (cols, rows)
        self._elapsed = 0
        """In whole milliseconds, so that rounding does not add up over intervals."""
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        screen = (
            {"width": cols, "height": rows, "env": {"TERM": _TERM}}
            if version == 2
            else {"term": {"cols": cols, "rows": rows, "type": _TERM}}
        )
        self.header = _line({"version": version, **screen, "timestamp": int(start), "title": title})

    def output(self, time: float, data: bytes) -> str:
        text = self._decoder.decode(data)
        return text and self._event(time, "o", text)

    def resize(self, time: float, size: tuple[int, int]) -> str:
        if size == self._size:
            return ""
        self._size = size
        return self._event(time, "r", f"{size[0]}x{size[1]}")

    def marker(self, time: float, label: str) -> str:
        return self._event(time, "m", label)

    def end(self, exit_code: int | None) -> str:
        rest = self._decoder.decode(b"", final=True)
        lines = rest and self._event(self._start, "o", rest)
        if exit_code is None or self._version == 2:
            return lines
        status = exit_code if exit_code >= 0 else 128 - exit_code
        return lines + self._event(self._start, "x", str(status))

    def _event(self, time: float, code: str, data: str) -> str:
        step = max(0, round((time - self._start) * 1000) - self._elapsed)
        self._elapsed += step
        return _line([(self._elapsed if self._version == 2 else step) / 1000, code, data])


def _line(value: object) -> str:
    return json.dumps(value, ensure_ascii=False) + "\n"


class CastReader:
    """Checking an event is quick and playing it is slow, so the checking runs ahead."""

    def __init__(self, header: dict[str, Any], engine: Engine, now: float) -> None:
        self._version = check_version(header["version"])
        if self._version == 2:
            size = {"cols": header.get("width"), "rows": header.get("height")}
        else:
            size = header["term"] if isinstance(header.get("term"), dict) else {}
        described = {"name": header.get("title") or ""}
        self.header = checked(
            records.Header, {"terminal": described, "created": header.get("timestamp") or now}
        )
        self._start = self._time = self.header.created
        self._playback = Playback(engine, self._checked_size(size))
        self._ahead: deque[tuple[float, str, str | records.Resize]] = deque()
        self._chars_ahead = self._markers = 0
        self._exit_code: int | None = None
        self._has_input = False

    def read(self, line: str) -> Iterator[Record]:
        if line.startswith("#"):
            return
        match parse_json(line):
            case [int() | float() as time, str() as code, data] if 0 <= time < records.LATEST_TIME:
                self._time = (self._start if self._version == 2 else self._time) + time
            case _:
                raise Damaged("it is no event of the form [seconds, code, data]")
        if self._time > records.LATEST_TIME:
            raise Damaged("its time lies thousands of years ahead")
        match code, data:
            case "o" | "m", str():
                self._ahead.append((self._time, code, data))
                self._chars_ahead += len(data)
                self._markers += code == "m"
            case "r", str() if size := _SIZE.fullmatch(data):
                given = {"cols": int(size[1]), "rows": int(size[2])}
                self._ahead.append((self._time, code, self._checked_size(given)))
            case "x", _ if _EXIT_CODE.fullmatch(str(data)):
                self._exit_code = int(data)
            case "i", _:
                self._has_input = True
            case "o" | "m" | "r" | "x", _:
                raise Damaged(f"the data of its {code!r} event is wrong")
        if self._markers > records.MOST_CHECKPOINTS:
            raise PtyError(
                "limit",
                f"An asciicast may have at most {records.MOST_CHECKPOINTS:,} markers. Remove some.",
            )
        while len(self._ahead) > _READ_AHEAD or self._chars_ahead > _READ_AHEAD_CHARS:
            yield from self._play_next()

    def _checked_size(self, size: dict[str, Any]) -> records.Resize:
        defaults = {name: usual for name, usual in _DEFAULT_SIZE.items() if size.get(name) == 0}
        return checked(records.Resize, size | defaults | {"time": self._time})

    def _play_next(self) -> Iterator[Record]:
        time, code, data = self._ahead.popleft()
        self._playback.advance(time)
        if isinstance(data, records.Resize):
            yield from self._playback.resize(data.cols, data.rows)
            return
        self._chars_ahead -= len(data)
        yield from self._playback.write(data) if code == "o" else [self._playback.checkpoint(data)]

    def finish(self) -> Iterator[Record | Remark]:
        while self._ahead:
            yield from self._play_next()
        self._playback.advance(self._time)
        if self._has_input:
            yield Remark("Its recorded keystrokes were dropped, since they may hold passwords.")
        yield from self._playback.finish(self._exit_code)


def check_version(version: int) -> int:
    if version in (2, 3):
        return version
    advice = "Convert it with `asciinema convert`." if version < 2 else "Upgrade jupyter-pty."
    raise PtyError(
        "invalid",
        f"The asciicast has version {version}, which is {'older' if version < 2 else 'newer'} than "
        f"the 2 and 3 that can be imported. {advice}",
    )
