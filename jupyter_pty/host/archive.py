"""Searching history, with terminals given by their present names."""

from jupyter_pty import models
from jupyter_pty.caller import Caller
from jupyter_pty.history import History, Pattern
from jupyter_pty.history.records import CommandRecord
from jupyter_pty.host.terminal import HostedTerminal
from jupyter_pty.host.terminals import Terminals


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
        after_time: float | None,
        context: int,
        limit: int,
        page: str | None,
    ) -> models.Matches:
        pattern = Pattern(query, regex=regex, ignore_case=ignore_case)
        for each in self._terminals:
            each.recorder.store_tail()
        hits, next_page = await self._history.search(
            pattern,
            terminal_id=terminal.record.id if terminal else None,
            after_time=after_time,
            context=context,
            limit=limit,
            page=page,
            hidden=self._terminals.hidden_from(caller),
        )
        matches = [
            models.Match(
                terminal=owner.name,
                line=hit.line,
                text=hit.text,
                spans=[list(span) for span in hit.spans],
                before=hit.before,
                after=hit.after,
                command_id=hit.command_id,
                time=hit.time,
            )
            for hit in hits
            if (owner := self._terminals.by_id.get(hit.terminal_id))
        ]
        return models.Matches(matches=matches, next_page=next_page)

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
        records = await self._history.list_commands(
            terminal_id=terminal.record.id if terminal else None,
            query=query,
            failed=failed,
            source=source,
            cwd=cwd,
            limit=limit,
            hidden=self._terminals.hidden_from(caller),
        )
        return [
            describe_command(record, owner.name)
            for record in records
            if (owner := self._terminals.by_id.get(record.terminal_id))
        ]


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
    )
