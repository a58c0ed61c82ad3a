"""One terminal: its record and history, and the process that it has now, if any."""

import asyncio
import contextlib
import logging
import os
import signal
from collections.abc import Mapping
from typing import Any

from jupyter_pty import models
from jupyter_pty.caller import Caller
from jupyter_pty.errors import PtyError
from jupyter_pty.history import Extent
from jupyter_pty.history.records import TerminalRecord
from jupyter_pty.host import description, notices, processes, readiness
from jupyter_pty.host.changes import in_background
from jupyter_pty.host.command_log import CommandLog
from jupyter_pty.host.journal import ITSELF, Sender
from jupyter_pty.host.keeper_link import Child
from jupyter_pty.host.keyboard import Keyboard
from jupyter_pty.host.launch import Inside, Launch
from jupyter_pty.host.lines import Lines
from jupyter_pty.host.live import Live
from jupyter_pty.host.profiles import profile_of
from jupyter_pty.host.reader import Reader
from jupyter_pty.host.recorder import Recorder
from jupyter_pty.host.sandboxes import entry
from jupyter_pty.host.sending import Sending
from jupyter_pty.host.services import Services
from jupyter_pty.host.sizing import Sizing
from jupyter_pty.host.waits import Waits
from jupyter_pty.secrets.hider import Hider
from jupyter_pty.term.echo import printable

log = logging.getLogger(__name__)

_LONGEST_NOTED = 2000


