"""The kinds of shell that we have hooks for, and what to type into each."""

import base64
import itertools
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

from jupyter_pty.term.quoting import SHELL_NAME, for_shell, quoted
from jupyter_pty.term.shell import cmd_text, echo

WINDOWS_FOLDER = re.compile(r"[A-Za-z]:[\\/]|\\\\")
_PAYLOAD_LINE = 512  # A tty in line mode cuts at 1,024 bytes on macOS.
_MOST_IN_LINE_MODE = 2**13
"""A tty that holds unread lines takes less than this, so the rest arrives once it is being read."""
_NEEDS_ESCAPE = re.compile(rb"[^ -}]|\\")
_MAY_BE_SYNTAX = re.compile(rb"[^\w\\.,/:+-]")
_OCTAL = [b"\\0%03o" % byte for byte in range(256)]
_HAS_WORDS = re.compile(r"^[ \t]*[^#\s]", re.MULTILINE)
_POWERSHELL = re.compile(r"(pwsh|powershell)(-preview|-lts)?")
_POWERSHELL_OPTIONS = re.compile(
    r"(\0--?(nol|nop|noe|l|i|sta|mta)\w*|\0--?(ex|ep|wo|wd|settings)\w*\0[^\0]*)*"
    r"(?P<command>\0--?c(o|om|omm|omma|omman|ommand)?\0.*)?",
    re.IGNORECASE | re.DOTALL,
)
"""Those that leave it interactive, each after a NUL. PowerShell takes the start of a name."""


def escaped(text: str) -> bytes:
    """In printable ASCII, for `printf %b`."""
    return _NEEDS_ESCAPE.sub(_in_octal, for_shell(text))


def as_one_word(text: bytes) -> bytes:
    """Escaped text in which a shell that gets it by mistake finds no syntax."""
    return _MAY_BE_SYNTAX.sub(_in_octal, text)


def _in_octal(byte: re.Match[bytes]) -> bytes:
    return _OCTAL[byte[0][0]]


@dataclass(frozen=True, kw_only=True)
class Dialect:
    name: str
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
    may_cut_lines: bool = False
    """It leaves line mode only after it has asked for the command."""
    own_variable: str = ""
    """One that no other kind of shell has, and whose name its editor completes."""
    enter_key: bytes = b"\n"
    kill_key: bytes = b"\x15"
    """Takes an answer to a query, which no one has read, out of the line."""
    moves_its_process: bool = True
    """Its folder is that of its process, which can be looked at while a command runs."""
    ends_open_lines: bool = False
    """After a command it asks where the cursor is, and goes to a new line unless that is one."""
    may_miss_enter: bool = False
    """The tty makes LF of an Enter that is typed while a program runs. Its editor ignores that."""

    def without_editor(self) -> Self:
        """What is left of it in a shell that can bind no keys."""
        return replace(self, take_key=b"", line_key=b"", variables_key=b"")

    def on_console(self) -> Self:
        """What it is like behind Windows' ConPTY."""
        return self

    def replace_echo(self, output: bytes, typed: str, shown: bytes) -> bytes:
        return echo.replace_echo(output, typed, shown)

    def payload(self, command: str, *, inert: bool = False) -> bytes:
        """An escaped command, between `#` and `~`. Each further line of it begins with `#` too.

        No part of an `inert` one is a command, wherever it is cut and whichever shell gets it.
        """
        command = command if _HAS_WORDS.search(command) else ""
        command = " " * command.startswith("-") + command  # `eval` would see an option.
        text = b"".join(map(_OCTAL.__getitem__, for_shell(command))) if inert else escaped(command)
        if not (self.may_cut_lines or self.reads_lines):
            return b"#%s~" % text
        rest = b""
        if self.may_cut_lines and len(text) > _PAYLOAD_LINE:
            # A line that went astray must do nothing, and at zsh's prompt `#` starts no comment.
            text, rest = as_one_word(text[:_MOST_IN_LINE_MODE]), text[_MOST_IN_LINE_MODE:]
        pieces = [text[at : at + _PAYLOAD_LINE] for at in range(0, len(text), _PAYLOAD_LINE)]
        return b"#%s%s~" % (b"\n#".join(pieces), rest) + b"\n" * self.reads_lines

    def assignments(self, variables: Mapping[str, str | None], folder: str | None) -> str:
        """A command that sets or unsets variables, and goes to a folder, and leaves `$?` alone."""
        is_fish, lines = self.name == "fish", []
        call = self._call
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
            lines.append(self._cd(folder))
        if not lines:
            return ""
        text = "\n".join(lines)
        if is_fish:
            return f"begin\n{text}\nend 2>/dev/null; __pty_return $__pty_status"
        return f'#profile\n{{\n{text}\n}} 2>/dev/null; __pty_return "$__pty_status"'

    def in_folder(self, command: str, folder: str) -> str:
        """It does not run if there is no such folder. A subshell would lose its variables."""
        is_relative = not re.match(r"/|~(/|\Z)", folder) and not WINDOWS_FOLDER.match(folder)
        cd = self._cd(f"./{folder}" if is_relative else folder)  # Else CDPATH would have a say.
        return f"{cd} && {self._call}eval {quoted(f' {command}', self.name)}"

    @property
    def _call(self) -> str:
        """Before a builtin's name, it keeps an alias or a function from taking its place."""
        return {"fish": "", "bash": "\\builtin ", "zsh": "\\builtin "}.get(self.name, "\\command ")

    def _cd(self, folder: str) -> str:
        home = "~/" if folder == "~" or folder.startswith("~/") else ""
        return f"{self._call or 'builtin '}cd -- {home}{quoted(folder[len(home) :], self.name)}"

    def loading_line(self, nonce: str, hooks: str) -> str:
        """What to type into a shell that is already running."""
        folder = quoted(hooks, self.name)
        if self.name == "fish":
            names = f" set __pty_nonce {nonce}; set __pty_hooks {folder}"
            return f"{names}; builtin source $__pty_hooks/hooks.fish"
        source = "\\." if self.name == "sh" else "\\builtin ."
        names = f" __pty_nonce={nonce} __pty_hooks={folder}"
        return f'{names}; {source} "$__pty_hooks/hooks.{self.name}"'


