"""What is stored of a terminal's process with each commit, and is all that a host starts from."""

import re
from dataclasses import dataclass
from typing import Any

from pydantic import ConfigDict, TypeAdapter, with_config

from jupyter_pty.history.records import TerminalRecord
from jupyter_pty.host.link.far.child import FarState
from jupyter_pty.host.link.launch import EntryState, Launch
from jupyter_pty.host.shared.journal import Sender
from jupyter_pty.host.shell.driver import ProfileChange, ShellState
from jupyter_pty.term.screen.late_grid import packed
from jupyter_pty.term.shell.marks import MarkScanner
from jupyter_pty.term.shell.prompt import Prompt
from jupyter_pty.term.shell.session import Phase, SessionState
from jupyter_pty.term.transcript.state import TranscriptState

_MARK_WITH_VARIABLES = re.compile(rb";[KV];.*", re.DOTALL)


@with_config(ConfigDict(ser_json_bytes="base64", val_json_bytes="base64"))
@dataclass(kw_only=True)
class ProcessState:
    pid: int = 0
    offset: int = 0
    """How much of its output all the rest has seen."""
    keys: int = 0
    """The number of the last keys that all the rest has seen."""
    transcript: TranscriptState | None = None
    screen: bytes | None = None
    """Left by an orderly exit, in zstd. Without it, the screen is drawn from the recording."""
    shell: ShellState | None = None
    entry: EntryState | None = None
    far: FarState | None = None

    @property
    def shell_depth(self) -> int | None:
        """Bubblewrap and its init stand above a shell, and one behind a relay cannot be seen."""
        return 0 if self.entry is None else None if self.entry.is_remote else 2


_JSON = TypeAdapter(ProcessState)


def first(launch: Launch, startup: list[str], sender: Sender) -> ProcessState:
    state = ProcessState(entry=launch.entry)
    if launch.dialect is not None:
        session = SessionState(dialect=launch.dialect.name, scanner=MarkScanner(launch.nonce))
        state.shell = ShellState(session=session, startup=list(startup), startup_sender=sender)
        if launch.entry is None and "JUPYTER_PTY_NONCE" not in launch.env:
            state.shell.fingerprint = ""  # It will not load the hooks itself, as with `zsh -f`.
    return state


def dump(state: ProcessState) -> dict[str, Any]:
    scanners = [session.scanner for session in state.shell.sessions] if state.shell else []
    scanners += filter(None, [state.shell.nested.cut_off if state.shell else None])
    held = [scanner.held for scanner in scanners]
    for scanner in scanners:
        scanner.held = _MARK_WITH_VARIABLES.sub(b";?;", scanner.held)  # It may hold a secret.
    try:
        return dict(_JSON.dump_python(state, mode="json"))
    finally:
        for scanner, whole in zip(scanners, held, strict=True):
            scanner.held = whole


def load(record: TerminalRecord) -> ProcessState:
    stored = record.process or {}
    if "version_0_1" in stored:
        return _from_version_0_1(stored["version_0_1"], stored["screen"])
    return _JSON.validate_python(stored)


def _from_version_0_1(old: dict[str, Any], screen: str | None) -> ProcessState:
    """The migration for a terminal that runs through the upgrade from that version."""
    state = ProcessState(
        pid=old["pid"], screen=packed(screen.encode("latin-1")) if screen else None
    )
    if entry := old.get("entry"):
        state.entry = EntryState(
            scanner=MarkScanner(entry["key"], held=bytes.fromhex(entry["held"])),
            is_remote=entry["is_far"],
            hooks=entry["hooks"],
            has_exited=entry["has_exited"],
            report=bytes.fromhex(entry["report"]),
        )
    if old["dialect"] is not None:
        line = old["prompt"]["line"]
        session = SessionState(
            dialect=old["dialect"],
            scanner=MarkScanner(old["nonce"], held=bytes.fromhex(old["held"])),
            phase=Phase.OFFERED if old["phase"] == "delivering" else Phase(old["phase"]),
            silent=old["silent"],
            prompts=1,
            prompt=Prompt(line=line, prefixes={line: old["prompt"]["text"]}, touched=True),
        )
        state.shell = ShellState(
            session=session,
            startup=old["startup"],
            startup_sender=tuple(old["sender"]),
            waiting_change=ProfileChange(variables=set(old["variables"]), folder=old["folder"]),
            fingerprint=old["fingerprint"],
        )
    return state
