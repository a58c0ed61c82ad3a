"""What comes of one terminal's matches: events, counts, alerts and captures.

A capture is a range of the transcript, not a copy. So it costs nothing while it is open, and
whatever erases output erases it too.
"""

import time
from typing import Any

from jupyter_pty.caller import Caller
from jupyter_pty.host.events import unread
from jupyter_pty.host.events.records import (
    MOST_CAPTURED_LINES,
    Capture,
    Tally,
    WatchRecord,
    state_of,
)
from jupyter_pty.host.terminal.hosted import HostedTerminal

BURST = 30
_SECONDS_AN_EVENT = 5.0
_QUIET = 2.0
_MOST_ORPHANED_ALERTS = 100


class Reports:
    def __init__(self, terminal: HostedTerminal) -> None:
        self._terminal, self._state = terminal, state_of(terminal.record)
        self._rested_at: dict[str, float] = {}
        """For each watch, when it may have a whole burst of events again."""

    def wants_line(self, watch: WatchRecord) -> bool:
        """Whether the next match must be found, and not merely counted."""
        return self._is_within_limit(watch) or unread.awaits(self._state, watch)

    def match(self, watch: WatchRecord, line: int, text: bytes) -> bool:
        """Make an event of a match, unless there have been too many."""
        if watch.by_agent and self._is_within_a_secret(watch, text):
            return True
        if unread.awaits(self._state, watch):
            unread.note_match(self._state, watch, line, text)
            self.save()
        if not self._is_within_limit(watch):
            return False
        rested_at = max(self._rested_at.get(watch.id, 0), time.monotonic())
        self._rested_at[watch.id] = rested_at + _SECONDS_AN_EVENT
        captures, command_id = self._state["captures"], self._command_at(line)
        if watch.id in captures and captures[watch.id]["last"] < line:
            self._end_capture(watch, captures[watch.id]["last"])
        tally = self._count(watch, 1, estimated=False)
        dropped, tally["unreported"], tally["line"] = tally["unreported"], 0, line
        excerpt = watch.compiled.shown(text)
        captured = watch.capture != "none"
        self._add(watch, "matched", excerpt, line, command_id, dropped=dropped, captured=captured)
        if captured and watch.id not in captures:
            length = watch.capture if isinstance(watch.capture, int) else MOST_CAPTURED_LINES
            # With no command to end, as for a job in the background, a pause has to do.
            until_quiet = watch.capture == "quiet" or (
                watch.capture == "command" and not command_id
            )
            captures[watch.id] = Capture(
                first=line, last=line + length, until_quiet=until_quiet, command_id=command_id
            )
        return True

    def drop(self, watch: WatchRecord, count: int, *, estimated: bool) -> None:
        tally = self._count(watch, count, estimated=estimated)
        tally["dropped"] += count
        tally["unreported"] += count

    def conclude(self, watches: list[WatchRecord], last_line: int, *, at_end: bool) -> bool:
        """End the captures and report the drops that are due. Whether time will end others."""
        state, waiting = self._state, False
        is_quiet = time.monotonic() - self._terminal.recorder.last_output >= _QUIET
        for watch in watches if state["tallies"] else ():
            if capture := state["captures"].get(watch.id):
                if at_end or last_line >= capture["last"] or (capture["until_quiet"] and is_quiet):
                    self._end_capture(watch, last_line)
                else:
                    waiting |= capture["until_quiet"]
            if (tally := state["tallies"].get(watch.id)) and (count := tally["unreported"]):
                if at_end or time.time() - tally["time"] >= _QUIET:
                    tally["unreported"] = 0
                    text = f"{count:,} more line{'s' * (count != 1)} matched"
                    line = tally["line"]
                    self._add(watch, "dropped", text, line, self._command_at(line), dropped=count)
                else:
                    waiting = True
        return waiting

    def keep_only(self, known: list[WatchRecord], active: list[WatchRecord]) -> None:
        state, ids = self._state, {each.id for each in known}
        state["tallies"] = {key: each for key, each in state["tallies"].items() if key in ids}
        state["firsts"] = {key: each for key, each in state["firsts"].items() if key in ids}
        # An alert outlives its watch, and a script may add and remove a watch for each of its jobs.
        for key in [key for key in state["alerts"] if key not in ids][:-_MOST_ORPHANED_ALERTS]:
            del state["alerts"][key]
        ids = {each.id for each in active}
        state["captures"] = {key: each for key, each in state["captures"].items() if key in ids}

    def save(self) -> None:
        if self._terminal.live is not None:
            self._terminal.save()

    def _is_within_a_secret(self, watch: WatchRecord, text: bytes) -> bool:
        """Such a match would confirm to the agent what is hidden from it."""
        terminal = self._terminal
        agent = Caller(source="agent", terminal="", cwd="/", sandbox=terminal.record.sandbox)
        shown = terminal.services.secrets.hider(agent).part(b"", text, b"")
        return shown != text and watch.compiled.first_line(shown) is None

    def _is_within_limit(self, watch: WatchRecord) -> bool:
        owed = self._rested_at.get(watch.id, 0) - time.monotonic()
        return owed <= (BURST - 1) * _SECONDS_AN_EVENT

    def _count(self, watch: WatchRecord, count: int, *, estimated: bool) -> Tally:
        if alert := self._state["alerts"].get(watch.id):
            alert["count"] += count
            alert["estimated"] |= estimated
        tallies = self._state["tallies"]
        tally = tallies.get(watch.id) or Tally(
            matches=0, dropped=0, unreported=0, estimated=False, time=0, line=0
        )
        tally["matches"] += count
        tally["estimated"] |= estimated
        tally["time"], tallies[watch.id] = time.time() if count else tally["time"], tally
        return tally

    def _command_at(self, line: int) -> int | None:
        command = next(
            (each for each in reversed(self._terminal.commands.recent) if each.first_line <= line),
            None,
        )
        ended = command and command.last_line is not None and command.last_line < line
        return command.id if command and not ended else None

    def _end_capture(self, watch: WatchRecord, last_line: int) -> None:
        capture = self._state["captures"].pop(watch.id)
        first = capture["first"]
        last = max(first, min(last_line, capture["last"]))
        text = f"{last - first + 1:,} line{'s' * (last != first)}"
        self._add(watch, "captured", text, first, capture["command_id"], last_line=last)

    def _add(
        self,
        watch: WatchRecord,
        action: str,
        text: str,
        line: int,
        command_id: int | None,
        *,
        captured: bool = False,
        **fields: Any,
    ) -> None:
        # A pane is shown the capture when there is one, and a notification comes at once.
        routed = action == "matched" and not (captured and watch.route != "notification")
        routed |= action == "captured" and watch.route != "notification"
        self.save()
        self._terminal.services.journal.add_for_watch(
            self._terminal.record,
            action=action,
            text=text,
            line=line,
            command_id=command_id,
            watch=watch.id,
            label=watch.name,
            route=watch.route if routed else "none",
            **fields,
        )
