"""The shell, folder and variables that jupyter_server_terminals would give a new terminal."""

import os
import shlex
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from jupyter_pty.errors import PtyError
from jupyter_pty.system.command_lines import join_for_windows

if TYPE_CHECKING:
    from jupyter_server_terminals.terminalmanager import TerminalManager

_join = join_for_windows if sys.platform == "win32" else shlex.join


@dataclass(frozen=True)
class Launch:
    shell: str
    cwd: str
    env: dict[str, str]


def plan_launch(manager: "TerminalManager", root: str, request: Mapping[str, Any]) -> Launch:
    """The manager's shell already follows `terminado_settings` and the rule for `-l`."""
    options = {**manager.term_settings, "shell_command": manager.shell_command, **request}
    try:
        return Launch(
            shell=_join(options["shell_command"]),
            cwd=_folder(options.get("cwd", "."), root),
            env=manager.make_term_env(**options),
        )
    except TypeError as error:
        raise PtyError("invalid", f"An option of the terminal is malformed: {error}.") from None


def _folder(given: str, root: str) -> str:
    """`given` below the server's working folder, or else its root, or else that folder itself."""
    for candidate in (given, os.path.join(root, given), "."):
        try:
            if os.path.isdir(folder := os.path.realpath(candidate)):
                return folder
        except (OSError, ValueError):  # The server's folder is gone, or the name holds a NUL.
            continue
    return root
