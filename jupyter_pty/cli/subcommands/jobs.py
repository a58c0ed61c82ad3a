"""`jobs`, once or kept current."""

import sys
import time

from jupyter_pty.cli.invocation import Invocation
from jupyter_pty.cli.render import renderable

_REFRESH = 2.0


def jobs(invocation: Invocation) -> int:
    client, arguments = invocation.client, invocation.arguments
    follows = arguments.pop("follow", False)
    if follows and sys.stdout.isatty() and not invocation.json:
        from rich.live import Live

        with Live(auto_refresh=False) as live:
            while True:
                live.update(renderable(client.list_jobs(**arguments)), refresh=True)
                time.sleep(_REFRESH)
    while True:
        invocation.show(client.list_jobs(**arguments))
        if not follows:
            return 0
        time.sleep(_REFRESH)
