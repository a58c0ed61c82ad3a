"""One terminal: its record and history, and the process that it has now, if any."""

import asyncio
import contextlib
import logging
import os
import posixpath
from collections.abc import Callable, Mapping

from jupyter_pty.caller import Caller
from jupyter_pty.errors import PtyError
from jupyter_pty.history import Extent
from jupyter_pty.history.records import TerminalRecord
from jupyter_pty.host.link.child import Child, Reach
from jupyter_pty.host.link.launch import Launch
from jupyter_pty.host.output.command_log import CommandLog
from jupyter_pty.host.output.lines import Lines
from jupyter_pty.host.output.reader import Reader
from jupyter_pty.host.output.recorder import Recorder
from jupyter_pty.host.places.profiles import profile_of
from jupyter_pty.host.shared.changes import in_background
from jupyter_pty.host.shared.journal import ITSELF, Sender
from jupyter_pty.host.shell.driver import ProfileChange
from jupyter_pty.host.terminal import keepers, notices, process_state
from jupyter_pty.host.terminal.inheritance import Inheritance
from jupyter_pty.host.terminal.keyboard import Keyboard
from jupyter_pty.host.terminal.process import Parts, TerminalProcess
from jupyter_pty.host.terminal.process_state import ProcessState
from jupyter_pty.host.terminal.services import Services
from jupyter_pty.host.terminal.sizing import Sizing
from jupyter_pty.secrets.hider import Hider
from jupyter_pty.steps import Step
from jupyter_pty.term.shell.echo import printable
from jupyter_pty.term.shell.session import Phase

log = logging.getLogger(__name__)

TERMINATED = (-15, 143, -9, 137)
"""The exit codes that SIGTERM and SIGKILL leave, as when Slurm ends a job."""
_REACH_TIMEOUT = 5.0


