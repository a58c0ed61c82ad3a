"""A request to the keeper, or its reply, is a line of JSON, perhaps with a descriptor beside it."""

import json
import os
import socket
import sys
from collections.abc import Sequence
from typing import Any, NamedTuple

Message = dict[str, Any]


class Received(NamedTuple):
    message: Message
    descriptors: list[int]
    rest: bytes
    """What came after it, where the connection goes on as a terminal's stream."""


def send(connection: socket.socket, message: Message, descriptors: Sequence[int] = ()) -> None:
    data = json.dumps(message).encode() + b"\n"
    if sys.platform != "win32" and descriptors:
        data = data[socket.send_fds(connection, [data], descriptors) :]
    if data:
        connection.sendall(data)


def receive(connection: socket.socket) -> Received:
    data, descriptors, more = bytearray(), list[int](), b""
    while b"\n" not in more:
        if sys.platform == "win32":
            more = connection.recv(2**16)
        else:
            more, beside, _, _ = socket.recv_fds(connection, 2**16, 1)
            descriptors += beside
        if not more:
            raise ConnectionError("the connection closed")
        data += more
    for descriptor in descriptors:
        os.set_inheritable(descriptor, False)
    line, _, rest = data.partition(b"\n")
    return Received(json.loads(line), descriptors, bytes(rest))
