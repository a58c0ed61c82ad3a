"""The keeper of Windows."""

import os
import socket
import sys

assert sys.platform == "win32"

from jupyter_pty.keeper.keeper import Keeper, Kept
from jupyter_pty.keeper.messages import Message
from jupyter_pty.keeper.windows.console import Console
from jupyter_pty.keeper.windows.relay import PumpedRelay
from jupyter_pty.state.paths import StateFolder
from jupyter_pty.system.windows import daemons


class WindowsKeeper(Keeper):
    def __init__(self, listener: socket.socket, folder: StateFolder) -> None:
        super().__init__(listener, folder, daemons.Selector())

    def _start_host(self, argv: list[str], env: dict[str, str], lock: int) -> None:
        daemons.spawn(argv, stdin=lock, env=env)

    def _spawn(self, launch: Message, label: object) -> Kept:
        env, is_login = {"TERM": "xterm-256color"} | launch["env"], launch["is_login"]
        console = Console(
            launch["argv"], env, launch["cwd"], launch["cols"], launch["rows"], is_login
        )
        relay = PumpedRelay(console.pumps, console, self._selector)
        about = {"job": (os.getpid(), int(console.job)), "is_login": is_login}
        return Kept(console.pid, relay, label, console.end, about)
