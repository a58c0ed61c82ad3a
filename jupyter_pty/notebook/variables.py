"""`--var`: Python values as shell variables.

Every command is recorded and shown, so the values travel in a private file that the shell sources.
A shell that cannot see our files has them typed in with the echo off, and keys are never stored.
"""

import base64
import os
import re
import tempfile
from collections.abc import Collection, Mapping
from pathlib import Path

from jupyter_pty.client.shells import shell_of
from jupyter_pty.errors import PtyError
from jupyter_pty.models import Outcome, Terminal
from jupyter_pty.notebook import powershell
from jupyter_pty.notebook.kernel import KernelClient
from jupyter_pty.secrets.variables import masked
from jupyter_pty.term.quoting import SHELL_NAME, quoted

Value = bytes | list[bytes]

# Once one exported variable passes 128 KiB, Linux starts no program at all.
_LARGEST_EXPORT = 2**16
_IN_MEMORY = "/dev/shm"
_LARGEST_TYPED = 8 * 2**20
_MOST_LABELS, _LONGEST_LABEL = 50, 80
_REFERENCE = re.compile(r"\$\{?#?([A-Za-z_]\w*)", re.ASCII)
_READY = "receiving variables"
_READER = (
    "exec </dev/tty; command -v base64 >/dev/null && modes=$(stty -g) && stty -echo -icanon min 1 "
    '&& echo {ready} >&2 && head -c {size} | base64 -d; stty "$modes"'
)


def look_up(names: list[str], namespace: Mapping[str, object]) -> dict[str, Value]:
    values: dict[str, Value] = {}
    for name in names:
        if not SHELL_NAME.fullmatch(name):
            raise PtyError(
                "invalid", f"--var takes a variable's name, in ASCII. {name!r} is not one."
            )
        if name not in namespace:
            raise PtyError("invalid", f"--var {name}: Python has no such variable. Define it.")
        value = namespace[name]
        if isinstance(value, list | tuple):
            values[name] = [_as_bytes(name, item) for item in value]
        else:
            values[name] = _as_bytes(name, value)
    return values


def as_labels(values: Mapping[str, Value]) -> dict[str, str]:
    """For the table of jobs. Secrets and long values do not leave the kernel for that."""
    labels = {}
    for name, value in list(values.items())[:_MOST_LABELS]:
        data = b" ".join(value) if isinstance(value, list) else value
        is_short = len(data) <= _LONGEST_LABEL
        labels[name] = data.decode(errors="replace") if is_short else f"({len(data):,} bytes)"
    return masked(labels)


def assign(client: KernelClient, terminal: Terminal, values: Mapping[str, Value]) -> str | None:
    """Set the variables. This may be a new shell's first command, so return its notice."""
    shell = shell_of(terminal)
    if shell == "cmd":
        raise PtyError("invalid", "cmd.exe takes no --var. Use --expand, or PowerShell.")
    if shell == powershell.NAME:
        exported = [name for name, value in values.items() if _is_exported(value)]
        script = powershell.assignments(values, exported).encode()
    else:
        script = b" &&\n".join(_assignment(shell, name, value) for name, value in values.items())
    outcome = source(client, terminal, script, f"--var {' '.join(values)}")
    if outcome.exit_code != 0:
        raise PtyError(
            "invalid",
            f"{shell} did not take --var {', '.join(values)}: the name is read-only or means "
            "something to the shell. Give the Python variable another name.",
        )
    return outcome.notice


def source(client: KernelClient, terminal: Terminal, script: bytes, remark: str) -> Outcome:
    """Run a script of which history shows only the remark."""
    deliver = _through_a_file if shares_files(client, terminal) else _as_input
    return deliver(client, terminal, shell_of(terminal), script + b"\n", remark)


def shares_files(client: KernelClient, terminal: Terminal) -> bool:
    return client.server is None and not (terminal.sandbox or terminal.nested)


def unset_among(
    client: KernelClient, terminal: Terminal, names: Collection[str]
) -> tuple[set[str], str | None]:
    """Those that the shell lacks, and its notice."""
    inherited = client.caller.env if shares_files(client, terminal) else {}
    names = {name for name in names if SHELL_NAME.fullmatch(name)} - {*inherited, *terminal.env}
    # It may still be logging in, and the cell has to show its questions.
    is_new = terminal.sandbox and terminal.command_id is None
    shell = shell_of(terminal)
    if not names or terminal.busy or terminal.condition or is_new or shell == "cmd":
        return names, None
    form = "(set -q NAME; and echo NAME)" if shell == "fish" else "${NAME+NAME}"
    command = "echo " + " ".join(form.replace("NAME", name) for name in sorted(names))
    if shell == powershell.NAME:
        command = powershell.naming_those_set(sorted(names))
    outcome = client.run_command(f"{command} # which of these the shell has", terminal.id)
    return names - set(outcome.output.split()), outcome.notice


