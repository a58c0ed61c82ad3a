"""Alerts: the matches that the user has not read, as the first of them and a count.

They are part of their terminal's record and no events, so nothing that fills history can push one
out.
"""

import os
import time
from collections.abc import Callable, Collection, Iterable

from jupyter_pty import models
from jupyter_pty.host.events.records import State, Unread, WatchRecord, state_of
from jupyter_pty.host.terminal.hosted import HostedTerminal
from jupyter_pty.host.terminal.index import Listed

_MOST_OF_REMOVED_WATCHES = 100


def awaits(state: State, watch: WatchRecord) -> bool:
    """Whether the watch's next match begins an alert."""
    return watch.route != "none" and watch.id not in state["alerts"]


def note_match(state: State, watch: WatchRecord, line: int, text: bytes) -> None:
    if awaits(state, watch):
        state["alerts"][watch.id] = Unread(
            id=f"a-{os.urandom(4).hex()}",
            label=watch.name,
            route=watch.route,
            text=watch.compiled.shown(text),
            line=line,
            time=time.time(),
            count=0,
            estimated=False,
        )


def add_to_count(state: State, watch: WatchRecord, count: int, *, estimated: bool) -> None:
    if alert := state["alerts"].get(watch.id):
        alert["count"] += count
        alert["estimated"] |= estimated


def bound(state: State, known: Collection[str]) -> None:
    """An alert outlives its watch, and a script may add and remove a watch for each of its jobs."""
    orphans = [watch_id for watch_id in state["alerts"] if watch_id not in known]
    for watch_id in orphans[:-_MOST_OF_REMOVED_WATCHES]:
        del state["alerts"][watch_id]


def describe(terminals: Iterable[Listed]) -> models.Alerts:
    found = [
        models.Alert(**alert, terminal=terminal.name, watch=watch_id)
        for terminal in terminals
        for watch_id, alert in state_of(terminal)["alerts"].items()
    ]
    for alert in found:
        alert.count = max(alert.count, 1)  # The sample of a flood can miss even the first.
    return models.Alerts(alerts=sorted(found, key=lambda alert: alert.time))


def dismiss(terminal: HostedTerminal, ids: Collection[str] | None) -> None:
    """With no ids, all of them."""
    _remove(terminal, lambda alert: ids is None or alert["id"] in ids)


def expire(terminal: HostedTerminal, cutoff: float) -> None:
    _remove(terminal, lambda alert: alert["time"] < cutoff)


def cover(terminal: HostedTerminal, covered: Callable[[str], str]) -> None:
    for alert in state_of(terminal.record)["alerts"].values():
        alert["text"], alert["label"] = covered(alert["text"]), covered(alert["label"])


def _remove(terminal: HostedTerminal, chosen: Callable[[Unread], bool]) -> None:
    state = state_of(terminal.record)
    kept = {watch_id: alert for watch_id, alert in state["alerts"].items() if not chosen(alert)}
    if kept != state["alerts"]:
        state["alerts"] = kept
        terminal.save()
