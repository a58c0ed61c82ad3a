"""The matches that someone has yet to see, as the first of them and a count.

The user has them as alerts, and an agent as one line in its next reply. They are part of their
terminal's record and no events, so nothing that fills history can push one out.
"""

import json
import os
import time
from collections.abc import Callable, Iterable

from jupyter_pty import models
from jupyter_pty.caller import Caller
from jupyter_pty.host.events.records import State, Unread, WatchRecord, state_of
from jupyter_pty.host.terminal.hosted import HostedTerminal
from jupyter_pty.host.terminal.index import Listed

_MOST_NAMED = 3
_MOST_CLIENTS = 20
_QUOTED_CHARS = 100


def awaits(state: State, watch: WatchRecord) -> bool:
    """Whether the watch's next match is the first that someone has not seen."""
    firsts = state["firsts"].get(watch.id, {})
    return _lacks_alert(state, watch) or not _counts_seen(state, watch.id) <= firsts.keys()


def note_match(state: State, watch: WatchRecord, line: int, text: bytes) -> None:
    known = state["firsts"].get(watch.id, {})
    state["firsts"][watch.id] = {n: known.get(n, line) for n in _counts_seen(state, watch.id)}
    if _lacks_alert(state, watch):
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


def alerts_of(terminals: Iterable[Listed]) -> models.Alerts:
    found = [
        models.Alert(**alert, terminal=terminal.name, watch=watch_id)
        for terminal in terminals
        for watch_id, alert in state_of(terminal)["alerts"].items()
    ]
    for alert in found:
        alert.count = max(alert.count, 1)  # The sample of a flood can miss even the first.
    return models.Alerts(alerts=sorted(found, key=lambda alert: alert.time))


def remove_alerts(terminal: HostedTerminal, chosen: Callable[[Unread], bool]) -> None:
    state = state_of(terminal.record)
    kept = {watch_id: alert for watch_id, alert in state["alerts"].items() if not chosen(alert)}
    if kept != state["alerts"]:
        state["alerts"] = kept
        terminal.save()


def cover_alerts(terminal: HostedTerminal, covered: Callable[[str], str]) -> None:
    for alert in state_of(terminal.record)["alerts"].values():
        alert["text"], alert["label"] = covered(alert["text"]), covered(alert["label"])


async def mention(
    terminal: HostedTerminal, caller: Caller, watches: list[WatchRecord]
) -> str | None:
    """The line for an agent, if there is anything to tell. Each is told of a match once."""
    state = state_of(terminal.record)
    tallies, seen = state["tallies"], state["seen"].get(caller.client or "", {})
    unseen = [
        (_first_after(state, watch.id, seen.get(watch.id, 0)), count, watch.name)
        for watch in watches
        if watch.id in tallies
        and (count := tallies[watch.id]["matches"] - seen.get(watch.id, 0)) > 0
    ]
    if not unseen:
        return None
    for watch_id in tallies:
        _mark_seen(terminal, caller, watch_id)
    terminal.save()
    unseen.sort(reverse=True)
    parts = [
        f"{_quoted(name)} {'once, at' if count == 1 else f'{count:,} times, first at'} line {line}"
        for line, count, name in unseen[:_MOST_NAMED]
    ]
    latest = unseen[0][0]
    if text := (await terminal.lines(caller).head(latest, latest, _QUOTED_CHARS + 1)).strip():
        parts[0] += f": {_quoted(text)}"
    if len(unseen) > _MOST_NAMED:
        parts.append(f"and {len(unseen) - _MOST_NAMED} more")
    return f"Watch{'es' * (len(unseen) > 1)} matched: {'; '.join(parts)}"


def note_read(terminal: HostedTerminal, caller: Caller, watch_id: str, line: int | None) -> None:
    """An agent that has listed a watch's latest event need not be told of it again."""
    tally = state_of(terminal.record)["tallies"].get(watch_id)
    if tally and tally["line"] == line:
        _mark_seen(terminal, caller, watch_id)


def _mark_seen(terminal: HostedTerminal, caller: Caller, watch_id: str) -> None:
    state, client = state_of(terminal.record), caller.client or ""
    if tally := state["tallies"].get(watch_id):
        seen = state["seen"].pop(client, {})
        known = {key: count for key, count in seen.items() if key in state["tallies"]}
        others = list(state["seen"].items())[-_MOST_CLIENTS:]
        state["seen"] = dict(others) | {client: known | {watch_id: tally["matches"]}}


def _lacks_alert(state: State, watch: WatchRecord) -> bool:
    return watch.route != "none" and watch.id not in state["alerts"]


def _counts_seen(state: State, watch_id: str) -> set[str]:
    """As keys of JSON. An agent that has yet to come has seen none."""
    return {"0", *(str(seen.get(watch_id, 0)) for seen in state["seen"].values())}


def _first_after(state: State, watch_id: str, count: int) -> int:
    return state["firsts"].get(watch_id, {}).get(str(count), state["tallies"][watch_id]["line"])


def _quoted(text: str) -> str:
    cut = text[:_QUOTED_CHARS] + "…" * (len(text) > _QUOTED_CHARS)
    return json.dumps(cut, ensure_ascii=False)
