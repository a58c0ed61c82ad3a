"""Telling each caller, once, that a terminal's shell is not what it may expect."""

from collections.abc import Iterable

from jupyter_pty.history.records import TerminalRecord
from jupyter_pty.host.shared.journal import Sender

SYNTAX = {"powershell": "This shell is PowerShell.", "cmd": "This shell is cmd.exe."}
"""An agent would take any shell for bash."""


def new_shell(record: TerminalRecord, *, is_restart: bool) -> str:
    why = "the terminal was restarted" if is_restart else record.why_ended
    return (
        f"This shell is new, since {why or 'the last one had ended'}. Variables, functions and "
        "background jobs of the last one were not kept."
    )


def why_ended(exit_code: int | None, *, was_asked: bool, by_itself: bool, cause: str) -> str:
    if cause:
        return cause[0].lower() + cause[1:].removesuffix(".")
    if exit_code is None:
        return "the last one was lost, as at a reboot"
    if was_asked:
        return "the terminal was closed"
    if exit_code < 0:
        return f"the last one was ended by signal {-exit_code}"
    if by_itself:
        return "the last one logged out at its prompt, as it does when idle for TMOUT seconds"
    return f"the last one exited with code {exit_code}"


def shortfall(shortfalls: list[str]) -> str | None:
    if not shortfalls:
        return None
    return (
        f"This terminal has {'; '.join(shortfalls)}. It cannot have more than the host was first "
        "started with. `jupyter pty host stop` ends all jobs, and lets the next call start it anew."
    )


def post(record: TerminalRecord, texts: Iterable[str | None], callers: Iterable[Sender]) -> None:
    """It is owed to whoever comes first, and to these callers."""
    text = " ".join(filter(None, texts))
    owed = [[*each] for each in dict.fromkeys(callers)]
    record.notice, record.told = {"text": text, "owed": owed} if text else None, {}


def take(record: TerminalRecord, sender: Sender, command_id: int | None = None) -> str | None:
    notice = record.notice
    if notice and not record.told.get("shell"):
        notice["owed"].append([*sender])
    if notice and [*sender] in notice["owed"] and is_due(record, "shell", sender, command_id):
        return notice["text"]
    return None


def is_due(record: TerminalRecord, subject: str, sender: Sender, command_id: int | None) -> bool:
    """True once for each caller and shell, and again for a retry of that command."""
    told, who = record.told.setdefault(subject, {}), f"{sender[0]} {sender[1]}"
    is_first = who not in told
    return (told.setdefault(who, command_id) == command_id and command_id is not None) or is_first
