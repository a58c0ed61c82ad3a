"""A request to the keeper, or its reply, is a line of JSON, perhaps with descriptors beside it."""

import json
import os
import socket
from collections.abc import Sequence
from typing import Any

Message = dict[str, Any]


def send(connection: socket.socket, message: Message, descriptors: Sequence[int] = ()) -> None:
    data = json.dumps(message).encode() + b"\n"
    if descriptors:
        data = data[socket.send_fds(connection, [data], descriptors) :]
    if data:
        connection.sendall(data)


def receive(connection: socket.socket) -> tuple[Message, list[int]]:
    """The only message that is on its way: each side waits for the other before it sends again."""
    data, descriptors = bytearray(), []
    while not data.endswith(b"\n"):
        more, beside, _, _ = socket.recv_fds(connection, 2**16, 2)
        if not more:
            raise ConnectionError("the connection closed")
        data += more
        descriptors += beside
    for descriptor in descriptors:
        os.set_inheritable(descriptor, False)
    return json.loads(data), descriptors