class HostedTerminal:
    def __init__(self, record: TerminalRecord, extent: Extent | None, services: Services) -> None:
        self.record, self.services = record, services
        self.recorder = Recorder(record, extent, services.history, services.screens)
        latest = extent.last_command if extent else None
        self.commands = CommandLog(record, self.recorder, services, latest)
        self.keyboard = Keyboard(record, self.recorder, services.journal)
        self.sending = Sending(self)
        self.live: Live | None = None
        self.ending: asyncio.Task[None] | None = None
        """Done once the process has exited and all of its output is recorded."""
        self.lock = asyncio.Lock()
        """Held while the process is started or ended, and while a command is handed in."""
        self.inherited: Mapping[str, str] | None = None
        """The creator's whole environment. History has it only without its secrets."""
        self.last_variables: dict[str, str] | None = None
        self.viewers: list[object] = []
        self.sizing = Sizing(self)
        self.deleted = False
        self.learn_secrets(profile_of(record, services.workspaces).env)

    @property
    def name(self) -> str:
        return self.record.name

    def describe(self) -> models.Terminal:
        return description.describe(self)

    def summary(self) -> object:
        return description.summary(self)

    def hider_for(self, caller: Caller) -> Hider | None:
        """None for the owner, whose reads are exact."""
        if caller.sees_secrets:
            return None
        # The shell reports its variables only once the job has ended.
        if self.live and self.commands.current and self.record.sandbox is None:
            self.learn_secrets(self.live.probe.job_variables() or {})
        return self.services.secrets.hider(caller)

    def lines(self, caller: Caller) -> Lines:
        """The transcript as this caller may read it."""
        return self.recorder.lines().hidden_by(self.hider_for(caller))

    def reader(self, caller: Caller) -> Reader:
        hider = self.hider_for(caller)
        return Reader(self.record, self.recorder, self.commands, self.services.history, hider)

    def waits(self, caller: Caller) -> Waits:
        return Waits(self, caller)

    def learn_secrets(self, env: Mapping[str, str]) -> None:
        self.services.secrets.learn(self.record, env)

    def known_inheritance(self) -> dict[str, str]:
        """The creator's variables. None count in a sandbox, which has its own rules for them."""
        if self.record.sandbox is not None:
            return {}
        stored = {k: v for k, v in self.record.inherited_env.items() if v is not None}
        return dict(self.inherited or stored)

    async def sync_profile(self, variables: set[str], *, with_folder: bool = False) -> None:
        self.learn_secrets(profile_of(self.record, self.services.workspaces).env)
        if self.live is not None and self.live.setup is not None:
            await self.live.setup.sync(variables, with_folder=with_folder)

    def note(self, action: str, sender: Sender, text: str = "") -> None:
        """Write down something that happened to the terminal itself."""
        if not self.record.private:
            log.debug("%s: %s by %s", self.record.id, action, sender[0])
        line, exit_code = self.recorder.transcript.cursor_line, self.record.exit_code
        self.services.journal.add(
            self.record.id, "terminal", action, sender, text, line=line, exit_code=exit_code
        )

    def take_notice(self, caller: Caller, command_id: int | None = None) -> str | None:
        notice = notices.take(self.record, (caller.source, caller.client), command_id)
        if notice is not None:
            self.save()
        return notice

    def note_gap(self, text: str) -> None:
        self.note("gap", ITSELF, text)

    def cwd(self) -> str:
        """The shell reports its folder at each prompt; in between, the process shows it."""
        if self.live is None or self.commands.current is None:
            return self.record.cwd
        actual = self.live.probe.folder()
        return (
            self.record.cwd if actual in (None, os.path.realpath(self.record.cwd)) else actual or ""
        )

    def require_live(self) -> Live:
        if self.live is None:
            raise PtyError(
                "conflict",
                f"The terminal {self.name!r} has ended. run_command or restart_terminal starts it "
                "again, and read_output gives what it printed.",
            )
        return self.live

    def save(self) -> None:
        if self.live is not None:
            self.record.resume["live"] = self.live.state()
            if self.record.private or self.live.shell is None or not self.live.shell.prompts:
                self._leave_with_keeper()
        if not self.deleted:
            self.services.history.save_terminal(self.record)
        self.recorder.changes.notify()
        self.services.journal.changes.notify()

    def _leave_with_keeper(self) -> None:
        """Enough for the next host to keep the job running, should history not know of it."""
        record, current = vars(self.record), self.commands.current
        note = {"record": record, "command": current and current.command[:_LONGEST_NOTED]}
        self.services.keeper.leave_note(self.record.id, "terminal", note)

    async def start(
        self, launch: Launch, sender: Sender, *, with_startup: bool = True, notice: str = ""
    ) -> None:
        record = self.record
        child = await self.services.keeper.spawn(record.id, launch, record.cols, record.rows)
        await self.recorder.open()
        if not self.recorder.size:  # A replay has to know the first size too.
            self.recorder.resize(record.cols, record.rows)
        self.recorder.reset_modes()
        record.resume["shortfall"] = shortfall = notices.shortfall(list(child.shortfalls))
        callers = [(each.source, each.client) for each in self.commands.recent]
        notices.post(record, [notice, shortfall], callers)
        if notice:  # For those who watch the terminal, and those who read it later.
            self.recorder.start_fresh_line()
            self.recorder.write(b"\x1b[2m[%s]\x1b[22m\r\n" % printable(notice).rstrip())
        record.state, record.exit_code, self.last_variables = "running", None, None
        record.source, record.client = sender
        self.note(
            "created" if self.ending is None and not self.recorder.size else "restarted", sender
        )
        profile = profile_of(record, self.services.workspaces)
        record.shell = profile.shell
        self.learn_secrets(profile.env | ({} if record.sandbox else launch.env))
        state = {
            "entry": launch.inside and entry.first_state(launch.inside),
            "startup": profile.startup_commands if with_startup else [],
            "sender": sender,
            "dialect": launch.dialect.name if launch.dialect else None,
            "nonce": launch.nonce,
            "fingerprint": None,
        }
        if launch.dialect is None:
            self.commands.add(record.program or record.shell, sender)
            self.commands.begin()
        self._follow(child, state, launch.inside)

    async def resume(self, child: Child | None) -> None:
        """Carry on from the last host. With no child, the keeper has died since."""
        resume = self.record.resume
        if child is None:
            self._record_end(None)
            return
        if self.record.sandbox is None:
            self.learn_secrets(processes.variables_of(child.pid) or {})
        screen = resume.pop("screen", None)
        await self.recorder.open(screen and screen.encode("latin-1"), later=True)
        self._follow(child, resume["live"])
        if self.live is not None and self.live.setup is not None:
            self.live.setup.resume()

    async def finish_exchanges(self) -> None:
        """Wait a little for a command or input that is on its way into the PTY."""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(5), self.lock:
                while self.live is not None and self.live.is_exchanging:
                    await self.recorder.changes.next(0.01)

    def hand_over(self) -> None:
        """Stop reading, and store all that the next host needs to miss nothing."""
        if self.live is not None:
            self.live.pty.close()
            self.keyboard.end_burst()
            self.recorder.store_tail()
            try:
                screen = self.recorder.screen.snapshot()
            except Exception:  # The next host draws it from the recording.
                log.exception("The screen of %s cannot be handed over", self.record.id)
                screen = b""
            self.record.resume["screen"] = screen.decode("latin-1")
            self.save()

    def resize(self, cols: int, rows: int) -> None:
        live = self.require_live()
        if (cols, rows) != (self.record.cols, self.record.rows):
            self.recorder.resize(cols, rows)
            live.pty.resize(cols, rows)
            self.save()

    async def ready_for(self, keys: bytes, sender: Sender) -> bool:
        """Wait until keys may be sent. False if a Ctrl-C has done its work without being sent."""
        live = self.require_live()
        if keys == b"\x03" and readiness.cancel_pending(live, signal.SIGINT):
            return False
        await readiness.until_ready(self, sender)
        return True

    def _follow(self, child: Child, state: dict[str, Any], inside: Inside | None = None) -> None:
        self.live = Live(self, child, state, inside)
        self.ending = in_background(self._await_exit(self.live, child))
        self.save()

    async def _await_exit(self, live: Live, child: Child) -> None:
        # The end of output is no exit, since a background child can hold the PTY open.
        exit_code = await child.exit
        live.pty.drain()
        live.close()
        if live.entry is not None and live.entry.is_cut_off and not live.is_being_ended:
            self._record_end(None, f"The connection to the sandbox {self.record.sandbox} was lost.")
        else:
            self._record_end(exit_code)
        await self.services.commit()
        await self.services.keeper.release(self.record.id, child.pid)

    def _record_end(self, exit_code: int | None, cause: str = "") -> None:
        self.record.state = "lost" if exit_code is None else "exited"
        self.record.exit_code = exit_code
        live = self.live
        self.record.resume["ended"] = notices.why_ended(
            exit_code,
            was_asked=live is not None and live.is_being_ended,
            by_itself=live is not None and live.is_left_alone,
            cause=cause,
        )
        if exit_code is None or not self.commands.begun:
            self.commands.finish(None)
        else:
            self.commands.finish(exit_code if exit_code >= 0 else 128 - exit_code)
        self.live = None
        self.keyboard.end_burst()
        self.note(self.record.state, (self.record.source, self.record.client), cause)
        self.record.resume.pop("live", None)
        self.recorder.close()
        self.save()
