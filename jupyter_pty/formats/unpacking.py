"""A file's bytes, in whatever pieces they come, as lines of text. Memory stays bounded."""

import codecs
import io
import zlib
from collections.abc import Iterator

from jupyter_pty.errors import PtyError

LONGEST_LINE = 64_000_000
GZIP = 16 + zlib.MAX_WBITS

_PIECE = 2**16
_MAGIC_LENGTH = 6
_GZIP_MAGIC = b"\x1f\x8b"
_OTHER_ARCHIVES = {
    b"PK\x03\x04": "zip",
    b"\x28\xb5\x2f\xfd": "zstd",
    b"\xfd7zXZ\x00": "xz",
    b"BZh": "bzip2",
}


class Unpacker:
    """Undoes gzip, if the file is that, and counts what comes out."""

    def __init__(self, most_bytes: int) -> None:
        self._most_bytes, self._bytes = most_bytes, 0
        self._start: bytes | None = b""
        self._gzip: zlib._Decompress | None = None

    def feed(self, data: bytes, *, last: bool) -> Iterator[bytes]:
        if self._start is not None:
            data = self._start = self._start + data
            if len(data) < _MAGIC_LENGTH and not last:
                return
            self._recognize(data)
        pieces = (data[at : at + _PIECE] for at in range(0, len(data), _PIECE))
        for piece in self._inflated(data) if self._gzip else pieces:
            self._bytes += len(piece)
            if self._bytes > self._most_bytes:
                raise PtyError(
                    "limit",
                    f"The file holds more than {self._most_bytes // 10**6:,} MB. Raise the setting "
                    "import_mb, then run `jupyter pty host restart`.",
                )
            yield piece
        if last and self._gzip and not self._gzip.eof:
            raise PtyError("invalid", "The file is cut short. Copy or export it again.")

    def _recognize(self, start: bytes) -> None:
        self._start = None
        if start.startswith(_GZIP_MAGIC):
            self._gzip = zlib.decompressobj(GZIP)
        for magic, name in _OTHER_ARCHIVES.items():
            if start.startswith(magic):
                raise PtyError("invalid", f"The file is packed with {name}. Unpack it first.")

    def _inflated(self, data: bytes) -> Iterator[bytes]:
        assert self._gzip is not None
        piece = b""
        # A full piece may have more behind it, though all the input is used.
        while data or (len(piece) == _PIECE and not self._gzip.eof):
            if self._gzip.eof:
                self._gzip = zlib.decompressobj(GZIP)
            try:
                piece = self._gzip.decompress(data, _PIECE)
            except zlib.error as error:
                cause = str(error).rpartition(": ")[2]
                message = f"The file is damaged (gzip: {cause}). Copy or export it again."
                raise PtyError("invalid", message) from None
            data = self._gzip.unused_data if self._gzip.eof else self._gzip.unconsumed_tail
            yield piece


class LineSplitter:
    """UTF-8, or UTF-16 with its byte-order mark as PowerShell writes it, with any line ends."""

    def __init__(self) -> None:
        self._start = b""
        self._decoder: io.IncrementalNewlineDecoder | None = None
        self._unfinished: list[str] = []
        self._length = 0

    def feed(self, data: bytes, *, last: bool) -> list[str]:
        if self._decoder is None:
            data = self._start = self._start + data
            if len(data) < len(codecs.BOM_UTF16) and not last:
                return []
            is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
            kind = _UTF16 if is_wide else _UTF8
            self._decoder = io.IncrementalNewlineDecoder(kind(), translate=True)
        try:
            *lines, rest = self._decoder.decode(data, last).split("\n")
        except UnicodeError:
            fault = "is cut short" if last and not data else "is damaged, or is not UTF-8 text"
            raise PtyError("invalid", f"The file {fault}. Copy or export it again.") from None
        if lines:
            lines[0] = "".join([*self._unfinished, lines[0]])
            self._unfinished, self._length = [], 0
        self._unfinished.append(rest)
        self._length += len(rest)
        if self._length > LONGEST_LINE:
            raise PtyError(
                "limit", f"A line of the file is over {LONGEST_LINE // 10**6} MB, the most allowed."
            )
        return [*lines, "".join(self._unfinished)] if last else lines


# Looked up now, since the host must run on if its environment is removed.
_UTF8, _UTF16 = map(codecs.getincrementaldecoder, ("utf-8-sig", "utf-16"))