class HostedTerminal:
    def __init__(
        self,
        record: TerminalRecord,
        extent: Extent | None,
        services: Services,
        on_save: Callable[["HostedTerminal"], None],
    ) -> None:
        self.record, self.services, self._on_save = record, services, on_save
        self.stored = process_state.load(record) if record.state == "running" and extent else None
        """What the last host left of its process, until this one goes on from there."""
        dumped = self.stored.transcript if self.stored else None
        self.recorder = Recorder(record, extent, services.history, services.screens, dumped)
        latest = extent.last_command if extent else None
        self.commands = CommandLog(
            record, self.recorder, services.history, services.journal, services.secrets, latest
        )
        self.keyboard = Keyboard(record, self.recorder, self.commands, services.journal)
        self.live: TerminalProcess | None = None
        self.ending: asyncio.Task[None] | None = None
        """Done once the process has exited and all of its output is recorded."""
        self.lock = asyncio.Lock()
        """Held while the process is started or ended, and while a command is handed in."""
        self.inheritance = Inheritance(record, services.sandboxes)
        self.last_variables: dict[str, str] | None = None
        self.viewers: list[object] = []
        self.sizing = Sizing(self)
        self.deleted = False
        self.learn_secrets(profile_of(record, services.workspaces).env)

    @property
    def name(self) -> str:
        return self.record.name

    @property
    def is_in_use(self) -> bool:
        is_ending = self.ending is not None and not self.ending.done()
        return bool(self.live or self.stored or is_ending or self.viewers or self.lock.locked())

    def hider_for(self, caller: Caller) -> Hider | None:
        """None for the owner, whose reads are exact."""
        if caller.sees_secrets:
            return None
        # The shell reports its variables only once the job has ended.
        if self.live and self.commands.current and self.record.sandbox is None:
            self.learn_secrets(self.live.link.sight.job_variables or {})
        return self.services.secrets.hider(caller)

    def lines(self, caller: Caller) -> Lines:
        """The transcript as this caller may read it."""
        return self.recorder.lines().hidden_by(self.hider_for(caller))

    def reader(self, caller: Caller) -> Reader:
        parts = self.record, self.recorder, self.commands, self.services.history
        return Reader(*parts, self.hider_for(caller), for_agent=caller.source == "agent")

    def learn_secrets(self, env: Mapping[str, str]) -> None:
        self.services.secrets.learn(self.record, env)

    async def sync_profile(self, variables: set[str], *, with_folder: bool = False) -> None:
        self.learn_secrets(profile_of(self.record, self.services.workspaces).env)
        if self.live is not None and self.live.shell is not None:
            await self.live.shell.sync_profile(variables, with_folder=with_folder)

    def note(self, action: str, sender: Sender, text: str = "") -> None:
        """Write down something that happened to the terminal itself."""
        if not self.record.private:
            log.debug("%s: %s by %s", self.record.id, action, sender[0])
        line, exit_code = self.recorder.transcript.cursor_line, self.record.exit_code
        self.services.journal.add(
            self.record.id, "terminal", action, sender, text, line=line, exit_code=exit_code
        )

    def take_notice(self, caller: Caller, command_id: int | None = None) -> str | None:
        """That the shell is new; with a command, that it is not durable or has another syntax."""
        live, sender = self.live, caller.sender
        texts = [notices.take(self.record, sender, command_id)]
        risk = live.risk if live and command_id is not None else None
        if risk and notices.is_due(self.record, "risk", sender, command_id):
            texts.append(risk)
        if live and live.shell and command_id is not None and caller.source == "agent":
            name = live.shell.session.dialect.name
            if name in notices.SYNTAX and notices.is_due(self.record, name, sender, command_id):
                texts.append(notices.SYNTAX[name])
        if notice := " ".join(filter(None, texts)):
            self.save()
        return notice or None

    def note_gap(self, text: str) -> None:
        self.note("gap", ITSELF, text)

    def cwd(self) -> str:
        """The shell reports its folder at each prompt; in between, the process shows it."""
        if self.live is None or self.commands.current is None or self.live.is_entering:
            return self.record.cwd
        own = self.live.shell.stack.sessions[0] if self.live.shell else None
        # With a way back, it is elsewhere for one command only.
        if own and (own.state.way_back or not own.dialect.moves_its_process):
            return self.record.cwd
        actual = self.live.link.sight.folder
        return (
            self.record.cwd if actual in (None, os.path.realpath(self.record.cwd)) else actual or ""
        )

    def command_cwd(self) -> str:
        """Where the next command runs. In a nested shell, `cwd` is still that of its own."""
        return self.commands.nested.folder if self.commands.nested else self.cwd()

    def forget_visits(self, caller: Caller) -> None:
        """This caller has ended the nested shells itself."""
        ended = ([caller.source, caller.client], None)
        self.record.visits = [each for each in self.record.visits if each["caller"] not in ended]
        self.save()

    def require_live(self) -> TerminalProcess:
        if self.live is None:
            there = {"terminal": self.name}
            raise PtyError(
                "conflict",
                f"The terminal {self.name!r} has ended. Running a command starts it again.",
                Step("Restart it", "restart_terminal", there),
                Step("Read what it printed", "read_output", there),
            )
        return self.live

    @property
    def condition(self) -> str | None:
        """What keeps it from its process, or what has ended that."""
        if self.live is None:
            return self.record.cause or None
        return self.live.child.reach.in_words(self.record.sandbox)

    @property
    def steps(self) -> list[Step]:
        """What would mend its condition."""
        return self.live.child.reach.steps(self.record.sandbox) if self.live else []

    async def until_reached(self) -> TerminalProcess:
        """A far keeper that is being reached for the first time gets a moment."""

        def is_settled() -> bool:
            live = self.live
            return live is None or live.link.stream.is_connected or self.condition is not None

        await self.recorder.changes.until(is_settled, _REACH_TIMEOUT)
        return self.require_reached()

    async def await_explained_end(self) -> None:
        """Slurm ends a command just before its terminal, and the reply should say why."""
        if self.live and self.ending and await self.live.child.explain_end():
            await asyncio.wait([self.ending], timeout=_REACH_TIMEOUT)

    def require_reached(self) -> TerminalProcess:
        live = self.require_live()
        if not live.link.stream.is_connected:
            why = self.condition or "It is still being reached."
            raise PtyError("unavailable", f"Nothing was sent to {self.name!r}. {why}", *self.steps)
        return live

    def save(self) -> None:
        """It is stored with the next commit, as it is then."""
        self._on_save(self)
        self.services.commits.include(self.record.id, self._store)
        self.recorder.changes.notify()
        self.services.journal.changes.notify()

    def _store(self) -> None:
        if self.deleted:
            return
        self.recorder.store_tail()
        if self.live is not None:
            self.record.process = process_state.dump(self.live.current_state())
        self.services.history.save_terminal(self.record)

    async def start(
        self, launch: Launch, sender: Sender, *, with_startup: bool = True, notice: str = ""
    ) -> None:
        record = self.record
        profile = profile_of(record, self.services.workspaces)
        state = process_state.first(
            launch, profile.startup_commands if with_startup else [], sender
        )
        child = await keepers.spawn(self.services, record, state, launch)
        await self.recorder.open()
        if not self.recorder.size:  # A replay has to know the first size too.
            self.recorder.resize(record.cols, record.rows)
        self.recorder.reset_modes()
        record.shortfall = shortfall = notices.shortfall(list(child.shortfalls))
        callers = [(each.source, each.client) for each in self.commands.recent]
        notices.post(record, [notice, shortfall], callers)
        if notice:  # For those who watch the terminal, and those who read it later.
            self.recorder.start_fresh_line()
            self.recorder.write(b"\x1b[2m[%s]\x1b[22m\r\n" % printable(notice).rstrip())
        record.state, record.exit_code, self.last_variables = "running", None, None
        record.cause = ""
        record.source, record.client = sender
        self.note(
            "created" if self.ending is None and not self.recorder.size else "restarted", sender
        )
        record.shell = profile.shell
        self.learn_secrets(profile.env | ({} if record.sandbox else launch.env))
        if launch.dialect is None:
            self.commands.add(record.program or record.shell, sender)
            self.commands.begin()
        self._follow(child, state)

    def _share_login(self, python: str) -> None:
        if self.live and not self.live.is_being_ended:
            keepers.share_login(self.services, self.record, self.live, python)
            self.save()

    def _note_reach(self, before: Reach) -> None:
        if self.live is None:
            return
        reach, stream = self.live.child.reach, self.live.child.stream
        if (reach.cut_at is None) != (before.cut_at is None):
            self.note("disconnected" if reach.cut_at else "reconnected", ITSELF, reach.reason)
        if reach.needs_login and not before.needs_login:
            self.note("login_needed", ITSELF, self.condition or "")
        if stream.has_gap:
            stream.has_gap = False
            self.note_gap("Some output was neither stored here nor kept there.")
        self.save()

    async def resume(self, state: ProcessState | None) -> bool:
        """Go on from where history stands. Whether the spool still has all that follows.

        With no state, the keeper has died since.
        """
        self.stored = None
        if state is None:
            self._record_end(None)
            return True
        screen, state.screen = state.screen, None
        await self.recorder.open(screen)
        child = await keepers.reopen(self.services, self.record, state, self.inheritance)
        if child is None:
            self._record_end(None, "Its far keeper has ended, or is no longer known.")
            return True
        is_whole = child.stream.offset == state.offset
        self.commands.begun = (
            self.commands.current is None
            or state.shell is None
            or state.shell.sessions[-1].phase in (Phase.SENDING, Phase.RUNNING)
        )
        self._follow(child, state)
        child.resize(self.record.cols, self.record.rows)
        if self.record.sandbox is None:
            self.learn_secrets(child.sight.first_variables)
        return is_whole

    async def finish_exchanges(self) -> None:
        """Wait a little for a start or an end that is under way, and for input to be passed on."""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(5), self.lock:
                while self.live is not None and self.live.link.stream.is_writing:
                    await asyncio.sleep(0.01)

    def hand_over(self) -> None:
        """Spare the next host the drawing of the screen, which may lack its oldest parts."""
        if self.live is not None:
            self.keyboard.end_burst()
            self.save()
            self.live.state.screen = self.recorder.screen.saved()

    def resize(self, cols: int, rows: int) -> None:
        live = self.require_live()
        if (cols, rows) != (self.record.cols, self.record.rows):
            self.recorder.resize(cols, rows)
            live.child.resize(cols, rows)
            self.save()

    def _look_up(self, change: ProfileChange) -> tuple[dict[str, str | None], str | None]:
        profile = profile_of(self.record, self.services.workspaces)
        known = self.inheritance.beneath_profile() | profile.env
        folder = profile.cwd if change.folder else None
        if folder and (arrival := self.record.arrival) and folder[0] != "~":
            # In a sandbox it may be relative: to where terminals arrive, not to where this one is.
            folder = posixpath.join(arrival.get("PWD", ""), folder)
        return {name: known.get(name) for name in sorted(change.variables)}, folder

    def _follow(self, child: Child, state: ProcessState) -> None:
        parts = Parts(
            record=self.record,
            recorder=self.recorder,
            commands=self.commands,
            services=self.services,
            save=self.save,
            store=self._store,
            look_up=self._look_up,
            on_reach=self._note_reach,
            on_python=lambda found: asyncio.get_running_loop().call_soon(self._share_login, found),
        )
        self.live = TerminalProcess(parts, child, state)
        self.live.start()
        self.ending = in_background(self._await_exit(self.live))
        self.save()

    async def _await_exit(self, live: TerminalProcess) -> None:
        # The end of output is no exit, since a background child can hold the PTY open.
        exit_code, cause = await live.exit, live.link.stream.cause
        if not cause and exit_code in TERMINATED and not live.is_being_ended:
            cause = await live.child.explain_end()
        live.close()
        if live.entry is not None and live.entry.is_cut_off and not live.is_being_ended:
            self._record_end(None, f"The connection to the sandbox {self.record.sandbox} was lost.")
        else:
            self._record_end(exit_code, cause)
        await self.services.commit()
        await live.child.release()

    def _record_end(self, exit_code: int | None, cause: str = "") -> None:
        self.record.state = "lost" if exit_code is None else "exited"
        self.record.exit_code, self.record.cause = exit_code, cause
        live = self.live
        self.record.why_ended = notices.why_ended(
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
        self.record.process = None
        self.recorder.close()
        self.save()
