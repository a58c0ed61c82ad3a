"""What a link is to start."""

from dataclasses import dataclass

from jupyter_pty.system.process_settings import ProcessSettings
from jupyter_pty.term.shell.dialects import Dialect
from jupyter_pty.term.shell.marks import MarkScanner


@dataclass(kw_only=True)
class EntryState:
    """A terminal's way into a sandbox. It is stored, so it holds no variables."""

    scanner: MarkScanner
    is_remote: bool
    """The shell is behind a relay, with a tty of its own."""
    only_logs_in: bool = False
    """The terminal is there for the login's questions, and ends once they are answered."""
    first_folder: str = ""
    needs_folder: bool = True
    """Otherwise the nearest that exists will do."""
    greeting: str | None = None
    """Set once the stub has asked for its script."""
    found: bytes = b""
    """What the stub then said."""
    hooks: str | None = None
    """Their folder inside, once the shell starts there."""
    has_exited: bool = False
    report: bytes = b""


@dataclass(frozen=True)
class Launch:
    argv: list[str]
    env: dict[str, str]
    cwd: str
    dialect: Dialect | None = None
    """None for a program, and for a shell that has no hooks of ours."""
    nonce: str = ""
    entry: EntryState | None = None
    is_login: bool = False
    """It leads to another machine, and its bytes must pass as they are."""
    process: ProcessSettings | None = None
