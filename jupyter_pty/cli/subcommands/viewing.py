"""`attach` and `replay`, which need a tty."""

from jupyter_pty.cli.invocation import Invocation, has_own_tty
from jupyter_pty.errors import PtyError

DETACH_KEY = "C-\\"


def attach(invocation: Invocation) -> int:
    """Use a terminal from this one. `Ctrl-\\` detaches, and leaves it running.

    With no name, it asks which. If no other runs, it opens a shell in this folder.
    """
    if invocation.json or not has_own_tty():
        raise PtyError(
            "invalid", "attach needs a tty and has no JSON. `read --follow` suits a pipe."
        )
    from jupyter_pty.cli.interactive.attach import attach_to

    return attach_to(invocation, **{"detach_key": DETACH_KEY, **invocation.arguments})


def replay(invocation: Invocation) -> int:
    """Play a terminal or one command back here.

    Space pauses, `+` and `-` change the speed, `]` skips to the next checkpoint and `q` leaves.
    """
    if invocation.json or not has_own_tty():
        raise PtyError("invalid", "replay needs a tty. `recording` gives its frames as data.")
    if invocation.arguments.get("speed", 1) < 0.001:
        raise PtyError("invalid", "--speed takes a number of 0.001 or more.")
    from jupyter_pty.cli.interactive.replay import play

    play(invocation.client, **invocation.arguments)
    return 0
