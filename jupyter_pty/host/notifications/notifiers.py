"""A person's notifiers, and the sending of what each has in its outbox.

The addresses are in a private file of their own, and never in the history, which people copy.
"""

import asyncio
import dataclasses
import json
import logging
import os
import re
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, get_args

from jupyter_pty import models
from jupyter_pty.caller import Caller
from jupyter_pty.errors import PtyError
from jupyter_pty.history.records import EventRecord
from jupyter_pty.host.events.activity import Activity
from jupyter_pty.host.jobs.monitor import Monitor
from jupyter_pty.host.notifications.courier import deliver
from jupyter_pty.host.notifications.messages import Composer, Message
from jupyter_pty.host.notifications.outbox import Notice, Outbox
from jupyter_pty.host.notifications.triggers import Triggers
from jupyter_pty.host.shared.changes import Changes, in_background, uninterrupted
from jupyter_pty.host.terminal.hosted import HostedTerminal
from jupyter_pty.host.terminal.services import Services
from jupyter_pty.host.terminal.terminals import Terminals
from jupyter_pty.models import NotificationKind
from jupyter_pty.models.names import check_name, free_name
from jupyter_pty.steps import Step
from jupyter_pty.system.files import open_private

log = logging.getLogger(__name__)

_OUTBOXES = "outboxes"
_MOST_NOTIFIERS = 20
_ADDRESS = re.compile(r"[A-Za-z][\w+]*://[^\x00-\x1f]{0,4000}")
_UNKNOWN = (
    "That is no address that Apprise knows, or a part of it is missing. Give one such as "
    "ntfys://HOST/TOPIC, tgram://BOT_TOKEN/CHAT_ID, or the https:// address of a webhook."
)


@dataclass(kw_only=True, eq=False)
class _Notifier:
    url: str = field(repr=False)
    shown: models.Notifier
    outbox: Outbox
    changes: Changes = field(default_factory=Changes)
    worker: asyncio.Task[None] | None = None