class PowerShell(Dialect):
    """What comes before a NUL in a command is for the hooks, which run it apart from the rest."""

    def on_console(self) -> Self:
        """Queries are then the console's own, and its editor takes Ctrl-U for a character."""
        return replace(self, kill_key=b"", ends_open_lines=False)

    def replace_echo(self, output: bytes, typed: str, shown: bytes) -> bytes:
        """It draws the whole line again at each key, and its jobs have no tty."""
        return echo.replace_all(output, shown)

    def payload(self, command: str, *, inert: bool = False) -> bytes:
        """It is read as keys, so it has only those that every keyboard and code page has."""
        command = command if _HAS_WORDS.search(command) else ""
        return b"#%s~" % base64.b64encode(command.encode(errors="replace"))

    def assignments(self, variables: Mapping[str, str | None], folder: str | None) -> str:
        lines = [
            f"__pty_set {self._word(name)} {'$null' if value is None else self._word(value)}"
            for name, value in variables.items()
        ]
        lines += [] if folder is None else [f"{self._cd(folder)} -ErrorAction Ignore"]
        return "\n".join(lines) + "\0"

    def in_folder(self, command: str, folder: str) -> str:
        return f"{self._cd(folder)} -ErrorAction Stop\0{command}"

    def _cd(self, folder: str) -> str:
        return f"__pty_go {self._word(folder)}"

    def _word(self, text: str) -> str:
        return quoted(text, self.name)

    def loading_line(self, nonce: str, hooks: str) -> str:
        return f" {self.loader(self._word(nonce), self._word(hooks))}"

    @staticmethod
    def loader(nonce: str, folder: str) -> str:
        """Of two expressions. It has no double quote, which Windows takes out of a command line.

        PSReadLine saves no line that has the word `secret`.
        """
        mode = "$ExecutionContext.SessionState.LanguageMode"
        text = f"[IO.File]::ReadAllText({folder} + '/hooks.ps1')"
        load = f". ([psmoduleinfo]::new($true)) ([scriptblock]::Create({text})) -Secret {nonce}"
        mark = "'{0}]133;pty={1};F;PowerShell is in {2} mode{3}'"
        refuse = f"Write-Host -NoNewline ({mark} -f [char]27, {nonce}, {mode}, [char]7)"
        return f"if ({mode} -eq 'FullLanguage') {{ {load} }} else {{ {refuse} }}"

    @staticmethod
    def runs_command_first(argv: list[str]) -> bool | None:
        """Whether it is told `-NoExit -Command`. None if it is no interactive shell."""
        found = _POWERSHELL_OPTIONS.fullmatch("\0".join(["", *argv[1:]]))
        if found is None or not found["command"]:
            return found and False
        return "\0-noe" in found[0][: found.start("command")].lower() or None


