"""Replies about workspaces, sandboxes and commands that ran in many terminals."""

import shlex

from jupyter_pty.mcp.output import outcome_reply
from jupyter_pty.mcp.steps import explain
from jupyter_pty.mcp.text import Reply, call, clipped, counted, fitting, one_line, size
from jupyter_pty.models import Broadcast, BroadcastResult, Outcome, Sandbox, Waited, Workspace

_ROOM_FOR_NOTES = 500
_ROOM_FOR_OMISSION = 200


def workspace_line(workspace: Workspace) -> str:
    facts = [_members(workspace.members)]
    facts += [f"in {clipped(workspace.cwd)}"] if workspace.cwd else []
    facts += [f"sandbox {workspace.sandbox}"] if workspace.sandbox else []
    return f"{workspace.name}: {'; '.join(facts)}"


def workspace_rows(workspace: Workspace) -> list[str]:
    rows = [f"shell: {clipped(workspace.shell)}"] if workspace.shell else []
    rows += [f"${name}={one_line(value)}" for name, value in workspace.env.items()]
    return rows + [f"at start: `{one_line(each)}`" for each in workspace.startup_commands]


def sandbox_line(sandbox: Sandbox) -> str:
    if sandbox.kind == "bubblewrap":
        facts = [f"writes to {', '.join(sandbox.writable) or 'nothing'}"]
        facts += [f"also reads {', '.join(sandbox.readable)}"] if sandbox.readable else []
        facts.append("network" if sandbox.network else "no network")
        facts += ["GPUs"] * sandbox.gpus
    elif sandbox.kind == "slurm":
        facts = [shlex.join(["sbatch", *sandbox.options]) + f" on {sandbox.host or 'this machine'}"]
    else:
        facts = [shlex.join([*sandbox.options, sandbox.host] if sandbox.host else sandbox.argv)]
    described = one_line("; ".join(facts), 500)
    return f"{sandbox.name} ({sandbox.kind}): {described}; {_members(sandbox.members)}"


def broadcast_reply(broadcast: Broadcast, most: int) -> Reply:
    """Each terminal gets a share of the reply, so that a noisy one cannot crowd out a failure."""
    ordered = sorted(broadcast, key=_succeeded)
    share = (most - _ROOM_FOR_NOTES) // max(len(ordered), 1)
    good = sum(map(_succeeded, ordered))
    status = f"Exit 0 in {good} of {counted(len(ordered), 'terminal')}"
    status += ", the others first" * (0 < good < len(ordered))
    return Reply(status, "\n".join(_part(each, share) for each in ordered))


def waited_reply(waited: Waited, most: int) -> Reply:
    reply = broadcast_reply(waited, most)
    if waited.pending:
        again = call("wait_for_jobs", command_ids=waited.pending)
        reply.status += f"; {len(waited.pending)} still running"
        reply.notes = (f"To wait on: {again}",)
    return reply


def _succeeded(result: BroadcastResult) -> bool:
    return result.outcome is not None and result.outcome.exit_code == 0


def _part(result: BroadcastResult, share: int) -> str:
    if result.outcome is None:
        error = result.error
        return f"== {result.terminal}: " + (explain(error) if error else "")
    reply = outcome_reply(result.outcome, {"command": True, "terminal": result.terminal}, share)
    reply.status = f"== {result.terminal}: {reply.status}"
    if size(str(reply)) > share:
        room = share - size(str(Reply(reply.status, "", reply.notes))) - _ROOM_FOR_OMISSION
        reply.body = _end_of(result.outcome, room)
    return str(reply).rstrip("\n")


def _end_of(outcome: Outcome, room: int) -> str:
    kept = fitting(reversed(outcome.output.splitlines(keepends=True)), room)[::-1]
    read = call("read_output", terminal=outcome.terminal, command_id=outcome.command_id)
    return f"[… all of it: {read}]\n{''.join(kept)}"


def _members(names: list[str]) -> str:
    return counted(len(names), "terminal") + f" ({clipped(', '.join(names), 500)})" * bool(names)
