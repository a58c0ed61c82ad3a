"""Bringing the kernel's changes of folder and environment, as by `%cd` and `%env`, to its shell.

Only changes travel, so what commands have set in the shell stays.
"""

import os

from jupyter_pty.client.shells import shell_of
from jupyter_pty.errors import PtyError
from jupyter_pty.models import Outcome, Terminal
from jupyter_pty.notebook import powershell, variables
from jupyter_pty.notebook.kernel import KernelClient
from jupyter_pty.term.quoting import SHELL_NAME, quoted
from jupyter_pty.term.shell import cmd_text

_TERMINALS_OWN = {"PWD", "OLDPWD", "SHLVL", "_", "TERM", "LINES", "COLUMNS"}


def follow_kernel(client: KernelClient, copy: Terminal | None = None) -> str | None:
    """Update the notebook's shell if it is free, or else a copy of it. Gives the shell's notice."""
    own, caller = client.own, client.caller
    terminal = copy or client.own_shell()
    # The kernel's folder and variables mean nothing on another machine, and may be secret.
    if not (own and terminal and variables.shares_files(client, terminal)) or terminal.busy:
        return None
    before = {name: own.env.get(name) for name, _ in own.env.items() ^ caller.env.items()}
    own.first_values = before | own.first_values
    if copy is None and terminal.pid != own.pid:  # A new shell begins as the first one did.
        before = own.first_values
    shell = shell_of(terminal)
    names = [name for name in before if SHELL_NAME.fullmatch(name) and name not in _TERMINALS_OWN]
    lines = [_change(shell, name, before[name], caller.env.get(name)) for name in names]
    if moves := caller.cwd not in (own.folder, terminal.cwd):
        cd = f"cd {quoted(caller.cwd, shell)}"
        lines.append(powershell.go_to(caller.cwd) if shell == powershell.NAME else cd)
    notice = None
    if lines:
        if shell == "cmd":
            outcome = _follow_in_cmd(client, terminal, names, caller.cwd if moves else ".")
        else:
            script = os.fsencode("\n".join(lines))
            outcome = variables.source(client, terminal, script, "%cd and %env")
        if moves and outcome.exit_code != 0:
            raise PtyError("invalid", f"Nothing was run: the shell cannot enter {caller.cwd}.")
        terminal, notice = client.terminal_status(terminal.id), outcome.notice
    if copy is None:
        own.pid, own.folder, own.env = terminal.pid, caller.cwd, caller.env
    return notice


def _follow_in_cmd(
    client: KernelClient, terminal: Terminal, names: list[str], folder: str
) -> Outcome:
    """It can source no script, so the variables go by way of the profile."""
    env = client.caller.env
    client.configure_terminal(
        terminal.id,
        set_env={name: env[name] for name in names if name in env},
        unset_env=[name for name in names if name not in env],
    )
    return client.run_command(cmd_text.cd(folder), terminal.id)


def _change(shell: str, name: str, old: str | None, new: str | None) -> str:
    if shell == powershell.NAME:
        return powershell.change(name, old, new)
    if new is None:
        return f"set -e {name}" if shell == "fish" else f"unset {name}"
    value = quoted(new, shell)
    if name == "PATH" and old and old != new and old in new:
        # The shell's own has more in it: the kernel's Python, or a venv that a command activated.
        before, _, after = new.partition(old)
        value = f'{quoted(before, shell)}"$PATH"{quoted(after, shell)}'
    return f"set -gx {name} {value}" if shell == "fish" else f"export {name}={value}"
