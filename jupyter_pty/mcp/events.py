"""Replies about watches and events."""

import json
import time
from collections.abc import Mapping
from typing import Any

from jupyter_pty.mcp.text import Reply, call, clipped, counted, fitting, one_line, size, span
from jupyter_pty.models import Event, Events, Watch, Watches

_CAPTURE_BYTES = 2500
_ROOM_FOR_NOTES = 1200
_UNTIL = {"command": "until the command ends", "quiet": "until quiet"}


def watch_reply(watch: Watch) -> Reply:
    wait = call("list_events", kind="watch", watch=watch.id, timeout=30)
    note = f"Your next reply from a terminal mentions its matches. To wait for one: {wait}"
    return Reply(f"Watch {_watch_line(watch)}", "", (note,) * watch.enabled)


def watches_reply(watches: Watches) -> Reply:
    return Reply(counted(len(watches), "watch"), "\n".join(map(_watch_line, watches)))


def events_reply(events: Events, arguments: Mapping[str, Any], most: int) -> Reply:
    """Too many: with `after_id` the newest wait for the next call; without, the oldest go."""
    rows, room = [f"{_event_rows(event)}\n" for event in events], most - _ROOM_FOR_NOTES
    pages = "after_id" in arguments
    kept = fitting(rows, room) if pages else fitting(reversed(rows), room)[::-1]
    is_cut = pages and 0 < len(kept) < len(rows)
    after_id = events[len(kept) - 1].id if is_cut else events.last_id
    same = {name: arguments.get(name) for name in ("terminal", "kind", "source", "watch")}
    go_on = call("list_events", **same, after_id=after_id, timeout=None if is_cut else 30)
    status = counted(len(kept), "event") + ", oldest first" * (len(kept) > 1)
    note = f"More follow: {go_on}" if is_cut else f"For later ones: {go_on}"
    return Reply(status if kept else "No event", "".join(kept), (note,))


def event_reply(event: Event) -> Reply:
    return Reply(f"Posted event {_event_rows(event)}")


def _watch_line(watch: Watch) -> str:
    pattern = f"{'regex' if watch.regex else 'text'} {_quoted(watch.pattern)}"
    where = watch.terminal or (f"workspace {watch.workspace}" if watch.workspace else None)
    facts = [pattern + " in any case" * watch.ignore_case, f"in {where or 'all terminals'}"]
    if isinstance(watch.capture, int):
        facts.append(f"captures {counted(watch.capture, 'line')}")
    elif watch.capture in _UNTIL:
        facts.append(f"captures {_UNTIL[watch.capture]}")
    facts.append("on" if watch.enabled else "off")
    if watch.matches:
        about = "about " * watch.estimated
        facts.append(about + counted(watch.matches, "match"))
        facts += [f"{about}{watch.dropped} without an event"] * bool(watch.dropped)
    label = "" if watch.label == watch.pattern else f" ({watch.label})"
    return f"{watch.id}{label}: {', '.join(facts)}"


def _event_rows(event: Event) -> str:
    place = f"{event.terminal}:{event.line}" if event.line else event.terminal
    facts = [place, f"{span(time.time() - event.time)} ago"]
    if event.watch is not None:
        what = f"watch {_quoted(event.label or event.watch)} {event.action}"
        what += f" (after {event.dropped} dropped)" * (
            event.action == "matched" and event.dropped > 0
        )
    else:
        what = f"{event.kind} {event.action}"
        what += f", exit {event.exit_code}" * (event.exit_code is not None)
        facts.append(f"by {clipped(event.client or event.source, 40)}")
    text = f": {one_line(event.text, 500)}" if event.text else ""
    row = f"{event.id}. {what}{text} | {', '.join(filter(None, facts))}"
    return "\n".join([row, *_capture_rows(event)])


def _capture_rows(event: Event) -> list[str]:
    """A long one keeps its end too: that is where a traceback names its error."""
    rows = [f"  {clipped(line, 300)}" for line in (event.capture or "").splitlines()]
    if size("".join(rows)) + len(rows) <= _CAPTURE_BYTES or not (event.line and event.last_line):
        return rows
    head = fitting(rows[:20], _CAPTURE_BYTES // 2)
    tail = fitting(reversed(rows[len(head) :][-20:]), _CAPTURE_BYTES // 2)[::-1]
    lines = event.last_line - event.line + 1
    read = call("read_output", terminal=event.terminal, since=event.line - 1, head=lines)
    return [*head, f"  [… all of it: {read}]", *tail]


def _quoted(text: str) -> str:
    return json.dumps(clipped(text), ensure_ascii=False)