class Notifiers:
    def __init__(
        self,
        services: Services,
        terminals: Terminals,
        activity: Activity,
        jobs: Monitor,
        erase: Callable[[Caller, str, str, None], Awaitable[object]],
    ) -> None:
        self._services, self._terminals, self._erase = services, terminals, erase
        self._composer = Composer(terminals, activity, jobs)
        self._triggers = Triggers(terminals, self._add_notice, self._withdraw)
        self._by_name: dict[str, _Notifier] = {}
        self._changing = asyncio.Lock()
        self._damage: list[str] = []
        self._is_resumed = False
        self._load()
        jobs.listeners.append(self._on_job)
        services.journal.listeners.append(self._on_event)

    def resume(self) -> None:
        """Once the terminals are loaded, since a notice of an unknown one is dropped."""
        self._is_resumed = True
        for notifier in self._by_name.values():
            self._wake(notifier)

    @property
    def has_unsent(self) -> bool:
        return any(each.outbox.notices for each in self._by_name.values())

    def problems(self) -> list[str]:
        failing = [each.shown for each in self._by_name.values() if each.shown.problem]
        return self._damage + [f"The notifier {n.name!r} fails. {n.problem}" for n in failing]

    def listing(self) -> models.Notifiers:
        return models.Notifiers(notifiers=[*map(_describe, self._by_name.values())])

    @uninterrupted
    async def add(
        self,
        caller: Caller,
        url: str,
        name: str | None,
        on: list[NotificationKind] | None,
        min_duration: float,
    ) -> models.Notifier:
        url = url.strip()
        if not _ADDRESS.fullmatch(url):
            raise PtyError("invalid", _UNKNOWN)
        await self._mind_callers_terminal(caller, url)
        if on == []:
            raise PtyError(
                "invalid", "'on' is empty, so nothing would be sent. Leave it out.", argument="on"
            )
        if name is not None:
            check_name(name)
        service = (await deliver(url, [])).service
        if service is None:
            raise PtyError("invalid", _UNKNOWN)
        if not service:
            raise PtyError("unavailable", "Apprise cannot be loaded. Install jupyter-pty again.")
        async with self._changing:
            self._check_room(name, url)
            name = name or free_name(re.sub(r"\W+", "-", service.lower()), self._by_name)
            kinds = [kind for kind in get_args(NotificationKind) if on is None or kind in on]
            shown = models.Notifier(name=name, service=service, on=kinds, min_duration=min_duration)
            added = _Notifier(url=url, shown=shown, outbox=Outbox())
            await self._replace(self._by_name | {name: added})
        self._services.secrets.learn_address(url)
        return _describe(added)

    async def test(self, name: str) -> models.Notifier:
        notifier = self._find(name)
        text = f"This notifier is told of: {', '.join(notifier.shown.on)}."
        message = Message("test", "A test from jupyter-pty", text, "")
        (problem,) = (await deliver(notifier.url, [message])).problems
        self._note_result(notifier, problem)
        if problem:
            raise PtyError("unavailable", f"Nothing was sent by {name!r}. {problem}")
        return _describe(notifier)

    @uninterrupted
    async def remove(self, name: str) -> None:
        async with self._changing:
            removed = self._find(name)
            await self._replace({k: n for k, n in self._by_name.items() if n is not removed})
        if removed.worker is not None:
            removed.worker.cancel()

    async def _mind_callers_terminal(self, caller: Caller, url: str) -> None:
        """The address may have been typed in a terminal that we record."""
        terminal = self._terminals.get(caller.env.get("JUPYTER_PTY_TERMINAL", ""))
        if terminal is None:
            return
        if (command := terminal.commands.current) and command.source == "agent":
            raise PtyError("forbidden", "Only the user can add a notifier. Ask them.")
        await self._erase(caller, terminal.record.id, url, None)

    def _check_room(self, name: str | None, url: str) -> None:
        for other in self._by_name.values():
            if other.url == url or other.shown.name == name:
                raise PtyError(
                    "conflict",
                    f"The notifier {other.shown.name!r} has that "
                    f"{'address' if other.url == url else 'name'}.",
                    Step("Remove that one", "remove_notifier", {"name": other.shown.name}),
                )
        if len(self._by_name) >= _MOST_NOTIFIERS:
            raise PtyError("limit", f"There are {_MOST_NOTIFIERS} notifiers. Remove one first.")

    def _find(self, name: str) -> _Notifier:
        if name not in self._by_name:  # It is not quoted, since it may be an address.
            raise PtyError(
                "not_found",
                "No notifier has that name.",
                Step("List the notifiers", "list_notifiers"),
            )
        return self._by_name[name]

    def _load(self) -> None:
        path = self._services.folder.notifiers
        outboxes = self._services.history.load_document(_OUTBOXES)
        try:
            for each in json.loads(path.read_text()) if path.exists() else ():
                url, shown = each.pop("url"), models.Notifier(**each)
                outbox = Outbox((outboxes or {}).get(shown.name))
                self._by_name[shown.name] = _Notifier(url=url, shown=shown, outbox=outbox)
                self._services.secrets.learn_address(url)
        except (OSError, ValueError, TypeError, KeyError, AttributeError):
            self._damage.append(f"{path} cannot be read. Add your notifiers again.")

    async def _replace(self, notifiers: dict[str, _Notifier]) -> None:
        kept = ("name", "service", "on", "min_duration")
        stored = [
            {"url": each.url} | {key: getattr(each.shown, key) for key in kept}
            for each in notifiers.values()
        ]
        path = self._services.folder.notifiers
        try:
            await asyncio.to_thread(_write, path, stored)
        except OSError as error:
            raise PtyError("unavailable", f"{path} cannot be written: {error.strerror}.") from None
        self._by_name, self._damage = notifiers, []
        self._save()

    def _save(self) -> None:
        def store() -> None:
            outboxes = {name: each.outbox.for_the_disk() for name, each in self._by_name.items()}
            self._services.history.save_document(_OUTBOXES, outboxes)

        self._services.commits.include(_OUTBOXES, store)
        self._services.journal.touch("notifiers")

    def _on_job(self, terminal: HostedTerminal, change: str, job: models.Job) -> None:
        if self._by_name:
            self._triggers.on_job(terminal, change, job)

    def _on_event(self, event: EventRecord) -> None:
        if self._by_name:
            self._triggers.on_event(event)

    def _add_notice(self, notice: Notice, duration: float | None) -> None:
        for each in self._by_name.values():
            is_wanted = all(fact.kind in each.shown.on for fact in notice.facts.values())
            is_long = duration is None or duration >= each.shown.min_duration
            if is_wanted and is_long and each.outbox.add(notice, time.time()):
                self._save()
                self._wake(each)

    def _withdraw(self, subject: str, *kinds: NotificationKind) -> None:
        for each in self._by_name.values():
            if each.outbox.withdraw(subject, *kinds):
                self._save()

    def _wake(self, notifier: _Notifier) -> None:
        notifier.changes.notify()
        is_at_work = notifier.worker is not None and not notifier.worker.done()
        if self._is_resumed and notifier.outbox.notices and not is_at_work:
            notifier.worker = in_background(self._work(notifier))

    async def _work(self, notifier: _Notifier) -> None:
        outbox = notifier.outbox
        while outbox.notices:
            if not (ready := outbox.ready(time.time())):
                # The loop's clock stands still while the machine sleeps.
                await notifier.changes.next(min(outbox.next_due() - time.time(), 60))
                continue
            try:
                await self._send(notifier, ready)
            except Exception as error:
                log.error("A notification failed with %s", type(error).__name__)
                self._note_result(notifier, f"The message failed with {type(error).__name__}.")
                outbox.failed([each for notices in ready for each in notices], time.time())
            self._save()

    async def _send(self, notifier: _Notifier, ready: list[list[Notice]]) -> None:
        outbox, left_out, messages = notifier.outbox, notifier.outbox.left_out, []
        await self._services.commit()
        for notices in ready:
            if message := await self._composer.compose(notices, left_out):
                messages.append((notices, message))
            else:
                for each in notices:
                    outbox.withdraw(each.subject, *get_args(NotificationKind))
        if not messages:
            return
        delivery = await deliver(notifier.url, [message for _, message in messages])
        for (notices, _), problem in zip(messages, delivery.problems, strict=True):
            self._note_result(notifier, problem)
            if problem:
                outbox.failed(notices, time.time())
            else:
                outbox.sent(notices, left_out, time.time())

    def _note_result(self, notifier: _Notifier, problem: str | None) -> None:
        notifier.shown.problem = problem
        if problem is None:
            notifier.shown.last_sent = time.time()
        self._services.journal.touch("notifiers")


def _describe(notifier: _Notifier) -> models.Notifier:
    return dataclasses.replace(notifier.shown, unsent=len(notifier.outbox.notices))


def _write(path: Path, stored: list[dict[str, Any]]) -> None:
    new = path.with_suffix(".new")
    with open(open_private(new, os.O_WRONLY | os.O_TRUNC), "w") as file:
        json.dump(stored, file)
        file.flush()
        os.fsync(file.fileno())
    new.replace(path)
