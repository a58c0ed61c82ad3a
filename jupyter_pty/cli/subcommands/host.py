"""The subcommands about the host itself."""

import dataclasses

from jupyter_pty.cli import statuses
from jupyter_pty.cli.invocation import Invocation, tell, write, write_json
from jupyter_pty.client import control, versions
from jupyter_pty.errors import PtyError


def health(invocation: Invocation) -> int:
    report = invocation.client.health_report()
    if invocation.url is None and (advice := versions.about_host(report.version)):
        report.problems.append(advice.strip())
    invocation.show(report)
    return statuses.FAILED if report.problems else 0


def status(invocation: Invocation) -> int:
    """Say whether the host is running, without starting it."""
    _require_local(invocation)
    report = control.host_status()
    if report is None:
        _say(invocation, "The host is not running.", running=False)
        return statuses.FAILED
    if invocation.json:
        write_json({"running": True, **dataclasses.asdict(report)})
    else:
        invocation.show(report)
    return 0


def restart(invocation: Invocation) -> int:
    """Replace the host with one from this environment. Jobs run on and no output is lost."""
    _require_local(invocation)
    report = control.restart_host()
    sentence = f"The host is now process {report.host_pid}, version {report.version}."
    _say(invocation, sentence, running=True, **dataclasses.asdict(report))
    for problem in report.problems if not invocation.json else ():
        tell(problem)
    return 0


def stop(invocation: Invocation) -> int:
    """End every terminal, and the host. History stays."""
    _require_local(invocation)
    stopped = control.stop_host(force=invocation.arguments.get("force", False))
    sentence = "The host has stopped." if stopped else "The host was not running."
    _say(invocation, sentence, running=False, stopped=stopped)
    return 0


def config(invocation: Invocation) -> int:
    """Show each setting, its value and where that comes from. Secrets are masked.

    These are what a host that started from here would read. `host restart` applies them.
    """
    _require_local(invocation)
    from jupyter_pty.cli.subcommands.config import current_settings

    invocation.show(current_settings())
    return 0


def _say(invocation: Invocation, sentence: str, **fields: object) -> None:
    if invocation.json:
        write_json(fields)
    else:
        write(f"{sentence}\n")


def _require_local(invocation: Invocation) -> None:
    if invocation.url is not None:
        raise PtyError(
            "invalid",
            "This is only for this machine's host, but --url or JUPYTER_PTY_URL names a server. "
            "Run it on that machine, or add --url '' to mean this one.",
        )
