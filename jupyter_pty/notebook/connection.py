"""`%pty connect`: which Jupyter server's terminals this kernel uses in place of its machine's."""

import getpass
import os
import sys
from collections.abc import Sequence

from jupyter_pty.cli.parsing import parse_words
from jupyter_pty.errors import PtyError
from jupyter_pty.notebook.kernel import KernelClient, is_unattended
from jupyter_pty.ops.operation import Parameter

CONNECT_PARAMETERS = {
    "url": Parameter("url", str, None, True, "Its address. Default: JUPYTER_PTY_URL."),
    "token": Parameter(
        "token", str, None, False, "Default: JUPYTER_PTY_TOKEN; without that, you are asked."
    ),
}


def connect(words: Sequence[str], line: str) -> None:
    from jupyter_pty.client.remote.address import token_for

    arguments = parse_words("connect", CONNECT_PARAMETERS, words)
    url = arguments.get("url") or os.environ.get("JUPYTER_PTY_URL")
    if not url:
        raise PtyError("invalid", "connect needs a server's address, as in https://host/user/me.")
    written = token_for(arguments.get("url", ""), arguments.get("token"))
    token = written or token_for(url, None) or os.environ.get("JUPYTER_PTY_TOKEN")
    client = KernelClient(url, token or _ask_for_token())
    count = len(client.list_terminals())  # If this fails, the earlier connection stays.
    client.make_default()
    print(f"Connected to {client.server}, which has {count} terminal{'s' * (count != 1)}.")
    if written and written in line:
        print(
            "The token is in this cell, and will be saved with the notebook. Take it out: "
            "connect reads JUPYTER_PTY_TOKEN, or else asks.",
            file=sys.stderr,
        )


def disconnect(words: Sequence[str]) -> None:
    parse_words("disconnect", {}, words)
    KernelClient.of(None).make_default()
    print("Using this machine's terminals.")


def _ask_for_token() -> str:
    if is_unattended():
        raise PtyError("invalid", "No one can be asked for the token here. Set JUPYTER_PTY_TOKEN.")
    return getpass.getpass("The server's token: ")
