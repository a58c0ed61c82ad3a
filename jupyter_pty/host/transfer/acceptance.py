"""What an import could start: checking it, holding it back, showing it, and letting it go."""

from typing import Any

from jupyter_pty import models, secrets
from jupyter_pty.caller import Caller
from jupyter_pty.errors import PtyError
from jupyter_pty.formats import records
from jupyter_pty.history.records import TerminalRecord
from jupyter_pty.host.places import launch
from jupyter_pty.host.places.profiles import WorkspaceRecord
from jupyter_pty.host.terminal.hosted import HostedTerminal
from jupyter_pty.models import names
from jupyter_pty.steps import Step


def make_safe(header: records.Header) -> list[str]:
    """Check what a file would start, and take out what may not come in. Says what that was."""
    remarks, profiles = [], [header.terminal, *filter(None, [header.workspace])]
    for profile in profiles:
        # A secret's value is masked wherever it is shown, so it would be accepted unseen.
        profile.env, hidden = secrets.parted(profile.env)
        profile.secrets = sorted(hidden.union(profile.secrets))
        launch.check_variables(profile.env)
        for command in [*profile.startup_commands, header.program or ""]:
            launch.check_command(command)
    if missing := sorted({printable(name) for each in profiles for name in each.secrets}):
        remarks.append(f"These secret variables were left out: {', '.join(missing)[:1000]}.")
    if sandbox := next((each.sandbox for each in profiles if each.sandbox), None):
        remarks.append(
            f"It ran in the sandbox {sandbox[:80]!r}, but an import has none: "
            "its shell would start directly on this machine."
        )
    return remarks


def hold(record: TerminalRecord, workspace: records.Profile | None, remarks: list[str]) -> None:
    """The workspace is not made yet, since any new terminal could join it and run its commands."""
    waiting = workspace and WorkspaceRecord(
        name=usable_name(workspace.name) or "import",
        env=workspace.env,
        cwd=workspace.cwd or None,
        shell=workspace.shell or None,
        startup_commands=workspace.startup_commands,
    )
    record.held_import = {"workspace": vars(waiting) if waiting else None, "remarks": remarks}


async def review(terminal: HostedTerminal, caller: Caller) -> models.ImportReview:
    record = terminal.record
    if record.accepted:
        raise PtyError(
            "conflict",
            f"{record.name!r} is no import that waits to be accepted.",
            Step("See its profile", "terminal_status", {"terminal": record.name}),
            Step("List its checkpoints", "list_checkpoints", {"terminal": record.name}),
        )
    profiles = [
        models.ImportedProfile(kind="terminal", program=record.program, **_shown(record)),
    ]
    if workspace := _waiting_workspace(terminal):
        profiles.append(models.ImportedProfile(kind="workspace", program=None, **_shown(workspace)))
    notice = " ".join(record.held_import["remarks"] if record.held_import else [])
    known = set(caller.env.items())
    for each in await terminal.services.history.list_checkpoints(record.id):
        profiles.append(
            models.ImportedProfile(
                kind="checkpoint",
                name=each.label,
                cwd=each.cwd,
                shell=None,
                program=None,
                env=dict(pair for pair in each.env.items() if pair not in known),
                startup_commands=[],
            )
        )
        known.update(each.env.items())
    return models.ImportReview(terminal=record.name, profiles=profiles, notice=notice)


def accept(terminal: HostedTerminal, caller: Caller) -> None:
    record = terminal.record
    if record.accepted:
        return
    if workspace := _waiting_workspace(terminal):
        terminal.services.workspaces.save(workspace)
        record.workspace = workspace.name
    record.held_import = None
    record.accepted = True
    terminal.note("accepted", caller.sender)
    terminal.save()


def printable(text: str) -> str:
    return "".join(each if each.isprintable() else " " for each in text[:1000]).strip()


def usable_name(text: str) -> str:
    """The nearest that `names.check_name` takes, which may be nothing."""
    name = printable(text).replace("/", "-").lstrip("-. ")[: names.LONGEST_NAME].rstrip()
    return f"imported-{name}" if names.is_id(name) else name


def _waiting_workspace(terminal: HostedTerminal) -> WorkspaceRecord | None:
    """Always a new one, so that none of the user's changes. None if the user has chosen theirs."""
    record = terminal.record
    fields = record.held_import["workspace"] if record.held_import else None
    if fields is None or record.workspace is not None:
        return None
    name = names.free_name(fields["name"], terminal.services.workspaces.by_name)
    return WorkspaceRecord(**{**fields, "name": name})


def _shown(record: TerminalRecord | WorkspaceRecord) -> dict[str, Any]:
    return {
        "name": record.name,
        "cwd": record.cwd,
        "shell": record.shell,
        "env": secrets.masked(record.env),
        "startup_commands": record.startup_commands,
    }
