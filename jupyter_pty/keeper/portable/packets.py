"""Many channels over one connection, which may be a tty on which others print too.

Towards the far side each packet is a line of base64, since a relay takes some keys for itself, such
as ssh's `~.`. Back they go as they are, with a checksum that finds any stray text.
"""

import base64
import json
import struct
import zlib
from enum import IntEnum
from typing import List, NamedTuple, Optional

WINDOW = 2**19
"""The most that a channel sends to the host before the host has taken some."""
LARGEST = 2**16
_HEADER = struct.Struct("<2sBIII")
_MAGIC = b"\xf5\xa9"
_FLOOD, _WORTHWHILE, _BETWEEN_TRIES = 2**12, 4, 32


class Kind(IntEnum):
    HELLO = 1
    """From the host: close all channels, print this marker and say who you are."""
    OPEN = 2
    DATA = 3
    CLOSE = 4
    """From the far side it says why, in JSON."""
    CREDIT = 5
    """The host has taken this many more bytes."""
    PING = 6
    COMPRESSED = 7
    """DATA, through zlib. A reader gives it as DATA."""


class Garbled(Exception):
    pass


class Packet(NamedTuple):
    kind: int
    channel: int = 0
    data: bytes = b""

    def encode(self) -> bytes:
        size, checksum = len(self.data), zlib.crc32(self.data, self.channel)
        return _HEADER.pack(_MAGIC, self.kind, self.channel, size, checksum) + self.data

    def as_line(self) -> bytes:
        return base64.b64encode(self.encode()) + b"\n"


class Compressor:
    """For one channel. Most floods shrink tenfold, which costs less than two ttys and a cipher.

    One that shrinks little is also slow to compress, so that is tried only now and then.
    """

    def __init__(self) -> None:
        self._to_pass = 0

    def packet(self, channel: int, data: bytes) -> Packet:
        if len(data) >= _FLOOD:
            self._to_pass -= 1
            if self._to_pass < 0:
                compressed = zlib.compress(data, 1)
                self._to_pass = _BETWEEN_TRIES * (len(compressed) * _WORTHWHILE > len(data))
                if len(compressed) < len(data):
                    return Packet(Kind.COMPRESSED, channel, compressed)
        return Packet(Kind.DATA, channel, data)


def as_json(message: object) -> bytes:
    return json.dumps(message).encode() + b"\n"


def from_line(line: bytes) -> Optional[Packet]:
    try:
        (packet,) = PacketReader(len(line)).feed(base64.b64decode(line))
    except (Garbled, ValueError):
        return None
    return packet


class PacketReader:
    def __init__(self, largest: int = LARGEST) -> None:
        self._unread, self._largest = bytearray(), largest

    def feed(self, data: bytes) -> List[Packet]:
        unread, packets, start = self._unread, [], 0
        unread += data
        while start + _HEADER.size <= len(unread):
            body = start + _HEADER.size
            magic, kind, channel, size, checksum = _HEADER.unpack_from(unread, start)
            if magic != _MAGIC or size > self._largest:
                raise Garbled
            if body + size > len(unread):
                break
            start = body + size
            data = bytes(unread[body:start])
            if zlib.crc32(data, channel) != checksum:
                raise Garbled
            if kind == Kind.COMPRESSED:
                kind, data = Kind.DATA, _decompress(data)
            packets.append(Packet(kind, channel, data))
        del unread[:start]
        return packets


def _decompress(compressed: bytes) -> bytes:
    stream = zlib.decompressobj()
    try:
        data = stream.decompress(compressed, LARGEST + 1)
    except zlib.error as error:
        raise Garbled from error
    if len(data) > LARGEST or not stream.eof:
        raise Garbled
    return data
