"""Telling an agent, once, what has changed in a terminal since its last reply from there."""

import json
import zlib

from jupyter_pty import models
from jupyter_pty.caller import Caller
from jupyter_pty.history.records import Bookmark, CommandRecord
from jupyter_pty.host.commands.turns import quoted
from jupyter_pty.host.jobs import notes
from jupyter_pty.host.jobs.monitor import Monitor
from jupyter_pty.host.output import bookmarks
from jupyter_pty.host.terminal.hosted import HostedTerminal
from jupyter_pty.host.terminal.terminals import Terminals
from jupyter_pty.steps import Step

Shown = models.Outcome | models.Output | models.Screen

_QUOTED_CHARS, _STRAY_CHARS = 60, 300
_ACCESS = {
    "read": "The user has taken this terminal over: you may only read it.",
    "full": "The user has given this terminal back.",
}


class News:
    def __init__(self, terminals: Terminals, jobs: Monitor) -> None:
        self._terminals, self._jobs = terminals, jobs

    async def add_to(self, result: object, caller: Caller, *, is_glance: bool) -> None:
        """It also moves the agent's bookmark, so this is the last thing before the reply.

        `is_glance`: the call was not one that waits for output.
        """
        if caller.source != "agent":
            return
        outcomes = [e.outcome for e in result] if isinstance(result, models.Broadcast) else [result]
        for shown in outcomes:
            if isinstance(shown, Shown) and (terminal := self._terminals.get(shown.terminal)):
                briefing = _Briefing(terminal, caller, shown, self._jobs)
                await briefing.give()
                if shown is result:
                    briefing.compare_screen()
                if isinstance(shown, models.Outcome):
                    briefing.mark.was_glance = is_glance
                terminal.save()


