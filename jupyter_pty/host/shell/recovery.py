"""Carrying on with a shell where the last host left it, from its stored state and its ledger."""

from collections.abc import Mapping
from typing import Any

from jupyter_pty.host.command_log import CommandLog
from jupyter_pty.host.shell.driver import Shell
from jupyter_pty.host.shell.ledger import SENDING, noted_marks
from jupyter_pty.term.marks import Mark


def state_of(shell: Shell) -> dict[str, Any]:
    return {
        "dialect": shell.dialect.name,
        "nonce": shell.nonce,
        "secret": shell.scanner.secret,
        # The next host then sends the unseen text again, at the prompt that follows.
        "phase": "starting" if shell.delivery.runs_unseen else shell.phase,
        "silent": shell.silent,
        "marks": shell.marks_handled,
        "prompt": shell.prompt.state(),
        "held": shell.scanner.held.hex(),
    }


def state_from_marks(early: dict[str, Any], notes: Mapping[str, Any]) -> dict[str, Any]:
    """Bring a state from early in a shell's life up to date, where history has no later one."""
    if not (marks := noted_marks(notes)):
        return early
    number, last = marks[-1]
    phase = {"C": "running", "S": "running", SENDING: "running", "B": "prompt"}
    return early | {
        "phase": phase.get(last.kind, "starting"),
        "marks": number,
        "startup": [],
        "prompt": early["prompt"] | {"line": 1, "touched": True},
    }


def resume(shell: Shell, commands: CommandLog, state: dict[str, Any]) -> None:
    shell.phase, shell.silent, shell.prompts = state["phase"], state["silent"], 1
    shell.scanner.secret = state.get("secret")
    shell.scanner.held = bytes.fromhex(state["held"])
    shell.prompt.resume(state["prompt"])
    commands.begun = shell.phase == "running" or commands.current is None
    shell.marks_handled = state["marks"]
    for number, mark in shell.ledger.earlier:
        if mark.kind == "R":
            shell.delivery.note_wish(mark)
        if number > state["marks"]:
            shell.marks_handled = number
            _catch_up(shell, commands, mark)
    last = shell.ledger.earlier[-1][1].kind if shell.ledger.earlier else ""
    if last == "R" and shell.phase == "running" and commands.current is not None:
        shell.delivery.write_command(commands.current)
    elif last == "R":
        shell.delivery.on_reading()
    elif last == SENDING:
        shell.delivery.await_taking()
    elif shell.phase == "delivering":
        shell.delivery.await_reading()
    elif shell.pending:
        shell.delivery.start_soon()
    elif shell.phase == "prompt":
        shell.prompt.touched = True  # Keys may have been sent since the state was stored.


def _catch_up(shell: Shell, commands: CommandLog, mark: Mark) -> None:
    """Follow a mark that the last host read. What it wrote in answer is not written again."""
    command = commands.current
    if mark.kind == "B" and shell.phase in ("starting", "prompt"):
        shell.phase, shell.silent = "prompt", mark.text == b"silent"
        shell.prompt.drawn(fresh=True)
    elif mark.kind == SENDING:
        if command is None or mark.text != b"%d" % command.id:
            shell.phase = "starting"
        elif shell.phase != "running":
            shell.delivery.begin(command)
    elif mark.kind != "R":
        shell.follow(mark)
