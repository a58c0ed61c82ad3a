import base64

import pytest

from jupyter_pty.term.framing import MAX_IMAGE
from jupyter_pty.term.queries import QueryFilter
from jupyter_pty.term.screen import load_engine
from tests.support.images import iterm, png, red_sixel

SIZE = 40, 12
JPEG = b"\xff\xd8\xff\xe0\0\4ab\xff\xc0\0\x11\x08\0\x30\0\x10" + bytes(20)
ENCODED = base64.b64encode(png(32, 32)).decode()
PARTS = ["MultipartFile=inline=1", f"FilePart={ENCODED[:9]}", f"FilePart={ENCODED[9:]}", "FileEnd"]
IMAGES = {
    "sixel": (red_sixel(20, 36), 3),
    "sixel of no stated size": ("\x1bPq~-\r\n~-~-\x1b\\", 2),
    "png": (iterm(png(64, 64, padding=30_000)), 4),
    "jpeg": (iterm(JPEG), 3),
    "gif": (iterm(b"GIF89a\x10\0\x50\0" + bytes(20)), 5),
    "too wide": (iterm(png(3200, 320)), 2),
    "too tall": (iterm(png(8, 1600)), 11),
    "in cells": (iterm(png(8, 8), "height=7"), 7),
    "in percent": (iterm(png(8, 8), "width=25%"), 5),
    "in a box": (iterm(png(8, 8), "width=32px;height=9"), 2),
    "stretched": (iterm(png(8, 8), "width=32px;height=9;preserveAspectRatio=0"), 9),
    "in parts": ("".join(f"\x1b]1337;{part}\a" for part in PARTS), 2),
}


def filtered(data, **options):
    viewer = QueryFilter(**options)
    return b"".join(viewer.feed(data[at : at + 7], SIZE) for at in range(0, len(data), 7))


@pytest.mark.parametrize(("image", "rows"), IMAGES.values(), ids=IMAGES)
def test_an_image_takes_the_same_rows_everywhere_and_returns_in_a_snapshot(image, rows):
    data = f"ab{image}".encode()
    host, plain = (load_engine(None).new(*SIZE) for _ in range(2))
    host.feed(data)
    plain.feed(filtered(data))
    assert host.caret == plain.caret == (rows - 1, 2)
    assert host.text() == plain.text() and host.text().startswith("ab[image ")
    drawn = filtered(data, shows_images=True)
    assert drawn == data or f";height={rows}".encode() in drawn
    assert drawn in filtered(host.snapshot(images=True), shows_images=True)
    assert len(host.snapshot()) < 200


@pytest.mark.parametrize(
    "image",
    [iterm(b"no image"), iterm(JPEG[:12]), iterm(png(8, 8), "height=9999"), red_sixel(10**8, 6)],
    ids=["unknown", "cut short", "endless", "vast"],
)
def test_what_cannot_be_drawn_leaves_its_label(image):
    shown = filtered(image.encode(), shows_images=True)
    assert shown == filtered(image.encode()) and shown.startswith(b"[image ") and len(shown) < 30


def test_downloads_and_overlong_images_are_dropped():
    viewer = QueryFilter(shows_images=True)
    pieces = [
        b"a\x1b]1337;File=:AAAA\a\x1bPq",
        *[b"~" * 2**16] * (MAX_IMAGE // 2**16 + 2),
        b"\x1b\\b",
    ]
    assert b"".join(map(viewer.feed, pieces)) == b"ab"
