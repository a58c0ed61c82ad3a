"""`ask`: the inspector's answer, printed as the model writes it."""

import json

from jupyter_pty.cli.invocation import Invocation, tell, write
from jupyter_pty.cli.render.footnotes import CUT_OFF
from jupyter_pty.cli.render.wording import harmless
from jupyter_pty.errors import PtyError


def ask(invocation: Invocation) -> int:
    if invocation.json:
        invocation.show(invocation.client.ask_inspector(**invocation.arguments))
    else:
        _print_answer(invocation)
    return 0


def _print_answer(invocation: Invocation) -> None:
    from websockets.exceptions import ConnectionClosed

    from jupyter_pty.client.streams.opening import open_answer

    last = "\n"
    try:
        with open_answer(invocation.client) as stream:
            stream.send(json.dumps(invocation.arguments))
            while (frame := json.loads(stream.recv()))["type"] == "text":
                write(harmless(frame["text"]))
                last = frame["text"] or last
    except ConnectionClosed:
        raise PtyError("unavailable", "The answer broke off: the host went away.") from None
    finally:
        if not last.endswith("\n"):
            write("\n")
    if frame["type"] == "error":
        raise PtyError.from_json(frame)
    if frame["cut_off"]:
        tell(CUT_OFF)
