"""How each kind of shell loads our hooks, and what to type into it."""

import hashlib
import itertools
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from jupyter_pty.system.files import open_private
from jupyter_pty.term.quoting import SHELL_NAME, quoted

Hooker = Callable[[list[str], dict[str, str], Path], list[str] | None]

_PAYLOAD_LINE = 512  # A tty in line mode cuts at 1,024 bytes on macOS.
_NEEDS_ESCAPE = re.compile(rb"[^ -}]|\\")
_MAY_BE_SYNTAX = re.compile(rb"[^\w\\.,/:+-]")
_HAS_WORDS = re.compile(r"^[ \t]*[^#\s]", re.MULTILINE)
_LOGIN = {"-l", "--login"}


def escaped(text: str) -> bytes:
    """In printable ASCII, for `printf %b`."""
    return _NEEDS_ESCAPE.sub(_in_octal, os.fsencode(text))


def _in_octal(byte: re.Match[bytes]) -> bytes:
    return b"\\0%03o" % byte[0][0]


@dataclass(frozen=True, kw_only=True)
class Dialect:
    name: str
    hook_into: Hooker
    """The arguments that start it with our hooks, with `env` changed to match.
    None if its own arguments rule that out: it then loads them from a typed line."""
    line: str
    """The line that fetches a sent command and runs it. A shell outlives an upgrade, so this must
    work with every release's hooks. With `take_key`, the hooks have it, and may name another."""
    take_key: bytes = b""
    """Makes the editor enter `line` itself. Without one, `line` is typed."""
    insert_key: bytes = b""
    """Makes the editor ready for typing."""
    cancel_key: bytes = b""
    """Ends a key sequence that was left half way, which the editor would wait on for ever."""
    line_key: bytes = b""
    """Makes the editor say how much has been typed. Without one, the echo tells."""
    variables_key: bytes = b""
    """Makes it report its exported variables. Without one, `REPORT_LINE` is typed."""
    reads_lines: bool = False
    """It fetches a command with the tty in line mode."""

    def payload(self, command: str, *, in_lines: bool = False) -> bytes:
        """An escaped command, between `#` and `~`. Each further line of it begins with `#` too."""
        command = command if _HAS_WORDS.search(command) else ""
        text = escaped(" " * command.startswith("-") + command)  # `eval` would see an option.
        if not (in_lines or self.reads_lines):
            return b"#%s~" % text
        if in_lines and len(text) > _PAYLOAD_LINE:
            # A line that went astray must do nothing, and at zsh's prompt `#` starts no comment.
            text = _MAY_BE_SYNTAX.sub(_in_octal, text)
        pieces = [text[at : at + _PAYLOAD_LINE] for at in range(0, len(text), _PAYLOAD_LINE)]
        return b"#%s~" % b"\n#".join(pieces) + b"\n" * self.reads_lines

    def assignments(self, variables: Mapping[str, str | None], folder: str | None) -> str:
        """A command that sets or unsets variables, and goes to a folder, and leaves `$?` alone."""
        is_fish, lines = self.name == "fish", []
        call = {"fish": "", "bash": "\\builtin ", "zsh": "\\builtin "}.get(self.name, "\\command ")
        for name, value in variables.items():
            if SHELL_NAME.fullmatch(name):
                # Unsetting drops the old type: bash would evaluate what an integer is given.
                line = f"set -eg {name}" if is_fish else f"{call}unset -v {name}"
                if value is not None:
                    assign = f"set -gx {name} " if is_fish else f"{call}export {name}="
                    line += f"\n{assign}{quoted(value, self.name)}"
                # In zsh, one that is refused, such as UID, would take the rest with it.
                lines.append(f"{call}eval {quoted(line, 'zsh')}" if self.name == "zsh" else line)
        if folder is not None:
            home = "~/" if folder == "~" or folder.startswith("~/") else ""
            path = home + quoted(folder[len(home) :], self.name)
            lines.append(f"{call or 'builtin '}cd -- {path}")
        if not lines:
            return ""
        text = "\n".join(lines)
        if is_fish:
            return f"begin\n{text}\nend 2>/dev/null; __pty_return $__pty_status"
        return f'#profile\n{{\n{text}\n}} 2>/dev/null; __pty_return "$__pty_status"'

    def loading_line(self, nonce: str, hooks: Path) -> str:
        """What to type into a shell that is already running."""
        folder = quoted(str(hooks), self.name)
        if self.name == "fish":
            names = f" set __pty_nonce {nonce}; set __pty_hooks {folder}"
            return f"{names}; builtin source $__pty_hooks/hooks.fish"
        source = "\\." if self.name == "sh" else "\\builtin ."
        names = f" __pty_nonce={nonce} __pty_hooks={folder}"
        return f'{names}; {source} "$__pty_hooks/hooks.{self.name}"'


