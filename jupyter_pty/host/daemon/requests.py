"""The host's side of a call: `POST /operations/NAME` with the arguments and the caller."""

import contextlib
import dataclasses
import json
import logging
import time
from collections.abc import Iterator

from pydantic import TypeAdapter, ValidationError

from jupyter_pty.caller import Caller
from jupyter_pty.errors import PtyError
from jupyter_pty.host.agents.news import News
from jupyter_pty.host.host import Host
from jupyter_pty.host.terminal.access import check_access, check_unconfined
from jupyter_pty.ops.arguments import check_arguments
from jupyter_pty.ops.operation import Operation
from jupyter_pty.ops.table import OPERATIONS

log = logging.getLogger(__name__)

# Built now: pydantic imports more of itself for it, and our environment may be gone later.
_CALLERS = TypeAdapter(Caller)


# What is not named here is refused to a confined agent, so a new operation is safe by default.
FOR_CONFINED_AGENTS = {
    *("run_command", "send_input", "wait_for_output", "send_signal", "broadcast"),
    *("start_command", "wait_for_jobs"),
    *("read_output", "read_screen", "search_output", "list_commands", "list_events", "post_event"),
    *("create_terminal", "list_terminals", "terminal_status", "configure_terminal"),
    *("resize_terminal", "kill_terminal", "restart_terminal", "delete_terminal", "web_url"),
    *("add_checkpoint", "list_checkpoints", "remove_checkpoint", "diff_checkpoints"),
    *("restore_checkpoint", "add_watch", "list_watches", "configure_watch", "remove_watch"),
    *("read_metrics", "list_jobs", "configure_job"),
}


def check_operation(operation: Operation, caller: Caller) -> None:
    if caller.source == "agent" and not operation.for_agents:
        raise PtyError("forbidden", "Only the user can do this. Ask them.")
    if operation.name not in FOR_CONFINED_AGENTS:
        check_unconfined(caller, "do this")


class Traffic:
    """Tells the daemon whether any client is there."""

    def __init__(self) -> None:
        self.calls = 0
        self.last_call = time.monotonic()
        self.closed = False
        """The host is exiting. A client that is hung up on goes to the next one."""

    @contextlib.contextmanager
    def in_use(self) -> Iterator[None]:
        self.calls += 1
        try:
            yield
        finally:
            self.calls -= 1
            self.last_call = time.monotonic()


class Operations:
    def __init__(self, host: Host, traffic: Traffic) -> None:
        self._host, self._traffic = host, traffic
        self._news = News(host.terminals, host.jobs)

    async def answer(self, name: str, body: bytes) -> tuple[int, object]:
        """The reply's status and its body."""
        if self._traffic.closed:
            return 503, {"code": "unavailable", "message": "The host is exiting.", "retry": True}
        try:
            with self._traffic.in_use():
                return 200, await self._run(name, body)
        except PtyError as error:
            return error.status, error.to_json()
        except Exception as error:
            log.exception("%s failed", name)
            message = f"The call failed in the host with {type(error).__name__}. "
            message += f"The details are in {self._host.folder.log}."
            return 503, PtyError("unavailable", message).to_json()

    async def _run(self, name: str, body: bytes) -> object:
        operation = OPERATIONS.get(name)
        if operation is None:
            raise PtyError("invalid", f"This host has no operation {name!r}.")
        request = json.loads(body)
        caller = _check_caller(request["caller"] | {"reads_only": operation.effect == "read"})
        check_operation(operation, caller)
        self._check_sandbox(caller)
        caller = self._host.seats.seated(caller)
        arguments = check_arguments(operation, request["arguments"])
        if name in ("run_command", "start_command") and not caller.is_new_request:
            self._host.retries.redirect(arguments)
        terminals, activity = self._host.terminals, self._host.activity
        secrets = self._host.services.secrets
        default = caller.terminal if "{terminal}" in operation.route else ""
        named = terminals.get(arguments.get("terminal") or default)
        # Only an agent's calls are noted and given news, and an onlooker's are not the agent's.
        reader = dataclasses.replace(caller, source="script") if caller.is_onlooker else caller
        services = [getattr(self._host, service) for service in operation.services]
        try:
            result = await operation.function(*services, caller, **arguments)
        except PtyError as error:
            about = None if named is None or named.deleted else named
            activity.note_call(name, reader, about, f"refused: {error.code}")
            # A notebook saves the errors of all its calls.
            if caller.sees_secrets and caller.source != "notebook":
                raise
            hider = secrets.hider(caller)
            error.message, error.steps = hider.text(error.message), hider.within(error.steps)
            raise
        self._check_sandbox(caller)  # It may have been removed during a long wait.
        terminal = terminals.get(getattr(result, "terminal", None) or "") or named
        if terminal is not None and terminal.deleted:
            terminal = None
        if terminal is not None:
            # The user may have closed it to agents during a long wait.
            check_access(terminal, dataclasses.replace(caller, reads_only=True))
            terminal.recorder.store_tail()
            await self._host.watches.mention(result, reader, terminal)
        activity.note_call(name, reader, terminal)
        await self._host.services.commit()  # What a reply reports is on disk first.
        is_launch = "command" in arguments and arguments.get("timeout", 0) == 0
        await self._news.add_to(result, reader, is_glance=is_launch or name == "send_input")
        return secrets.shown_to(caller, result)

    def _check_sandbox(self, caller: Caller) -> None:
        if caller.sandbox and caller.sandbox_id:
            record = self._host.services.sandboxes.by_name.get(caller.sandbox)
            if record is None or record.id != caller.sandbox_id:
                raise PtyError(
                    "forbidden",
                    f"The sandbox {caller.sandbox!r}, to which this agent is confined, was "
                    "removed. Ask the user to start the agent again.",
                )


def _check_caller(told: dict[str, object]) -> Caller:
    """Its fields go into history's records."""
    try:
        return _CALLERS.validate_python(told)
    except ValidationError as error:
        fault = error.errors()[0]
        name = ".".join(map(str, fault["loc"]))[:80]
        raise PtyError("invalid", f"Bad {name!r} of the caller: {fault['msg']}.") from None
