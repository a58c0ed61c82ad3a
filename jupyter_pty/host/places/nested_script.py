"""The shell text that brings our hooks to a nested shell.

It may be another user's or on another machine, so they come through the tty, as into a sandbox.
"""

import shlex
from pathlib import Path

from jupyter_pty.host.places import sandbox_script, tty_script
from jupyter_pty.host.shell.hook_scripts import Hooks
from jupyter_pty.term.quoting import quoted
from jupyter_pty.term.shell.dialects import DIALECTS, Dialect, as_one_word, escaped
from jupyter_pty.term.shell.stack import NestedShell


def line(dialect: Dialect, nonce: str) -> str:
    """It changes nothing in a shell that gets no answer. The hooks know it by `__pty_nonce=`."""
    stub = f"__pty_nonce=; exec 4>&1 >/dev/tty; {sandbox_script.stub(nonce)}"
    child = f"/bin/sh -c {quoted(stub, dialect.name)}"
    if dialect.name == "fish":
        return f" {child} $fish_pid | builtin source"
    return f' \\eval "$({child} $$)"'


def answer(shell: NestedShell, hooks: Hooks, near_folder: str) -> bytes:
    """What the stub reads. `near_folder` has the hooks already, if the shell can reach it."""
    dialect, nonce = DIALECTS[shell.session.dialect], shell.session.scanner.nonce
    others = {f".{name}" for name in DIALECTS if name not in ("sh", dialect.name)} | {".ps1"}
    files = {name: text for name, text in hooks.scripts.items() if Path(name).suffix not in others}
    files["watch.sh"] = tty_script.SCRIPTS["watch.sh"]
    before, after = dialect.loading_line(nonce + shell.secret, "FOLDER").split("FOLDER")
    values = {"key": nonce + shell.secret, "name": nonce, "place": near_folder}
    words = '"$__pty_place"'.join(map(shlex.quote, (before, after)))
    function = f"__pty_print_loading_line() {{ printf %s {words}; }}"
    script = tty_script.assemble("nested.sh", values, files, [function])
    return nonce.encode() + as_one_word(escaped(script)) + b"\n"
