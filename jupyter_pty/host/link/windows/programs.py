"""What `link/programs.py` does, by the rules of Windows."""

import os
import re
from collections.abc import Mapping
from itertools import filterfalse

from jupyter_pty.host.link import programs
from jupyter_pty.system.command_lines import is_cmd, split_for_windows
from jupyter_pty.system.windows.wine import IS_WINE

_SHELL_SYNTAX = re.compile(r"""[|&;<>()$`%^{}@#'\n]""")
_QUOTED = re.compile(r'(?<!\\)"[^"$`%]*(?<!\\)"')
_VERBS = "add|copy|get|import|invoke|move|new|out|read|remove|select|set|start|stop|test|wait|write"
_CMDLET = re.compile(rf"({_VERBS})-\w+|.*\.ps1")
_BUILTINS = {"call", "cat", "cd", "copy", "del", "dir", "echo", "exit", "for", "if", "ls"}
_BUILTINS |= {"md", "mkdir", "move", "pause", "pwd", "set", "sleep", "start", "type", "ver"}
_STARTABLE = (".COM", ".EXE", ".BAT", ".CMD")
_SYSTEM_FOLDERS = ("System32", r"System32\WindowsPowerShell\v1.0", r"System32\OpenSSH")
_MODULES_OF_PWSH = re.compile(
    r"\\(PowerShell\\\d[^\\]*|(Documents|Program Files)\\PowerShell|Microsoft\.PowerShell[^\\]*)"
    r"\\Modules\\?$",
    re.IGNORECASE,
)
_NEEDED = (
    "SYSTEMROOT",
    "SYSTEMDRIVE",
    "WINDIR",
    "COMSPEC",
    "PATHEXT",
    "TEMP",
    "TMP",
    "PROGRAMDATA",
)
"""An agent's client may pass on few variables. Without these, programs fail in obscure ways."""


def default_shell(env: Mapping[str, str]) -> str:
    names = ("pwsh",) if IS_WINE else ("pwsh", "powershell")  # Wine's does nothing but exit.
    found = (name for name in names if find(name, env, ""))
    return next((f"{name} -NoLogo" for name in found), "cmd")


def variables(inherited: Mapping[str, str], cwd: str) -> dict[str, str]:
    """Names that differ only in case are one variable, with the first name and the last value.

    pwsh adds its own modules again, and with them Windows PowerShell could not load its own.
    """
    needed = {name: os.environ[name] for name in _NEEDED if name in os.environ}
    entries, spelling = (*needed.items(), *inherited.items()), dict[str, str]()
    env = {spelling.setdefault(name.upper(), name): value for name, value in entries}
    if name := spelling.get("PSMODULEPATH"):
        env[name] = ";".join(filterfalse(_MODULES_OF_PWSH.search, env[name].split(";")))
    return env


def program_words(line: str, shell: str) -> list[str]:
    if not (is_cmd(shell) or programs.is_powershell(shell)):
        return programs.program_words(line, shell)
    first = "".join(line.split()[:1]).lower()
    is_its_own = first in _BUILTINS or (_CMDLET.fullmatch(first) and not is_cmd(shell))
    if not (is_its_own or _SHELL_SYNTAX.search(_QUOTED.sub("", line))):
        return words_of(line, "program")
    return [shell, "/c", line] if is_cmd(shell) else programs.run_by(shell, line)


def words_of(line: str, what: str) -> list[str]:
    return programs.words_of(line, what, split_for_windows)


def find(name: str, env: Mapping[str, str], cwd: str) -> str | None:
    """A bare name is not looked for in the present folder, where anything may lie."""
    env = {key.upper(): value for key, value in variables(env, cwd).items()}
    if os.path.dirname(name):
        paths = [os.path.join(cwd, os.path.expanduser(name))]
    else:
        folders = [each.strip('"') for each in env.get("PATH", "").split(";")]
        folders += [os.path.join(env.get("SYSTEMROOT", ""), each) for each in _SYSTEM_FOLDERS]
        paths = [os.path.join(each, name) for each in folders if os.path.isabs(each)]
    endings = [each for each in env.get("PATHEXT", "").upper().split(";") if each in _STARTABLE]
    endings = [""] if name.upper().endswith(_STARTABLE) else endings or [*_STARTABLE]
    files = (os.path.normpath(path + ending.lower()) for path in paths for ending in endings)
    # A program of the Store is a link that cannot be followed.
    return next((file for file in files if os.path.lexists(file) and not os.path.isdir(file)), None)
