"""A terminal's profile, workspace and watches, as they go into a file and come out of one."""

from jupyter_pty import secrets
from jupyter_pty.formats import records
from jupyter_pty.history.records import TerminalRecord
from jupyter_pty.host.places import launch
from jupyter_pty.host.places.profiles import WorkspaceRecord
from jupyter_pty.host.terminal.hosted import HostedTerminal
from jupyter_pty.host.transfer.sources import Sources
from jupyter_pty.models import names


def header_of(sources: Sources, terminal: HostedTerminal) -> records.Header:
    record = terminal.record
    workspace = terminal.services.workspaces.by_name.get(record.workspace or "")
    return records.Header(
        terminal=_profile(record),
        workspace=_profile(workspace) if workspace else None,
        watches=sources.watches.export(terminal),
        program=record.program,
        created=record.created,
    )


def _profile(record: TerminalRecord | WorkspaceRecord) -> records.Profile:
    profile = records.Profile(
        name=record.name,
        cwd=record.cwd,
        shell=record.shell,
        env=record.env,
        startup_commands=list(record.startup_commands),
        sandbox=record.sandbox,
    )
    _drop_secrets(profile)
    return profile


def make_safe(header: records.Header) -> list[str]:
    """Check what a file would start, and take out what may not come in. Says what that was."""
    remarks, profiles = [], [header.terminal, *filter(None, [header.workspace])]
    for profile in profiles:
        # A secret's value is masked wherever it is shown, so it would be accepted unseen.
        _drop_secrets(profile)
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


def _drop_secrets(profile: records.Profile) -> None:
    hidden = {name for name, value in profile.env.items() if secrets.is_secret(name, value)}
    profile.env = {name: value for name, value in profile.env.items() if name not in hidden}
    profile.secrets = sorted(hidden.union(profile.secrets))


def printable(text: str) -> str:
    return "".join(each if each.isprintable() else " " for each in text[:1000]).strip()


def usable_name(text: str) -> str:
    """The nearest that `names.check_name` takes, which may be nothing."""
    name = printable(text).replace("/", "-").lstrip("-. ")[: names.LONGEST_NAME].rstrip()
    return f"imported-{name}" if names.is_id(name) else name
