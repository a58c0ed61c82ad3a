"""A message between host and keeper is a line of JSON, perhaps with one descriptor beside it."""

import json
import os
import socket
from typing import Any

Message = dict[str, Any]


def send(connection: socket.socket, message: Message, descriptor: int | None = None) -> None:
    data = json.dumps(message).encode() + b"\n"
    if descriptor is not None:
        data = data[socket.send_fds(connection, [data], [descriptor]) :]
    if data:
        connection.sendall(data)


def receive(connection: socket.socket) -> tuple[Message, int | None]:
    """The only message that is on its way: each side waits for the other before it sends again."""
    data, descriptor = bytearray(), None
    while not data.endswith(b"\n"):
        more, descriptors, _, _ = socket.recv_fds(connection, 2**16, 1)
        if not more:
            raise ConnectionError("the connection closed")
        data += more
        if descriptors:
            descriptor = descriptors[0]
            os.set_inheritable(descriptor, False)
    return json.loads(data), descriptor
