"""`%pty shell on`: `!command` and `lines = !command` run in the notebook's terminal."""

import multiprocessing
import re
import subprocess
import sys
import threading
from collections.abc import Sequence
from types import FrameType
from typing import Any, Literal

from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.text import LSString

from jupyter_pty.cli.parsing import parse_words
from jupyter_pty.client.shells import shell_of
from jupyter_pty.notebook import powershell
from jupyter_pty.notebook.kernel import KernelClient
from jupyter_pty.notebook.options import RunOptions
from jupyter_pty.notebook.results import RunOutcome, short_errors
from jupyter_pty.notebook.running import run
from jupyter_pty.ops.operation import Parameter
from jupyter_pty.term.quoting import quoted

SHELL_PARAMETERS = {
    "state": Parameter("state", Literal["on", "off"], None, True, "Without it, say which it is.")
}

_MOVE = re.compile(r"(^|[\s;&|{])(cd|pushd)\b")
_ONLY_MOVES = re.compile(r"\s*(cd|pushd|popd)\b((?!&&)[^;\n])*;?\s*")
# Through a pipe and with no alias, programs print what they do for IPython: `ls` gives a name a
# line, with no colour or mark.
_PIPED = {
    "bash": "(unalias -a; eval %s) 2>&1 | command cat; (exit ${PIPESTATUS[0]})",
    "zsh": "(unalias -a; eval %s) 2>&1 | command cat; (exit $pipestatus[1])",
    "fish": 'eval %s 2>&1 | command cat; sh -c "exit $pipestatus[1]"',
    powershell.NAME: powershell.PIPED,
    "sh": "(exit $({ { (unalias -a; eval %s) 2>&1 3>&- 4>&-; echo $? >&3; } "
    "| cat >&4; } 3>&1)) 4>&1",
}


def switch(shell: InteractiveShell, words: Sequence[str]) -> None:
    state = parse_words("shell", SHELL_PARAMETERS, words).get("state")
    bang = getattr(shell.system, "__self__", None)
    if state == "on" and not isinstance(bang, _Bang):
        _Bang(shell)
    elif state == "off" and isinstance(bang, _Bang):
        bang.remove()
    elif state is None:
        print("on" if isinstance(bang, _Bang) else "off")


class _Bang:
    """Stands in for the two methods into whose calls IPython turns `!`."""

    def __init__(self, shell: Any) -> None:
        self._shell = shell
        self._system, self._getoutput = shell.system, shell.getoutput
        shell.system, shell.getoutput = self.system, self.getoutput

    def remove(self) -> None:
        self._shell.system, self._shell.getoutput = self._system, self._getoutput

    def system(self, cmd: str) -> None:
        if not self._suits_terminal(sys._getframe(1)):
            self._system(cmd)
        elif (command := self._shell.var_expand(cmd, depth=1)).strip():
            self._shell.user_ns["_exit_code"] = self._run(command, cmd).exit_code

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> object:
        if not self._suits_terminal(sys._getframe(1)):
            return self._getoutput(cmd, split, depth + 1)
        command = self._shell.var_expand(cmd, depth=depth + 1)
        outcome = self._run(command if command.strip() else "true", cmd, captures=True)
        return outcome.lines if split else LSString(outcome.full_output())

    def _suits_terminal(self, frame: FrameType) -> bool:
        """`%pip` and its like mean the kernel's machine, and a pool's lines run side by side."""
        return (
            frame.f_globals is self._shell.user_global_ns
            and threading.current_thread() is threading.main_thread()
            and multiprocessing.parent_process() is None
        )

    def _run(self, command: str, written: str, *, captures: bool = False) -> RunOutcome:
        client = KernelClient()
        with short_errors():
            options = RunOptions(command, written, check=False, captures=captures)
            # Notebooks count on `!cd build && make` leaving them where they were.
            if _MOVE.search(command) and not _ONLY_MOVES.fullmatch(command):
                options.cwd = "."
            if captures:
                shell = shell_of(client.find(None) or client.prepare(None))
                if shell != "cmd":
                    options.command = _PIPED.get(shell, _PIPED["sh"]) % quoted(command, shell)
            outcome = run(client, options, {})
        if outcome.exit_code != 0 and getattr(self._shell, "system_raise_on_error", False):
            self._shell.user_ns["_exit_code"] = outcome.exit_code
            raise subprocess.CalledProcessError(outcome.exit_code or 1, written)
        return outcome