def unexported(
    client: KernelClient, copy: Terminal, command: str, given: Collection[str]
) -> dict[str, Value]:
    """Those of a command's variables that the notebook's shell has, and its copy lacks."""
    names = set(_REFERENCE.findall(command)) - {*given, *client.caller.env}
    own = client.own_shell() if names and client.server is None else None
    if own is None or own.state != "running" or own.busy or own.sandbox or own.nested:
        return {}
    if shell_of(own) == "cmd":  # It exports all.
        return {}
    if shell_of(own) == powershell.NAME:  # Its values have types, so it hands them over itself.
        with _private_folder() as folder:
            for each, script in zip((own, copy), powershell.handover(names, folder), strict=True):
                source(client, each, script.encode(), "for a background job")
        return {}
    found = _read(client, own, names)
    present = _read(client, copy, found) if found else {}
    return {name: value for name, value in found.items() if name not in present}


def _read(client: KernelClient, terminal: Terminal, names: Collection[str]) -> dict[str, Value]:
    shell = shell_of(terminal)
    form = '[ -z "${NAME+x}" ] || printf "%s\\0" "${NAME[@]}"'
    if shell == "fish":
        form = 'not set -q NAME; or printf "%s\\0" $NAME'
    elif shell not in ("bash", "zsh"):
        form = form.replace("[@]", "")
    with _private_folder() as folder:
        lines = (
            f"{form.replace('NAME', name)} >{quoted(f'{folder}/{name}', shell)}\n" for name in names
        )
        _through_a_file(client, terminal, shell, "".join(lines).encode(), "for a background job")
        lists = {file.name: file.read_bytes().split(b"\0")[:-1] for file in Path(folder).iterdir()}
    return {name: items[0] if len(items) == 1 else items for name, items in lists.items()}


def _private_folder(size: int = 0) -> tempfile.TemporaryDirectory[str]:
    fits = os.access(_IN_MEMORY, os.W_OK) and size < 2**20
    return tempfile.TemporaryDirectory(prefix="pty-var-", dir=_IN_MEMORY if fits else None)


def _through_a_file(
    client: KernelClient, terminal: Terminal, shell: str, script: bytes, remark: str
) -> Outcome:
    with _private_folder(len(script)) as folder:
        path = os.path.join(folder, "script")
        Path(path).write_bytes(script)  # Windows would share no file that is still open.
        # The shell's complaint about a value would quote it.
        source = f"{'source' if shell == 'fish' else '.'} {quoted(path, shell)} 2>/dev/null"
        source = powershell.from_file(path) if shell == powershell.NAME else source
        return client.run_command(f"{source} # {remark}", terminal.id)


def _as_input(
    client: KernelClient, terminal: Terminal, shell: str, script: bytes, remark: str
) -> Outcome:
    text = base64.b64encode(script).decode()
    if len(text) > _LARGEST_TYPED:
        raise PtyError("limit", f"{remark}: at most 6 MiB can be sent there. Use a file.")
    reader = f"sh -c {quoted(_READER.format(size=len(text), ready=_READY), shell)}"
    source = f"{reader} | source" if shell == "fish" else f'eval "$({reader})"'
    source += " 2>/dev/null"
    source = powershell.from_keys(len(text), _READY) if shell == powershell.NAME else source
    started = client.run_command(f"{source} # {remark}", terminal.id, timeout=0)
    if client.wait_for_output(_READY, command_id=started.command_id).reason != "matched":
        raise PtyError("unavailable", f"{remark} needs stty, head and base64 in {terminal.name!r}.")
    client.send_input(text, terminal.id, enter=False, timeout=0)
    outcome = client.wait_for_output(command_id=started.command_id, until="finished")
    outcome.notice = started.notice
    return outcome


def _as_bytes(name: str, value: object) -> bytes:
    try:
        data = os.fsencode(value if isinstance(value, bytes | os.PathLike) else str(value))
    except UnicodeEncodeError:
        raise PtyError("invalid", f"--var {name}: the text cannot be encoded.") from None
    if b"\0" in data:
        raise PtyError("invalid", f"--var {name}: a shell cannot hold a NUL. Use a file.")
    return data


def _is_exported(value: Value) -> bool:
    return isinstance(value, bytes) and len(value) <= _LARGEST_EXPORT


def _assignment(shell: str, name: str, value: Value) -> bytes:
    target, is_exported = name.encode(), _is_exported(value)
    items = value if isinstance(value, list) else [value]
    words = os.fsencode(" ".join(quoted(os.fsdecode(item), shell) for item in items))
    if shell == "fish":
        return b"set -g%s %s %s" % (b"x" if is_exported else b"u", target, words)
    if isinstance(value, list):
        if shell not in ("bash", "zsh"):
            raise PtyError("invalid", f"--var {name}: {shell} has no arrays. Pass a string.")
        words = b"(%s)" % words
    # Unsetting drops the old type: bash would evaluate what is assigned to an integer.
    line = b"unset %s && %s%s=%s" % (target, b"export " * is_exported, target, words)
    if shell == "zsh" and not name.isupper():
        # zsh ties `path` to PATH, and the like, which a Python name means only by accident.
        return b"[[ ${(t)%s-} != *special* ]] && %s" % (target, line)
    return line