class Cmd(Dialect):
    """What comes before a NUL in a command is its folder. `cmd_session.py` does the typing."""

    def assignments(self, variables: Mapping[str, str | None], folder: str | None) -> str:
        lines = [cmd_text.assignment(name, value or "") for name, value in variables.items()]
        return "\n".join(lines + ([] if folder is None else [cmd_text.cd(folder)]))

    def in_folder(self, command: str, folder: str) -> str:
        return f"{folder}\0{command}"


REPORT_LINE = " __pty_report"


DIALECTS = {
    dialect.name: dialect
    for dialect in (
        Dialect(
            name="bash",
            own_variable="BASH_VERSION",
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
            own_variable="ZSH_VERSION",
            line=(
                ' __pty_read && :; { eval "$__pty_command" 1<>$TTY 2>&1 }'
                " always { { __pty_end; set +x } 2>&- }"
            ),
            take_key=b"\x1b[9001~",
            cancel_key=b"\x00",
            may_cut_lines=True,
            line_key=b"\x1b[9002~",
            variables_key=b"\x1b[9003~",
        ),
        Dialect(
            name="fish",
            own_variable="FISH_VERSION",
            line=" __pty_read; eval $__pty_command; __pty_done",
            take_key=b"\x1b[20;8~",
            line_key=b"\x1b[21;8~",
            variables_key=b"\x1b[23;8~",
            reads_lines=True,
        ),
        Dialect(
            name="sh",
            line=(
                ' { __pty_read&&\\:;} 2>/dev/null; ${__pty_no_command-"command"} \\eval'
                ' "$__pty_command" 0<>/dev/tty 1<>/dev/tty 2>&1;'
                " { __pty_end&&\\:;} 2>/dev/null"
            ),
            reads_lines=True,
        ),
        Cmd(name="cmd", line=""),
        PowerShell(
            name="powershell",
            line=" __pty_take",
            # F12, then F9 and on. .NET takes a key with modifiers for the cursor's position.
            take_key=b"\x1b[24~\x1b[20~",
            cancel_key=b"\x1b[24~\x1b[21~",
            line_key=b"\x1b[24~\x1b[21~",
            variables_key=b"\x1b[24~\x1b[23~",
            enter_key=b"\r",
            moves_its_process=False,
            ends_open_lines=True,
            may_miss_enter=True,
        ),
    )
}


def shell_name(program: str) -> str:
    """Without its folder, its version and what Windows or a login adds."""
    name = re.split(r"[/\\]", program)[-1].lower().removesuffix(".exe")
    name = re.sub(r"^-|[-\d.]+$", "", name)
    return "powershell" if _POWERSHELL.fullmatch(name) else name


def dialect_of(argv: list[str]) -> Dialect | None:
    """None unless `argv` starts an interactive shell that we have hooks for."""
    name = shell_name(argv[0]) if argv else ""
    if name == "powershell":
        return None if PowerShell.runs_command_first(argv) is None else DIALECTS[name]
    if name == "cmd":
        first = re.search("/[ck]", " ".join(argv[1:]).lower())
        return None if first and first[0] == "/c" else DIALECTS[name]
    takes_value = {"--rcfile", "--init-file", "-o", "+o", "-O", "+O", "-C", "--init-command"}
    for before, argument in itertools.pairwise(argv):
        runs_text = re.fullmatch(r"-[a-z]*c[a-z]*|--command.*", argument)
        if before not in takes_value and (runs_text or argument[:1] not in ("-", "+")):
            return None
    return DIALECTS.get("sh" if name in ("dash", "ash", "ksh", "mksh") else name)
