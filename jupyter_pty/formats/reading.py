"""Any file that can be imported, fed in pieces, as records. Its content tells its format."""

from collections.abc import Iterator

from jupyter_pty.errors import PtyError
from jupyter_pty.formats import unpacking
from jupyter_pty.formats.asciicast import CastReader, check_version
from jupyter_pty.formats.bundle import FORMAT, BundleReader
from jupyter_pty.formats.checking import Damaged, parse_json
from jupyter_pty.formats.i4z import is_i4z, read_i4z
from jupyter_pty.formats.records import Record, Remark
from jupyter_pty.formats.unpacking import LineSplitter, Unpacker
from jupyter_pty.term.screen import Engine

_KNOWN = "a jupyter-pty bundle, an asciicast and a bundle of i4z-terminal-mcp"


class FileReader:
    """Gives a `Header` first and an `End` last, unless it raises `PtyError` before.

    `now` is the time of a file that gives none.
    """

    def __init__(self, engine: Engine, most_bytes: int, now: float) -> None:
        self._engine, self._now = engine, now
        self._unpacker, self._splitter = Unpacker(most_bytes), LineSplitter()
        self._line = 0
        self._reader: BundleReader | CastReader | None = None
        self._document: list[str] | None = None
        """The lines of a file that is one JSON value, which can only be read whole."""
        self._document_length = 0

    def feed(self, data: bytes) -> Iterator[Record | Remark | None]:
        """None stands for work that gave no record, so that a caller can take turns with others."""
        for piece in self._unpacker.feed(data, last=False):
            yield from self._read(self._splitter.feed(piece, last=False))
            yield None

    def finish(self) -> Iterator[Record | Remark]:
        for piece in self._unpacker.feed(b"", last=True):
            yield from self._read(self._splitter.feed(piece, last=False))
        yield from self._read(self._splitter.feed(b"", last=True), may_be_cut=True)
        if self._reader is not None:
            yield from self._reader.finish()
        elif self._document is None:
            raise PtyError("invalid", "The file is empty.")
        else:
            try:
                yield from self._read_document(parse_json("\n".join(self._document)))
            except Damaged as fault:
                raise PtyError("invalid", f"The file is damaged or cut short: {fault}.") from None

    def _read(self, lines: list[str], *, may_be_cut: bool = False) -> Iterator[Record]:
        for line in lines:
            self._line += 1
            try:
                if self._document is not None:
                    self._gather(line)
                elif line := line.strip():
                    yield from self._reader.read(line) if self._reader else self._begin(line)
            except Damaged as fault:
                state = "damaged or cut short" if may_be_cut else "damaged"
                message = f"The file is {state} at line {self._line:,}: {fault}."
                raise PtyError("invalid", message) from None

    def _begin(self, line: str) -> Iterator[Record]:
        if line.startswith("#"):
            return
        if not line.startswith("{"):
            raise _unknown()
        try:
            first = parse_json(line)
        except Damaged:
            if '"version"' in line:
                raise
            first = {}
        if first.get("format") == FORMAT:
            self._reader = BundleReader(first)
        elif type(first.get("version")) is int:
            self._reader = CastReader(first, self._engine, self._now)
        else:
            self._document = []
            self._gather(line)
            return
        yield self._reader.header

    def _gather(self, line: str) -> None:
        assert self._document is not None
        self._document.append(line)
        self._document_length += len(line) + 1
        if self._document_length > unpacking.LONGEST_LINE:
            raise PtyError(
                "limit",
                f"The file is one JSON document of over {unpacking.LONGEST_LINE // 10**6} MB, "
                "the most allowed. Only our own bundles and asciicasts can be larger.",
            )

    def _read_document(self, document: dict[str, object]) -> Iterator[Record | Remark]:
        if is_i4z(document):
            return read_i4z(document, self._engine, self._now)
        if document.get("version") == 1 and "stdout" in document:
            check_version(1)
        raise _unknown()


def _unknown() -> PtyError:
    return PtyError("invalid", f"The file is none of those that can be imported: {_KNOWN}.")
