"""All of a host's watches: who may see and change them, and which apply to a terminal."""

from collections.abc import Iterator, Sequence
from typing import Any

from jupyter_pty import models
from jupyter_pty.caller import Caller
from jupyter_pty.errors import PtyError
from jupyter_pty.host.events import records, unread
from jupyter_pty.host.events.records import MOST_WATCHES, WatchRecord, state_of
from jupyter_pty.host.events.watcher import TerminalWatcher
from jupyter_pty.host.terminal.hosted import HostedTerminal
from jupyter_pty.host.terminal.index import WITH_ALERTS, WITH_MATCHES, WITH_WATCHES, Listed
from jupyter_pty.host.terminal.services import Services
from jupyter_pty.host.terminal.terminals import Terminals
from jupyter_pty.steps import Step

Owner = HostedTerminal | None
"""The terminal whose own a watch is. None for those of workspaces and of all terminals."""


class Watches:
    def __init__(self, services: Services, terminals: Terminals) -> None:
        self._services, self._terminals = services, terminals
        stored = services.history.load_document("watches")
        self.shared = [*records.READY] if stored is None else [WatchRecord(**w) for w in stored]
        """Replaced at each change, never changed in place."""
        terminals.on_load.append(self._attach)
        terminals.on_delete.append(self._detach)

    def add(self, caller: Caller, owner: Owner, **fields: Any) -> models.Watch:
        if owner is not None and fields["workspace"] is not None:
            raise PtyError("invalid", "Give either a terminal or a workspace, not both.")
        if owner is None and caller.sandbox is not None:
            raise PtyError("forbidden", "A confined agent watches single terminals: name one.")
        new = records.checked(**fields, by_agent=caller.source == "agent")
        # Running a notebook's cell again must not double every alert.
        for old in self._of(owner):
            if vars(old) | {"id": new.id} == vars(new):
                return self._describe(old, owner.record if owner else None, self._matched(caller))
        if len(self._of(owner)) >= MOST_WATCHES:
            raise PtyError("limit", f"There are {MOST_WATCHES} such watches. Remove some first.")
        self._replace(owner, [*self._of(owner), new])
        return self._describe(new, owner.record if owner else None, [])

    def configure(self, caller: Caller, name: str, **changes: Any) -> models.Watch:
        old, owner = self._find(name, caller)
        given = {field: value for field, value in changes.items() if value is not None}
        if given.keys() & {"pattern", "regex", "ignore_case"}:
            given["by_agent"] = caller.source == "agent"
        new = records.checked(**vars(old) | given)
        self._replace(owner, [new if each.id == old.id else each for each in self._of(owner)])
        return self._describe(new, owner.record if owner else None, self._matched(caller))

    def remove(self, caller: Caller, name: str) -> None:
        old, owner = self._find(name, caller)
        self._replace(owner, [each for each in self._of(owner) if each.id != old.id])

    def forget_workspace(self, name: str) -> None:
        self._replace(None, [each for each in self.shared if each.workspace != name])

    def is_watched(self, terminal: HostedTerminal) -> bool:
        """Whether a watch for this terminal or for its workspace is on."""
        return any(each.enabled for each in self._chosen_for(terminal))

    def matched_in(self, terminal: HostedTerminal, first: int, last: int) -> list[str]:
        """The labels of those whose latest match there is in these lines."""
        tallies = terminal.record.watches.get("tallies", {})
        known = (each for each in (*self.shared, *self._of(terminal)) if each.id in tallies)
        return [each.name for each in known if first <= tallies[each.id]["line"] <= last]

    def describe(
        self, caller: Caller, terminal: Owner = None, workspace: str | None = None
    ) -> models.Watches:
        counted = [terminal.record] if terminal else self._matched(caller)
        return models.Watches(
            watches=[
                self._describe(watch, owner, counted)
                for watch, owner in self._seen_by(caller)
                if workspace in (None, watch.workspace)
                if terminal is None or owner in (None, terminal.record)
                if terminal is None or watch.workspace in (None, terminal.record.workspace)
            ]
        )

    def list_alerts(self, caller: Caller, terminal: Owner = None) -> models.Alerts:
        return unread.alerts_of(self._alerted(caller, terminal))

    def dismiss_alerts(self, caller: Caller, terminal: Owner, ids: list[str] | None) -> None:
        for each in self._terminals.get_each(self._alerted(caller, terminal)):
            unread.remove_alerts(each, lambda alert: ids is None or alert["id"] in ids)

    async def mention(self, result: object, caller: Caller, terminal: HostedTerminal) -> None:
        """Add to an agent's reply from a terminal the matches that it has not been told of."""
        is_output = isinstance(result, models.Outcome | models.Output | models.Screen)
        if caller.source == "agent" and is_output:
            watches = [*self.shared, *self._of(terminal)]
            vars(result)["alerts"] = await unread.mention(terminal, caller, watches)

    def export(self, terminal: HostedTerminal) -> list[dict[str, Any]]:
        """The terminal's own watches and its workspace's, as JSON for a bundle."""
        return [each.portable() for each in self._chosen_for(terminal)[:MOST_WATCHES]]

    def adopt(self, terminal: HostedTerminal, watches: list[WatchRecord]) -> None:
        """Make imported watches a terminal's own. They match only what it prints later."""
        self._replace(terminal, watches)

    def _attach(self, terminal: HostedTerminal) -> None:
        terminal.recorder.tap = TerminalWatcher(terminal, lambda: self.shared)

    def _detach(self, terminal: HostedTerminal) -> None:
        if terminal.recorder.tap is not None:
            _watcher(terminal).close()
            self._services.journal.touch("watches")

    def _alerted(self, caller: Caller, terminal: Owner) -> list[Listed]:
        return [terminal.record] if terminal else self._terminals.seen_by(caller, WITH_ALERTS)

    def _matched(self, caller: Caller) -> list[Listed]:
        return self._terminals.seen_by(caller, WITH_MATCHES)

    def _of(self, owner: Owner) -> list[WatchRecord]:
        return self.shared if owner is None else _watcher(owner).own

    def _chosen_for(self, terminal: HostedTerminal) -> list[WatchRecord]:
        workspace = terminal.record.workspace
        shared = [each for each in self.shared if workspace and each.workspace == workspace]
        return [*self._of(terminal), *shared]

    def _replace(self, owner: Owner, watches: list[WatchRecord]) -> None:
        affected = [owner] if owner else [each for each in self._terminals.loaded if each.live]
        for each in affected:
            each.recorder.store_tail()  # What is printed already belongs to the old watches.
        is_addition = watches[:-1] == self._of(owner)
        stored = [vars(each) for each in watches]
        if owner is None:
            self.shared = watches
            self._services.history.save_document("watches", stored)
        else:
            _watcher(owner).own, state_of(owner.record)["own"] = watches, stored
            owner.save()
        if not is_addition:  # A terminal takes up a new watch with its next output.
            for each in affected:
                _watcher(each).choose_watches()
        self._services.journal.touch("watches")

    def _seen_by(self, caller: Caller) -> Iterator[tuple[WatchRecord, Listed | None]]:
        if caller.sandbox is None:
            yield from ((watch, None) for watch in self.shared)
        for owner in self._terminals.seen_by(caller, WITH_WATCHES):
            yield from ((WatchRecord(**fields), owner) for fields in state_of(owner)["own"])

    def _find(self, name: str, caller: Caller) -> tuple[WatchRecord, Owner]:
        seen = list(self._seen_by(caller))
        found = [each for each in seen if each[0].id == name]
        found = found or [each for each in seen if each[0].name == name]
        if not found:
            step = Step("List the watches", "list_watches")
            raise PtyError("not_found", f"There is no watch {name[:100]!r}.", step)
        if len(found) > 1:
            ids = ", ".join(watch.id for watch, _ in found[:10])
            raise PtyError("conflict", f"Several watches have that label. Give an id: {ids}.")
        watch, owner = found[0]
        return watch, self._terminals.find(owner.id, caller) if owner else None

    @staticmethod
    def _describe(
        watch: WatchRecord, owner: Listed | None, counted: Sequence[Listed]
    ) -> models.Watch:
        found = (state_of(each)["tallies"].get(watch.id) for each in counted)
        tallies = [each for each in found if each]
        fields = watch.portable()
        fields["label"] = watch.name
        return models.Watch(
            **fields,
            id=watch.id,
            terminal=owner.name if owner else None,
            workspace=watch.workspace,
            matches=sum(each["matches"] for each in tallies),
            dropped=sum(each["dropped"] for each in tallies),
            estimated=any(each["estimated"] for each in tallies),
            last_match=max((each["time"] for each in tallies), default=None),
        )


def _watcher(terminal: HostedTerminal) -> TerminalWatcher:
    watcher = terminal.recorder.tap
    assert isinstance(watcher, TerminalWatcher)
    return watcher