class _Briefing:
    def __init__(self, terminal: HostedTerminal, caller: Caller, shown: Shown, jobs: Monitor):
        self._terminal, self._caller, self._shown, self._jobs = terminal, caller, shown, jobs
        self.mark: Bookmark = bookmarks.place(terminal.record, caller.client)
        self._there = {"terminal": terminal.name}

    async def give(self) -> None:
        shown, mark = self._shown, self.mark
        command = await self._terminal.commands.find(getattr(shown, "command_id", None))
        is_new = command is not None and (command.id != mark.command or mark.told != "ended")
        if self._terminal.live is not None:
            self._terminal.keyboard.note_stray_output(self._terminal.live)
        if not isinstance(shown, models.Screen):
            bookmarks.note_shown(mark, shown)
        items = [
            await self._missed_end(),
            self._keys(await self._cause(command) if command and is_new else None),
            await self._commands_of_others(command),
            self._folder(),
            self._access(),
            await self._stray_output(command),
            *await self._ended_jobs(command if is_new else None),
        ]
        field = "notice" if isinstance(shown, models.Outcome) else "alerts"
        setattr(shown, field, " ".join(filter(None, [getattr(shown, field), *items])) or None)

    def compare_screen(self) -> None:
        """Colours count, since a menu may move nothing but its highlight."""
        shown, before = self._shown, self.mark.screen
        if isinstance(shown, models.Output):
            return
        text = shown.text if isinstance(shown, models.Screen) else shown.screen
        self.mark.screen = None
        if text is not None:
            look = f"{text}{shown.caret}{self._terminal.recorder.screen.ansi()}"
            self.mark.screen = zlib.crc32(look.encode(errors="replace"))
            shown.same_screen = self.mark.screen == before

    async def _missed_end(self) -> str | None:
        missed, self.mark.missed = self.mark.missed, []
        if not missed or not (command := await self._terminal.commands.find(missed[0])):
            return None
        if (nested := self._terminal.commands.nested) and nested.command_id == command.id:
            return None  # It has not exited: its shell was entered.
        if command.duration is None or command.exit_code is None:
            return f"The exit code of command {command.id} is not known."
        if (command.last_line or 0) > max(missed[1], command.first_line - 1):
            rest = {"command_id": command.id, "since": missed[1]}
            self._advise(Step("The rest of its output", "read_output", rest))
        cause = await self._cause(command)
        return (
            f"Command {command.id} had exited with {command.exit_code}{f', {cause}' * bool(cause)}."
        )

    async def _cause(self, command: CommandRecord) -> str | None:
        """Who else has stopped it."""
        if command.duration is not None:
            await self._jobs.until_explained()
        cause = notes.read(self._terminal.record, command.id).get("ended_by", "")
        who = cause.removeprefix("interrupted by ")
        if who in (cause, self._caller.client or "agent"):
            return None
        return f"interrupted by {'the user' if who == 'person' else who}"

    def _keys(self, cause: str | None) -> str | None:
        typist, self.mark.typist = self.mark.typist, None
        return f"It was {cause}." if cause else typist and _sentence(f"{typist} has typed here")

    async def _commands_of_others(self, shown: CommandRecord | None) -> str | None:
        mark, commands = self.mark, self._terminal.commands
        count, mark.others = mark.others, 0
        last = await commands.find(mark.last_other) if count else None
        if shown and not bookmarks.is_by(shown, self._caller) and shown.id > mark.heard:
            last, count = last or shown, max(count, 1)
        if last is None:
            return None
        mark.heard = max(mark.heard, last.id)
        runs, read = last.duration is None, self._shown
        if (
            not runs
            and isinstance(read, models.Output)
            and read.first_line <= last.echo_line <= read.cursor
        ):
            return None
        if runs and last is not shown:
            self._advise(Step("Wait for that", "wait_for_output", {"command_id": last.id}))
        who = bookmarks.name_of((last.source, last.client))
        more = f", after {count - 1} more that you did not send" * (count > 1)
        verb = "is running" if runs else "ran"
        return _sentence(f"{who} {verb} {self._brief(last)} (command {last.id}){more}")

    def _folder(self) -> str | None:
        mark, commands = self.mark, self._terminal.commands
        if commands.current is None or not bookmarks.is_by(commands.current, self._caller):
            bookmarks.note_folder(mark, commands.folder)
        has_moved, mark.has_moved = mark.has_moved, False
        return f"The folder was changed, and is now {commands.folder}." if has_moved else None

    def _access(self) -> str | None:
        before, self.mark.access = self.mark.access, self._terminal.record.agent_access
        return _ACCESS.get(self.mark.access) if before not in (None, self.mark.access) else None

    async def _stray_output(self, command: CommandRecord | None) -> str | None:
        strays, self.mark.strays = self.mark.strays, []
        if not isinstance(shown := self._shown, models.Screen):
            start = getattr(shown, "first_line", command.first_line if command else 1)
            strays = [each for each in strays if each[0] < start or each[1] > shown.cursor]
        if not strays:
            return None
        lines, found, given = self._terminal.lines(self._caller), list[str](), 0
        for first, last, prompt_length in strays:
            text, whole = await lines.tail(first, last, _STRAY_CHARS)
            given += whole
            found += text[prompt_length * (whole > last - first) :].splitlines()
        found = [each for each in found if each.strip()]
        if not found:
            return None
        count = sum(last - first + 1 for first, last, _ in strays)
        if count > given or len("\n".join(found)) > _STRAY_CHARS:
            rest = self._there | {"since": strays[0][0] - 1}
            self._advise(Step(f"All {count} lines", "read_output", rest))
        quoted = json.dumps("\n".join(found)[-_STRAY_CHARS:], ensure_ascii=False)
        return f"A background job printed {quoted}."

    async def _ended_jobs(self, shown: CommandRecord | None) -> list[str]:
        mark, terminal, told = self.mark, self._terminal, []
        jobs, mark.jobs = mark.jobs, []
        for command_id in jobs:
            if await self._jobs.has_left_running(terminal, command_id):
                mark.jobs.append(command_id)
            elif command := await terminal.commands.find(command_id):
                told.append(f"The background job of {self._brief(command)} has ended.")
        if shown and mark.told == "ended" and shown.id == mark.command:
            may_have = terminal.live and terminal.live.link.sight.has_jobs  # It spares a look.
            if may_have and await self._jobs.has_left_running(terminal, shown.id):
                mark.jobs.append(shown.id)
        return told

    def _brief(self, command: CommandRecord) -> str:
        return quoted(self._terminal, self._caller, command.command, _QUOTED_CHARS)

    def _advise(self, step: Step) -> None:
        self._shown.steps = [*self._shown.steps, step]


def _sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."
