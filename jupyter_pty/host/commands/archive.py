"""Searching history, with terminals given by their present names."""

import dataclasses
import time
from collections.abc import Awaitable, Callable
from functools import partial

from jupyter_pty import models
from jupyter_pty.caller import Caller
from jupyter_pty.history import History, Hit, Pattern
from jupyter_pty.history.patterns import shorten
from jupyter_pty.history.records import CommandRecord
from jupyter_pty.history.search import ALL_LINES
from jupyter_pty.host.output.times import instant
from jupyter_pty.host.terminal.hosted import HostedTerminal
from jupyter_pty.host.terminal.terminals import Terminals
from jupyter_pty.system.folders import is_within

_SEARCH_SECONDS = 5.0
_CONTEXT_CHARS = 2**20
_ELSEWHERE = "others:"
"""Begins a page among the terminals of other projects."""

_Page = tuple[list[Hit], str | None]


class Archive:
    def __init__(self, history: History, terminals: Terminals) -> None:
        self._history, self._terminals = history, terminals

    async def search(
        self,
        caller: Caller,
        query: str,
        *,
        regex: bool,
        ignore_case: bool,
        terminal: HostedTerminal | None,
        command: CommandRecord | None = None,
        newer_than: float | None,
        context: int,
        limit: int,
        page: str | None,
    ) -> models.Matches:
        pattern = Pattern(query, regex=regex, ignore_case=ignore_case)
        after_time = None if newer_than is None else instant(newer_than)
        for each in self._terminals.loaded:
            each.recorder.store_tail()
        lines = ALL_LINES
        if terminal is not None and command is not None:
            first, last = terminal.commands.lines_of(command, terminal.recorder.lines())
            lines = range(first, last + 1)

        async def find(leaving_out: list[str], limit: int, page: str | None) -> _Page:
            search = partial(
                self._history.search,
                pattern,
                terminal_id=terminal.record.id if terminal else None,
                after_time=after_time,
                context=context,
                hidden=self._terminals.hidden_from(caller) + leaving_out,
                lines=lines,
            )
            if caller.sees_secrets:
                return await search(limit=limit, page=page)
            return await self._without_secrets(caller, pattern, search, limit, page)

        if caller.source == "agent" and terminal is None:
            (hits, next_page), is_own = await self._project_first(caller, find, limit, page)
        else:
            (hits, next_page), is_own = await find([], limit, page), False
        matches = [
            models.Match(
                terminal=owner.name,
                line=hit.line,
                text=hit.text,
                spans=[list(span) for span in hit.spans],
                before=hit.before,
                after=hit.after,
                command_id=hit.command_id,
                command=hit.command and self._start_of(hit.command, hit.terminal_id, caller),
                time=hit.time,
            )
            for hit in hits
            if (owner := self._terminals.listed(hit.terminal_id))
        ]
        return models.Matches(matches=matches, next_page=next_page, this_project=is_own)

    async def _project_first(
        self,
        caller: Caller,
        find: Callable[[list[str], int, str | None], Awaitable[_Page]],
        limit: int,
        page: str | None,
    ) -> tuple[_Page, bool]:
        """A page, and whether it is the project's while other terminals are yet to be searched."""
        own: list[str] = []
        others: list[str] = []
        for each in self._terminals.seen_by(caller):
            is_inside = is_within(each.cwd, caller.cwd)
            (own if is_inside or each.name == caller.terminal else others).append(each.id)
        if not (page or "").startswith(_ELSEWHERE):
            hits, page = await find(others, limit, page)
            if page is not None or not others:
                return (hits, page), bool(others)
            if hits:
                has_more = any(await find(own, 1, None))
                return (hits, _ELSEWHERE if has_more else None), has_more
        hits, page = await find(own, limit, (page or "").removeprefix(_ELSEWHERE) or None)
        return (hits, page and _ELSEWHERE + page), False

    def _start_of(self, command: str, terminal_id: str, caller: Caller) -> str:
        """A secret is hidden before the cut, which could leave a part of it."""
        if not caller.sees_secrets and (owner := self._terminals.get(terminal_id)):
            command = owner.services.secrets.hider(caller).text(command)
        return shorten(command.encode(errors="replace"))

    async def _without_secrets(
        self,
        caller: Caller,
        pattern: Pattern,
        search: Callable[..., Awaitable[_Page]],
        limit: int,
        page: str | None,
    ) -> _Page:
        """It goes on past the hits that are left out, or a next page would confirm one."""
        kept: list[Hit] = []
        deadline = time.monotonic() + _SEARCH_SECONDS
        while True:
            hits, page = await search(limit=limit + 1, page=page)
            for hit in hits:
                if shown := await self._as_shown(caller, pattern, hit):
                    kept.append(shown)
                if len(kept) > limit:
                    return kept[:limit], kept[limit - 1].place.to_token()
            if page is None or time.monotonic() > deadline:
                return kept, page

    async def _as_shown(self, caller: Caller, pattern: Pattern, hit: Hit) -> Hit | None:
        """None for what an agent found only within a secret."""
        terminal = self._terminals.get(hit.terminal_id)
        if terminal is None:
            return None
        lines = terminal.lines(caller)
        earlier = await lines.backward(hit.line - len(hit.before), hit.line - 1, _CONTEXT_CHARS)
        later = await lines.forward(hit.line, hit.line + len(hit.after), _CONTEXT_CHARS)
        before, (line, *after) = earlier.encode().splitlines(), later.encode().splitlines() or [b""]
        if pattern.first_line(line + b"\n") is not None:
            text, spans = pattern.excerpt(line)
        elif caller.source == "agent":
            return None
        else:
            text, spans = shorten(line), []
        return dataclasses.replace(
            hit,
            text=text,
            spans=spans,
            before=[*map(shorten, before)],
            after=[*map(shorten, after)],
        )

    async def commands(
        self,
        caller: Caller,
        *,
        terminal: HostedTerminal | None,
        query: str | None = None,
        failed: bool | None = None,
        source: models.Source | None = None,
        cwd: str | None = None,
        limit: int,
    ) -> list[models.Command]:
        find = partial(
            self._history.list_commands,
            terminal_id=terminal.record.id if terminal else None,
            query=query,
            failed=failed,
            source=source,
            cwd=cwd,
            hidden=self._terminals.hidden_from(caller),
        )
        records = found = await find(limit=(asked := limit))
        while query and caller.source == "agent":  # A match within a secret would confirm it.
            records = [each for each in found if self._shows(caller, each, query)]
            if len(records) >= limit or len(found) < asked:
                break
            found = await find(limit=(asked := 2 * asked))
        return [
            describe_command(record, owner.name)
            for record in records[:limit]
            if (owner := self._terminals.listed(record.terminal_id))
        ]

    def _shows(self, caller: Caller, command: CommandRecord, query: str) -> bool:
        owner = self._terminals.get(command.terminal_id)
        text = owner.services.secrets.hider(caller).text(command.command) if owner else ""
        return query.casefold() in text.casefold()


def describe_command(record: CommandRecord, terminal: str) -> models.Command:
    return models.Command(
        id=record.id,
        terminal=terminal,
        command=record.command,
        source=record.source,
        client=record.client,
        cwd=record.cwd,
        started=record.started,
        duration=record.duration,
        exit_code=record.exit_code,
        first_line=record.first_line,
        last_line=record.last_line,
        login=record.login,
    )
