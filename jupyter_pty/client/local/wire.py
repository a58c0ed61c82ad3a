"""Requests to the local host as bytes, and its replies as values.

The host always answers with a length and a JSON body, so this much HTTP is enough; a general
client would take longer to import than a command takes to run.
"""

import json
import re
from collections.abc import Mapping
from typing import Any

from jupyter_pty.caller import Caller
from jupyter_pty.client import versions
from jupyter_pty.client.bodies import encode_body
from jupyter_pty.errors import PtyError
from jupyter_pty.version import __version__

_END_OF_HEAD = b"\r\n\r\n"
_LENGTH = re.compile(rb"\r\nContent-Length: (\d+)")
_VERSION = re.compile(rb"\r\nX-Pty-Version: (\S+)")


def call(arguments: Mapping[str, Any], caller: Caller) -> dict[str, Any]:
    process = caller.process and vars(caller.process)
    return {"arguments": arguments, "caller": vars(caller) | {"process": process}}


def encode_request(path: str, payload: Mapping[str, Any]) -> bytes:
    body = encode_body(payload)
    head = f"POST {path} HTTP/1.1\r\nHost: pty\r\nContent-Length: {len(body)}"
    return head.encode() + _END_OF_HEAD + body


class Reply:
    """Gathers one reply from what a socket gives."""

    def __init__(self) -> None:
        self._received = bytearray()
        self._body_start = 0
        self._end: int | None = None

    def add(self, data: bytes) -> bool:
        """Whether the reply is now whole."""
        if not data:
            raise ConnectionError("the host closed the connection")
        self._received += data
        if self._end is None and (at := self._received.find(_END_OF_HEAD)) >= 0:
            length = _LENGTH.search(self._received, 0, at)
            self._body_start = at + len(_END_OF_HEAD)
            self._end = self._body_start + (int(length[1]) if length else 0)
        return self._end is not None and len(self._received) >= self._end

    def parts(self) -> tuple[bytes, bytes]:
        return bytes(self._received[: self._body_start]), bytes(self._received[self._body_start :])


def was_turned_away(head: bytes, body: bytes) -> bool:
    """Whether an exiting host did nothing with the call, which the next host can then have."""
    return head.startswith(b"HTTP/1.1 503") and json.loads(body).get("retry") is True


def decode_reply(head: bytes, body: bytes) -> dict[str, Any]:
    version = found[1].decode() if (found := _VERSION.search(head)) else __version__
    return result_of(json.loads(body), head.startswith(b"HTTP/1.1 200"), version)


def result_of(reply: dict[str, Any], is_result: bool, version: str) -> dict[str, Any]:
    if is_result:
        return reply
    if reply["code"] == "invalid":
        reply["message"] += versions.about_host(version)
    raise PtyError.from_json(reply)
