"""What agents may do. `agent_access` is a guard rail; confinement to a sandbox is a boundary."""

from jupyter_pty.caller import Caller
from jupyter_pty.errors import PtyError
from jupyter_pty.history.records import TerminalRecord
from jupyter_pty.host.places.profiles import WorkspaceRecord
from jupyter_pty.host.terminal.hosted import HostedTerminal
from jupyter_pty.host.terminal.index import Listed
from jupyter_pty.models import AgentAccess
from jupyter_pty.steps import Step


def first_access(caller: Caller) -> AgentAccess:
    """What a person opens in the browser is theirs until they share it."""
    in_browser = caller.source == "person" and caller.server_url is not None
    return "read" if in_browser or caller.stock is not None else "full"


def is_hidden(terminal: Listed, caller: Caller) -> bool:
    if caller.sandbox is not None and terminal.sandbox != caller.sandbox:
        return True
    return caller.source == "agent" and terminal.agent_access == "none"


def may_change(terminal: Listed, caller: Caller) -> bool:
    return caller.source != "agent" or terminal.agent_access == "full"


def check_access(terminal: HostedTerminal, caller: Caller) -> None:
    if caller.sandbox is not None and terminal.record.sandbox != caller.sandbox:
        check_unconfined(caller, "reach a terminal outside it")
    if is_hidden(terminal.record, caller):
        raise PtyError(
            "forbidden", "The user has closed that terminal to agents. Use another, or ask them."
        )
    if not caller.reads_only and not may_change(terminal.record, caller):
        raise PtyError(
            "forbidden",
            f"Agents may only read {terminal.name!r}: the user has it. Use another terminal, "
            "or ask them to give agents full access.",
        )


def check_unconfined(caller: Caller, deed: str) -> None:
    if caller.sandbox is not None:
        raise PtyError(
            "forbidden",
            f"This agent is confined to the sandbox {caller.sandbox!r}, and cannot {deed}. "
            "Work in the sandbox's own terminals, or ask the user.",
        )


def check_place(record: TerminalRecord, workspace: WorkspaceRecord) -> None:
    """A terminal stays where it was created, and a broadcast must not run outside by surprise."""
    if workspace.sandbox is not None and record.sandbox is None:
        raise PtyError(
            "conflict",
            f"{record.name!r} runs on this machine, so it cannot be in a workspace of the sandbox "
            f"{workspace.sandbox!r}. Create a terminal in the workspace instead.",
        )


def check_accepted(terminal: HostedTerminal) -> None:
    """A variable can run code too, so nothing of an import is used before the user has seen it."""
    if not terminal.record.accepted:
        raise PtyError(
            "forbidden",
            f"{terminal.name!r} was imported, and starts nothing until the user has looked at its "
            "profile and checkpoints and accepted them.",
            *steps_to_accept(terminal.name),
        )


def steps_to_accept(name: str) -> list[Step]:
    there = {"terminal": name}
    return [Step("Review it", "review_import", there), Step("Accept it", "accept_import", there)]
