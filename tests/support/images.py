"""Inline images of one colour."""

import base64
import struct
import zlib


def png(width, height, colour=(0, 0, 255), padding=0):
    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    return b"".join(
        [
            b"\x89PNG\r\n\x1a\n",
            chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)),
            chunk(b"paDd", bytes(padding)),
            chunk(b"IDAT", zlib.compress((b"\0" + bytes(colour) * width) * height)),
            chunk(b"IEND", b""),
        ]
    )


def iterm(data, options=""):
    """As a shell's one-liner sends it: in lines, and without its size."""
    return f"\x1b]1337;File=inline=1;{options}:{base64.encodebytes(data).decode()}\a"


def red_sixel(width, height):
    return f'\x1bPq"1;1;{width};{height}#1;2;100;0;0' + f"#1!{width}~-" * (height // 6) + "\x1b\\"
