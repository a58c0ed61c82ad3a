"""Our own format: a record to a line, as JSON. docs/reference/formats.md describes it."""

import base64
import json
from collections.abc import Iterator
from typing import Any

from jupyter_pty.errors import PtyError
from jupyter_pty.formats import records
from jupyter_pty.formats.checking import Damaged, checked, parse_json
from jupyter_pty.formats.records import Record, Remark

FORMAT, VERSION = "jupyter-pty-bundle", 1

_TYPES: dict[str, type[Record]] = {
    "output": records.Output,
    "resize": records.Resize,
    "lines": records.Lines,
    "command": records.Command,
    "checkpoint": records.Checkpoint,
    "end": records.End,
}
_NAMES = {kind: name for name, kind in _TYPES.items()}
_encode = json.JSONEncoder(separators=(",", ":"), default=vars).encode


class BundleWriter:
    def __init__(self) -> None:
        self._count = 0

    def line(self, record: Record) -> str:
        if isinstance(record, records.Header):
            return _encode({"format": FORMAT, "version": VERSION, **vars(record)}) + "\n"
        fields = {"type": _NAMES[type(record)], **vars(record)}
        if isinstance(record, records.Output):
            try:
                fields["data"] = record.data.decode()
            except UnicodeDecodeError:
                fields["base64"] = base64.b64encode(fields.pop("data")).decode()
        elif isinstance(record, records.End):
            fields["records"] = self._count
        self._count += 1
        return _encode(fields) + "\n"


class BundleReader:
    def __init__(self, header: dict[str, Any]) -> None:
        version = header.get("version")
        if type(version) is not int or version < 1:
            raise Damaged("it names no version")
        if version > VERSION:
            raise PtyError(
                "invalid",
                f"The bundle has version {version}, which is newer than the {VERSION} that this "
                "jupyter-pty reads. Upgrade it, then run `jupyter pty host restart`.",
            )
        self.header = checked(records.Header, header)
        self._count = self._commands = self._unknown = 0
        self._next_byte, self._next_line = 0, 1
        self._highest_byte = self._highest_line = 0
        """That any record refers to."""
        self._line_is_open = False
        self._end: records.End | None = None

    def read(self, line: str) -> Iterator[Record]:
        fields = parse_json(line)
        if self._end is not None:
            raise Damaged("it comes after the bundle's end")
        if not isinstance(fields, dict) or not isinstance(fields.get("type"), str):
            raise Damaged("it is no record of a bundle")
        if "base64" in fields:
            try:
                fields["data"] = base64.b64decode(fields["base64"], validate=True)
            except (TypeError, ValueError):
                raise Damaged("'base64' is wrong") from None
        # A later release may add kinds of records which this one can do without.
        if kind := _TYPES.get(fields["type"]):
            record = checked(kind, fields)
            if isinstance(record, records.End):
                self._check_end(record, fields.get("records"))
            else:
                self._check_place(record)
                yield record
        else:
            self._unknown += 1
        self._count += 1

    def finish(self) -> Iterator[Record | Remark]:
        if self._end is None:
            raise PtyError("invalid", "The file is cut short. Copy or export it again.")
        if self._unknown:
            yield Remark(
                f"Records of kinds that this version lacks were left out: {self._unknown}."
            )
        yield self._end

    def _check_place(self, record: Record) -> None:
        line = byte = 0
        match record:
            case records.Output():
                if record.offset < self._next_byte:
                    raise Damaged("its output overlaps what came before")
                byte = self._next_byte = record.offset + len(record.data)
            case records.Lines():
                if self._line_is_open:
                    raise Damaged("the text before it lacks its last newline")
                if record.line < self._next_line:
                    raise Damaged("its lines overlap those that came before")
                self._line_is_open = not record.text.endswith("\n")
                self._next_line = record.line + record.text.count("\n")
                line = self._next_line - 1
            case records.Command():
                in_order = record.echo_line <= record.first_line <= record.last_line + 1
                if not in_order or record.first_byte > record.end_byte:
                    raise Damaged("its command ends before it starts")
                line, byte = record.last_line, record.end_byte
                self._commands += 1
            case records.Checkpoint():
                if record.commands > self._commands:
                    raise Damaged("its checkpoint follows a command that is not there")
                line = record.line
        self._highest_line = max(self._highest_line, line)
        self._highest_byte = max(self._highest_byte, byte)

    def _check_end(self, end: records.End, count: object) -> None:
        if count != self._count:
            raise Damaged(f"the bundle has {self._count:,} records, but its end counts otherwise")
        if self._highest_line > end.lines or self._highest_byte > end.bytes:
            raise Damaged("a record lies beyond the bundle's end")
        if self._line_is_open and end.lines > self._next_line:
            raise Damaged("a line in the middle lacks its end")
        self._end = end
