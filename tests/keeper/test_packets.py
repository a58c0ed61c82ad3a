import random
import zlib

import pytest

from jupyter_pty.keeper.portable.packets import (
    LARGEST,
    Compressor,
    Garbled,
    Kind,
    Packet,
    PacketReader,
)


def test_a_flood_is_compressed_while_that_pays():
    lines, noise = b"a line\r\n" * (LARGEST // 8), random.Random(0).randbytes(LARGEST)
    pieces, compressor = [b"key", lines, lines, noise, *[lines] * 33], Compressor()
    packets = [compressor.packet(3, piece) for piece in pieces]
    assert [n for n, each in enumerate(packets) if each.kind == Kind.COMPRESSED] == [1, 2, 36]
    read = PacketReader().feed(b"".join(packet.encode() for packet in packets))
    assert read == [Packet(Kind.DATA, 3, piece) for piece in pieces]


@pytest.mark.parametrize("data", [b"text", zlib.compress(bytes(10**6)), zlib.compress(b"cut")[:-2]])
def test_what_does_not_unpack_to_a_packet_is_garbled(data):
    with pytest.raises(Garbled):
        PacketReader().feed(Packet(Kind.COMPRESSED, 1, data).encode())