REPORT_LINE = " __pty_report"


def _bash(argv: list[str], env: dict[str, str], hooks: Path) -> list[str] | None:
    if set(argv[1:]) - _LOGIN - {"-i"}:
        return None
    if _LOGIN & set(argv):  # With -l, bash would ignore --rcfile.
        env["JUPYTER_PTY_LOGIN"] = "1"
    return [argv[0], "--rcfile", str(hooks / "bashrc")]


def _zsh(argv: list[str], env: dict[str, str], hooks: Path) -> list[str] | None:
    if set(argv[1:]) - _LOGIN - {"-i"}:
        return None
    _replace(env, "ZDOTDIR", hooks)
    return argv


def _fish(argv: list[str], env: dict[str, str], hooks: Path) -> list[str]:
    return [*argv, "--init-command", "builtin source $JUPYTER_PTY_HOOKS/hooks.fish"]


def _sh(argv: list[str], env: dict[str, str], hooks: Path) -> list[str] | None:
    if set(argv[1:]) - {"-i"}:
        return None
    _replace(env, "ENV", hooks / "env.sh")
    return argv


def _replace(env: dict[str, str], name: str, path: Path) -> None:
    if name in env:
        env[f"JUPYTER_PTY_{name}"] = env[name]
    env[name] = str(path)


DIALECTS = {
    dialect.name: dialect
    for dialect in (
        Dialect(
            name="bash",
            hook_into=_bash,
            line=(
                " { __pty_read&&((1));}&>/dev/null;"
                ' \\builtin . /dev/fd/31 31<<<"$__pty_body"; { __pty_end&&((1));}&>/dev/null'
            ),
            insert_key=b"\x1b[9001~",
            cancel_key=b"\x07",
            line_key=b"\x1b[9002~",
            variables_key=b"\x1b[9003~",
        ),
        Dialect(
            name="zsh",
            hook_into=_zsh,
            line=(
                ' __pty_read && :; { eval "$__pty_command" 1<>$TTY 2>&1 }'
                " always { { __pty_end; set +x } 2>&- }"
            ),
            take_key=b"\x1b[9001~",
            cancel_key=b"\x00",
            line_key=b"\x1b[9002~",
            variables_key=b"\x1b[9003~",
        ),
        Dialect(
            name="fish",
            hook_into=_fish,
            line=" __pty_read; eval $__pty_command; __pty_done",
            take_key=b"\x1b[20;8~",
            line_key=b"\x1b[21;8~",
            variables_key=b"\x1b[23;8~",
            reads_lines=True,
        ),
        Dialect(
            name="sh",
            hook_into=_sh,
            line=(
                ' { __pty_read&&\\:;} 2>/dev/null; ${__pty_no_command-"command"} \\eval'
                ' "$__pty_command" 0<>/dev/tty 1<>/dev/tty 2>&1;'
                " { __pty_end&&\\:;} 2>/dev/null"
            ),
            reads_lines=True,
        ),
    )
}


def dialect_of(argv: list[str]) -> Dialect | None:
    """None unless `argv` starts an interactive shell that we have hooks for."""
    name = re.sub(r"^-|[-\d.]+$", "", os.path.basename(argv[0])) if argv else ""
    takes_value = {"--rcfile", "--init-file", "-o", "+o", "-O", "+O", "-C", "--init-command"}
    for before, argument in itertools.pairwise(argv):
        runs_text = re.fullmatch(r"-[a-z]*c[a-z]*|--command.*", argument)
        if before not in takes_value and (runs_text or argument[:1] not in ("-", "+")):
            return None
    return DIALECTS.get("sh" if name in ("dash", "ash", "ksh", "mksh") else name)


class Hooks:
    """The hook scripts, copied into the state folder so that they outlast our environment."""

    def __init__(self, parent: Path) -> None:
        source = Path(__file__).parent / "hooks"
        self.scripts = {path.name: path.read_bytes() for path in sorted(source.iterdir())}
        self.scripts[".zshenv"] = self.scripts.pop("zshenv")
        # Each version has its own folder, since running shells go on using the one they loaded.
        self._folder = parent / hashlib.sha256(repr(self.scripts).encode()).hexdigest()[:12]

    def install(self) -> Path:
        for folder in (self._folder.parent, self._folder):
            folder.mkdir(mode=0o700, exist_ok=True)
        for name, script in self.scripts.items():
            path = self._folder / name
            if not path.exists() or path.stat().st_size != len(script):
                with open(open_private(path, os.O_WRONLY | os.O_TRUNC), "wb") as file:
                    file.write(script)
        return self._folder
