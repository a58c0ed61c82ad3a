"""`start` and `wait-jobs`."""

from jupyter_pty.cli import statuses
from jupyter_pty.cli.invocation import Invocation, tell_notice, write


def start(invocation: Invocation) -> int:
    """Start a job in this folder and with this environment, and return at once.

    Options come first. What follows `--` is a program and its arguments, which arrive as they are.
    Without `--`, one word is shell text. It prints the name of the job's terminal.
    """
    outcome = invocation.client.start_command(**invocation.arguments)
    if invocation.json:
        invocation.show(outcome)
        return 0
    write(f"{outcome.terminal}\n")
    tell_notice(outcome)
    invocation.leave(outcome, f"Started command {outcome.command_id} in {outcome.cwd}.")
    return 0


def wait_for_jobs(invocation: Invocation) -> int:
    """Wait until all of several jobs, or any, have ended or ask for input.

    It exits with 124 at the timeout. Otherwise it exits with the status of the first of those jobs
    that failed or asks, or with 0.
    """
    waited = invocation.client.wait_for_jobs(**invocation.arguments)
    invocation.show(waited)
    if waited.timed_out:
        return statuses.STILL_RUNNING
    found = (
        statuses.of_command(each.outcome) if each.outcome else statuses.NO_RESULT
        for each in waited
        if each.outcome is None or each.outcome.command_id not in waited.pending
    )
    return next(filter(None, found), 0)
