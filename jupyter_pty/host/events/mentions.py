"""The line that tells an agent of the matches that it has not seen."""

import json

from jupyter_pty.caller import Caller
from jupyter_pty.host.events.records import State, WatchRecord, state_of
from jupyter_pty.host.terminal.hosted import HostedTerminal

_MOST_NAMED = 3
_MOST_CLIENTS = 20
_QUOTED_CHARS = 100


async def take(terminal: HostedTerminal, caller: Caller, watches: list[WatchRecord]) -> str | None:
    """The line, if there is anything to tell. Each match is told once to each client."""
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
        mark_seen(terminal, caller, watch_id)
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


def mark_seen(terminal: HostedTerminal, caller: Caller, watch_id: str) -> None:
    state, client = state_of(terminal.record), caller.client or ""
    if tally := state["tallies"].get(watch_id):
        seen = state["seen"].pop(client, {})
        known = {key: count for key, count in seen.items() if key in state["tallies"]}
        others = list(state["seen"].items())[-_MOST_CLIENTS:]
        state["seen"] = dict(others) | {client: known | {watch_id: tally["matches"]}}


def note_read(terminal: HostedTerminal, caller: Caller, watch_id: str, line: int | None) -> None:
    """An agent that has listed a watch's latest event need not be told of it again."""
    tally = state_of(terminal.record)["tallies"].get(watch_id)
    if tally and tally["line"] == line:
        mark_seen(terminal, caller, watch_id)


def awaits(state: State, watch_id: str) -> bool:
    """Whether the watch's next match is the first that some agent has not seen."""
    return not _counts_seen(state, watch_id) <= state["firsts"].get(watch_id, {}).keys()


def note_match(state: State, watch_id: str, line: int) -> None:
    known = state["firsts"].get(watch_id, {})
    state["firsts"][watch_id] = {n: known.get(n, line) for n in _counts_seen(state, watch_id)}


def _counts_seen(state: State, watch_id: str) -> set[str]:
    """As keys of JSON. An agent that has yet to come has seen none."""
    return {"0", *(str(seen.get(watch_id, 0)) for seen in state["seen"].values())}


def _first_after(state: State, watch_id: str, count: int) -> int:
    return state["firsts"].get(watch_id, {}).get(str(count), state["tallies"][watch_id]["line"])


def _quoted(text: str) -> str:
    cut = text[:_QUOTED_CHARS] + "…" * (len(text) > _QUOTED_CHARS)
    return json.dumps(cut, ensure_ascii=False)
