"""Written by `make generate`: change the source, not this.

A type checker refuses an `unknown` argument; at run time it is refused as at every interface.
"""

from collections.abc import Mapping
from typing import Any, Literal, Never, cast

from jupyter_pty import models


class AsyncOperations:
    async def call(self, operation: str, arguments: Mapping[str, Any]) -> Any:
        raise NotImplementedError

    async def run_command(
        self,
        command: str,
        terminal: str | None = None,
        *,
        cwd: str | None = None,
        until: str | None = None,
        regex: bool = False,
        timeout: float | None = None,
        max_chars: int = 8000,
        request_id: str | None = None,
        **unknown: Never,
    ) -> models.Outcome:
        """Run a command in a persistent shell and give its output and exit code.

        Folder, variables and functions last between commands. Returns when the command ends,
        when it waits for input, or at the timeout, which stops nothing.

        Args:
            command: Shell text, of any number of lines.
            terminal: Name or id; created if need be. Default: this project's.
            cwd: A folder for this command only, absolute or from the shell's own.
            until: Also return once the output has this text, as when a server is ready.
            regex: That text is an RE2 regex.
            timeout: Seconds to wait; 0 returns at once.
            max_chars: Longer output is cut to its head and tail.
            request_id: A retry with the same one runs nothing twice.
        """
        arguments = dict(
            command=command,
            terminal=terminal,
            cwd=cwd,
            until=until,
            regex=regex,
            timeout=timeout,
            max_chars=max_chars,
            request_id=request_id,
            **unknown,
        )
        return cast(models.Outcome, await self.call("run_command", arguments))

    async def send_input(
        self,
        text: str | None = None,
        terminal: str | None = None,
        *,
        keys: list[str] | None = None,
        enter: bool | None = None,
        timeout: float = 2,
        max_chars: int = 8000,
        **unknown: Never,
    ) -> models.Outcome:
        """Type into a running program: a prompt, a REPL, ssh or an editor.

        Sends text, then keys, then Enter, and gives the output or the screen that follows.

        Args:
            text: Sent as it is.
            terminal: Name or id. Default: this project's.
            keys: Such as Escape, C-c, Up, F5; or text with keys in it: `iHi<Escape>:wq<Enter>`.
            enter: Default: true for text without keys, except in a full-screen program.
            timeout: The most seconds to wait for the next question or the end.
            max_chars: Longer output is cut to its head and tail.
        """
        arguments = dict(
            text=text,
            terminal=terminal,
            keys=keys,
            enter=enter,
            timeout=timeout,
            max_chars=max_chars,
            **unknown,
        )
        return cast(models.Outcome, await self.call("send_input", arguments))

    async def wait_for_output(
        self,
        pattern: str | None = None,
        terminal: str | None = None,
        *,
        regex: bool = False,
        until: Literal["finished", "waiting_input", "quiet", "exited", "output"] | None = None,
        since: int | None = None,
        command_id: int | None = None,
        quiet_for: float = 1,
        timeout: float | None = None,
        max_chars: int = 8000,
        **unknown: Never,
    ) -> models.Outcome:
        """Wait for a pattern or an event. With neither, until the command ends or waits for input.

        Args:
            pattern: Text to find in the output since the command or the last input began.
            terminal: Name or id. Default: this project's.
            regex: The pattern is an RE2 regex.
            until: `exited` is the terminal's end; `output` is any line after `since`.
            since: A cursor: look at the lines after it.
            command_id: Default: the latest command.
            quiet_for: Seconds of silence that count as `quiet`.
            timeout: Seconds to wait.
            max_chars: Longer output is cut to its head and tail.
        """
        arguments = dict(
            pattern=pattern,
            terminal=terminal,
            regex=regex,
            until=until,
            since=since,
            command_id=command_id,
            quiet_for=quiet_for,
            timeout=timeout,
            max_chars=max_chars,
            **unknown,
        )
        return cast(models.Outcome, await self.call("wait_for_output", arguments))

    async def start_command(
        self,
        command: str,
        terminal: str | None = None,
        *,
        workspace: str | None = None,
        sandbox: str | None = None,
        request_id: str | None = None,
        **unknown: Never,
    ) -> models.Outcome:
        """Start a job in a new shell, in the caller's folder and environment, and return at once.

        Args:
            command: Shell text, of any number of lines.
            terminal: Name or id. If it exists, it must be idle. Default: a new one.
            workspace: For the terminal to join. Its folder and variables come first.
            sandbox: To run in, with the folder and variables that it gives.
            request_id: A retry with the same one starts nothing twice.
        """
        arguments = dict(
            command=command,
            terminal=terminal,
            workspace=workspace,
            sandbox=sandbox,
            request_id=request_id,
            **unknown,
        )
        return cast(models.Outcome, await self.call("start_command", arguments))

    async def wait_for_jobs(
        self,
        terminals: list[str] | None = None,
        *,
        command_ids: list[int] | None = None,
        workspace: str | None = None,
        until: Literal["all", "any"] = "all",
        timeout: float | None = None,
        max_chars: int = 1000,
        **unknown: Never,
    ) -> models.Waited:
        """Wait until all or any of several jobs have ended or ask for input.

        Args:
            terminals: The latest command of each.
            command_ids: These commands.
            workspace: The latest of each member.
            until: How many.
            timeout: Seconds to wait.
            max_chars: Output of each.
        """
        arguments = dict(
            terminals=terminals,
            command_ids=command_ids,
            workspace=workspace,
            until=until,
            timeout=timeout,
            max_chars=max_chars,
            **unknown,
        )
        return cast(models.Waited, await self.call("wait_for_jobs", arguments))

    async def read_output(
        self,
        terminal: str | None = None,
        *,
        since: int | None = None,
        head: int | None = None,
        tail: int | None = None,
        command_id: int | None = None,
        checkpoint: str | None = None,
        max_chars: int = 8000,
        offset: int = 0,
        raw: bool = False,
        times: bool = False,
        since_time: str | float | None = None,
        **unknown: Never,
    ) -> models.Output:
        """Read a live or ended terminal's output. With no range, its end.

        Args:
            terminal: Name or id. Default: this project's.
            since: A cursor: page forward from it, omitting nothing.
            head: First N lines.
            tail: Last N lines.
            command_id: Only this command.
            checkpoint: Page from this label or id.
            max_chars: The page's size.
            offset: With since: continues a cut line.
            raw: Keep escape sequences.
            times: Each line's time.
            since_time: Page from 3am, 10m ago or ISO time.
        """
        arguments = dict(
            terminal=terminal,
            since=since,
            head=head,
            tail=tail,
            command_id=command_id,
            checkpoint=checkpoint,
            max_chars=max_chars,
            offset=offset,
            raw=raw,
            times=times,
            since_time=since_time,
            **unknown,
        )
        return cast(models.Output, await self.call("read_output", arguments))

    async def read_screen(
        self,
        terminal: str | None = None,
        *,
        format: Literal["text", "ansi", "html"] = "text",
        **unknown: Never,
    ) -> models.Screen:
        """Show a terminal's screen, as for a full-screen program.

        Args:
            terminal: Name or id. Default: this project's.
            format: ansi and html keep colours.
        """
        arguments = dict(terminal=terminal, format=format, **unknown)
        return cast(models.Screen, await self.call("read_screen", arguments))

    async def search_output(
        self,
        query: str,
        *,
        regex: bool = False,
        ignore_case: bool = False,
        terminal: str | None = None,
        command_id: int | None = None,
        newer_than: float | None = None,
        context: int = 0,
        limit: int = 20,
        page: str | None = None,
        **unknown: Never,
    ) -> models.Matches:
        """Search everything that terminals have ever printed, newest first.

        An agent gets the hits of its own project first.

        Args:
            query: Literal text.
            regex: The query is an RE2 regex.
            ignore_case: Match either case.
            terminal: Name or id. Default: all.
            command_id: Only in this command's output.
            newer_than: An age in seconds, or a Unix time.
            context: Lines to show around each hit.
            limit: Hits per page.
            page: The next_page of the last reply.
        """
        arguments = dict(
            query=query,
            regex=regex,
            ignore_case=ignore_case,
            terminal=terminal,
            command_id=command_id,
            newer_than=newer_than,
            context=context,
            limit=limit,
            page=page,
            **unknown,
        )
        return cast(models.Matches, await self.call("search_output", arguments))

    async def list_commands(
        self,
        terminal: str | None = None,
        *,
        query: str | None = None,
        failed: bool | None = None,
        source: Literal["person", "agent", "notebook", "script"] | None = None,
        cwd: str | None = None,
        limit: int = 20,
        **unknown: Never,
    ) -> models.Commands:
        """List the commands that people and agents have run, newest first, with their exit codes.

        Args:
            terminal: Name or id. Default: all.
            query: Text in the command.
            failed: Only failures; if false, only successes.
            source: Who ran it.
            cwd: Run in this folder or below.
            limit: The most to list.
        """
        arguments = dict(
            terminal=terminal,
            query=query,
            failed=failed,
            source=source,
            cwd=cwd,
            limit=limit,
            **unknown,
        )
        return cast(models.Commands, await self.call("list_commands", arguments))

    async def read_metrics(
        self,
        terminal: str | None = None,
        *,
        command_id: int | None = None,
        command_ids: list[int] | None = None,
        names: list[str] | None = None,
        pattern: str | None = None,
        max_rows: int = 10000,
        **unknown: Never,
    ) -> models.Metrics:
        """Read the numbers that were printed, such as loss=0.3, in lines and in progress bars'
        frames.

        Args:
            terminal: Name or id. Default: this project's.
            command_id: Only this command's output.
            command_ids: The same for several, in any terminals.
            names: Only these. Default: all.
            pattern: An RE2 regex whose named groups are the numbers, in place of the usual rules.
            max_rows: A longer series is thinned, and keeps its spikes.
        """
        arguments = dict(
            terminal=terminal,
            command_id=command_id,
            command_ids=command_ids,
            names=names,
            pattern=pattern,
            max_rows=max_rows,
            **unknown,
        )
        return cast(models.Metrics, await self.call("read_metrics", arguments))

    async def plot_metrics(
        self,
        metric: str | None = None,
        terminal: str | None = None,
        *,
        command_ids: list[int] | None = None,
        pattern: str | None = None,
        picture: bool = False,
        **unknown: Never,
    ) -> models.Plot:
        """Plot a metric for the runs of the latest sweep, beside their CPU and memory.

        Args:
            metric: A name that was printed. Default: a loss, or else the first.
            terminal: Name or id. Default: all.
            command_ids: These commands, in place of the latest sweep.
            pattern: An RE2 regex whose named groups are the numbers, in place of the usual rules.
            picture: Also draw it as SVG.
        """
        arguments = dict(
            metric=metric,
            terminal=terminal,
            command_ids=command_ids,
            pattern=pattern,
            picture=picture,
            **unknown,
        )
        return cast(models.Plot, await self.call("plot_metrics", arguments))

    async def create_terminal(
        self,
        name: str | None = None,
        *,
        shell: str | None = None,
        program: str | None = None,
        cwd: str | None = None,
        env: dict[str, str] | None = None,
        startup_commands: list[str] | None = None,
        cols: int | None = None,
        rows: int | None = None,
        workspace: str | None = None,
        sandbox: str | None = None,
        record: bool = True,
        **unknown: Never,
    ) -> models.Terminal:
        """Start a terminal. Only needed for these options: run_command creates one by itself.

        Args:
            name: Default: a free one.
            shell: Default: the user's.
            program: A command line to run in place of the shell.
            cwd: The folder to start in.
            env: Variables to add.
            startup_commands: Run in each new shell.
            cols: Width.
            rows: Height.
            workspace: To join.
            sandbox: To run in. Default: this machine.
            record: False keeps it off the disk.
        """
        arguments = dict(
            name=name,
            shell=shell,
            program=program,
            cwd=cwd,
            env=env,
            startup_commands=startup_commands,
            cols=cols,
            rows=rows,
            workspace=workspace,
            sandbox=sandbox,
            record=record,
            **unknown,
        )
        return cast(models.Terminal, await self.call("create_terminal", arguments))

    async def copy_terminal(
        self, terminal: str | None = None, name: str | None = None, **unknown: Never
    ) -> models.Restored:
        """Open a new terminal with another's present folder and exported variables.

        It has the same shell, workspace and sandbox, and is private if the other is.

        Args:
            terminal: Name or id. Default: this project's.
            name: Of the new one. Default: a free one.
        """
        arguments = dict(terminal=terminal, name=name, **unknown)
        return cast(models.Restored, await self.call("copy_terminal", arguments))

    async def list_terminals(
        self,
        *,
        state: Literal["running", "exited", "lost"] | None = None,
        workspace: str | None = None,
        **unknown: Never,
    ) -> models.Terminals:
        """List terminals, live and ended, with what each is running.

        Args:
            state: Only those in this state.
            workspace: Only its members.
        """
        arguments = dict(state=state, workspace=workspace, **unknown)
        return cast(models.Terminals, await self.call("list_terminals", arguments))

    async def terminal_status(
        self, terminal: str | None = None, **unknown: Never
    ) -> models.Terminal:
        """Describe one terminal.

        Args:
            terminal: Name or id. Default: this project's.
        """
        arguments = dict(terminal=terminal, **unknown)
        return cast(models.Terminal, await self.call("terminal_status", arguments))

    async def list_jobs(
        self,
        terminal: str | None = None,
        *,
        workspace: str | None = None,
        ended: int = 20,
        **unknown: Never,
    ) -> models.Jobs:
        """List running and lately ended jobs: their progress, usage and what ended them.

        Args:
            terminal: Only this one's. Default: those of all.
            workspace: Only those of its members.
            ended: At most this many of the ended ones.
        """
        arguments = dict(terminal=terminal, workspace=workspace, ended=ended, **unknown)
        return cast(models.Jobs, await self.call("list_jobs", arguments))

    async def configure_job(
        self,
        command_id: int,
        *,
        variables: dict[str, str] | None = None,
        stalled_after: float | None = None,
        **unknown: Never,
    ) -> models.JobSettings:
        """Label a command as `--var` does in a notebook, or say when it counts as stalled.

        Args:
            command_id: The command.
            variables: Shown in the table of jobs and in plots. Its shell does not get them.
            stalled_after: Seconds of silence and idleness, in place of the setting. 0 is never.
        """
        arguments = dict(
            command_id=command_id, variables=variables, stalled_after=stalled_after, **unknown
        )
        return cast(models.JobSettings, await self.call("configure_job", arguments))

    async def configure_terminal(
        self,
        terminal: str | None = None,
        *,
        name: str | None = None,
        set_env: dict[str, str] | None = None,
        unset_env: list[str] | None = None,
        startup_commands: list[str] | None = None,
        workspace: str | None = None,
        agent_access: Literal["full", "read", "none"] | None = None,
        pinned: bool | None = None,
        **unknown: Never,
    ) -> models.Terminal:
        """Change a terminal's name, profile or workspace, or what agents may do with it.

        Variables reach a live shell at its next prompt, and are never typed into a running
        program.

        Args:
            terminal: Name or id. Default: this project's.
            name: The new name.
            set_env: Variables to add or change.
            unset_env: Names of variables to remove.
            startup_commands: For each later shell, in place of the present ones.
            workspace: One to join; empty leaves it.
            agent_access: Only a person can change it, never an agent.
            pinned: Spare its history from pruning.
        """
        arguments = dict(
            terminal=terminal,
            name=name,
            set_env=set_env,
            unset_env=unset_env,
            startup_commands=startup_commands,
            workspace=workspace,
            agent_access=agent_access,
            pinned=pinned,
            **unknown,
        )
        return cast(models.Terminal, await self.call("configure_terminal", arguments))

    async def send_signal(
        self,
        signal: str = "INT",
        terminal: str | None = None,
        *,
        timeout: float = 2,
        max_chars: int = 8000,
        **unknown: Never,
    ) -> models.Signalled:
        """Send a signal to a terminal's foreground job, and give its effect.

        Args:
            signal: Such as INT (Ctrl-C), TERM or KILL.
            terminal: Name or id. Default: this project's.
            timeout: The most seconds to wait for the job's end or its next question.
            max_chars: Longer output is cut to its head and tail.
        """
        arguments = dict(
            signal=signal, terminal=terminal, timeout=timeout, max_chars=max_chars, **unknown
        )
        return cast(models.Signalled, await self.call("send_signal", arguments))

    async def enter_shell(self, terminal: str | None = None, **unknown: Never) -> models.Outcome:
        """Enter the shell that your running command has opened. run_command does this by itself.

        Args:
            terminal: Name or id. Default: this project's.
        """
        arguments = dict(terminal=terminal, **unknown)
        return cast(models.Outcome, await self.call("enter_shell", arguments))

    async def hand_over_shell(
        self, terminal: str | None = None, **unknown: Never
    ) -> models.Outcome:
        """Let agents, notebooks and scripts run commands in a terminal's nested shell, such as ssh.

        It lasts until that shell ends. A terminal's `agent_access` still applies.

        Args:
            terminal: Name or id. Default: this project's.
        """
        arguments = dict(terminal=terminal, **unknown)
        return cast(models.Outcome, await self.call("hand_over_shell", arguments))

    async def resize_terminal(
        self,
        terminal: str | None = None,
        *,
        cols: int | None = None,
        rows: int | None = None,
        **unknown: Never,
    ) -> models.Terminal:
        """Change a terminal's size.

        Args:
            terminal: Name or id. Default: this project's.
            cols: Width. Default: as it is.
            rows: Height. Default: as it is.
        """
        arguments = dict(terminal=terminal, cols=cols, rows=rows, **unknown)
        return cast(models.Terminal, await self.call("resize_terminal", arguments))

    async def kill_terminal(
        self, terminal: str | None = None, *, signal: str = "HUP", **unknown: Never
    ) -> models.Terminal:
        """End a terminal and all its processes. Its history stays.

        Args:
            terminal: Name or id. Default: this project's.
            signal: Sent first; KILL follows.
        """
        arguments = dict(terminal=terminal, signal=signal, **unknown)
        return cast(models.Terminal, await self.call("kill_terminal", arguments))

    async def restart_terminal(
        self, terminal: str | None = None, *, fresh: bool = False, **unknown: Never
    ) -> models.Terminal:
        """End a terminal's processes and start its shell or program again, in its last folder.

        It keeps its name, profile and history.

        Args:
            terminal: Name or id. Default: this project's.
            fresh: Start in the caller's folder and environment instead, as a new terminal would.
        """
        arguments = dict(terminal=terminal, fresh=fresh, **unknown)
        return cast(models.Terminal, await self.call("restart_terminal", arguments))

    async def delete_terminal(self, terminal: str, **unknown: Never) -> models.Deleted:
        """End a terminal and erase its history.

        Args:
            terminal: Name or id.
        """
        arguments = dict(terminal=terminal, **unknown)
        return cast(models.Deleted, await self.call("delete_terminal", arguments))

    async def add_checkpoint(
        self,
        label: str | None = None,
        terminal: str | None = None,
        *,
        note: str = "",
        **unknown: Never,
    ) -> models.Checkpoint:
        """Mark this moment (line, screen, folder and variables), to read or compare from later.

        Args:
            label: Its name. Default: a number.
            terminal: Name or id. Default: this project's.
            note: Free text.
        """
        arguments = dict(label=label, terminal=terminal, note=note, **unknown)
        return cast(models.Checkpoint, await self.call("add_checkpoint", arguments))

    async def list_checkpoints(
        self, terminal: str | None = None, **unknown: Never
    ) -> models.Checkpoints:
        """List checkpoints, oldest first.

        Args:
            terminal: Name or id. Default: all.
        """
        arguments = dict(terminal=terminal, **unknown)
        return cast(models.Checkpoints, await self.call("list_checkpoints", arguments))

    async def remove_checkpoint(
        self, checkpoint: str, terminal: str | None = None, **unknown: Never
    ) -> models.Checkpoints:
        """Remove a checkpoint, and list those that its terminal has left.

        Args:
            checkpoint: Label or id.
            terminal: Where to look for a label. Default: this project's.
        """
        arguments = dict(checkpoint=checkpoint, terminal=terminal, **unknown)
        return cast(models.Checkpoints, await self.call("remove_checkpoint", arguments))

    async def diff_checkpoints(
        self, start: str, end: str | None = None, *, terminal: str | None = None, **unknown: Never
    ) -> models.Diff:
        """Give the commands run between two checkpoints, and the changes of folder and variables.

        Args:
            start: Label or id.
            end: Label or id. Default: now.
            terminal: Name or id. Default: this project's.
        """
        arguments = dict(start=start, end=end, terminal=terminal, **unknown)
        return cast(models.Diff, await self.call("diff_checkpoints", arguments))

    async def restore_checkpoint(
        self,
        checkpoint: str,
        terminal: str | None = None,
        *,
        name: str | None = None,
        **unknown: Never,
    ) -> models.Restored:
        """Open a new terminal with a checkpoint's folder and variables.

        It is in the same workspace, and runs nothing. Files and processes are not rolled back.

        Args:
            checkpoint: Label or id.
            terminal: Name or id. Default: this project's.
            name: Of the new terminal. Default: such as train-at-before.
        """
        arguments = dict(checkpoint=checkpoint, terminal=terminal, name=name, **unknown)
        return cast(models.Restored, await self.call("restore_checkpoint", arguments))

    async def list_events(
        self,
        terminal: str | None = None,
        *,
        kind: Literal["terminal", "command", "input", "watch", "tool", "agent"] | None = None,
        source: Literal["person", "agent", "notebook", "script"] | None = None,
        watch: str | None = None,
        after_id: int | None = None,
        timeout: float = 0,
        limit: int = 50,
        **unknown: Never,
    ) -> models.Events:
        """List what has happened: commands, input sent, watches' matches, agents' calls, and more.

        Args:
            terminal: Name or id. Default: all.
            kind: Only this kind.
            source: Only what these did.
            watch: Only this watch's, by id or label.
            after_id: The last_id of an earlier reply. Default: the latest events.
            timeout: Seconds to wait if there is none yet.
            limit: The most to list.
        """
        arguments = dict(
            terminal=terminal,
            kind=kind,
            source=source,
            watch=watch,
            after_id=after_id,
            timeout=timeout,
            limit=limit,
            **unknown,
        )
        return cast(models.Events, await self.call("list_events", arguments))

    async def post_event(
        self,
        text: str = "",
        *,
        action: str = "note",
        kind: Literal["agent", "tool"] = "agent",
        terminal: str | None = None,
        client: str | None = None,
        **unknown: Never,
    ) -> models.Event:
        """Add an agent's own event to the activity feed, as from one of its hooks.

        Args:
            text: What to show.
            action: Such as thinking or done, or a tool's name.
            kind: `tool` for the use of one.
            terminal: Name or id of the one that it is about.
            client: The agent's name. Default: the caller's.
        """
        arguments = dict(
            text=text, action=action, kind=kind, terminal=terminal, client=client, **unknown
        )
        return cast(models.Event, await self.call("post_event", arguments))

    async def open_pane(
        self,
        terminal: str | None = None,
        *,
        path: str | None = None,
        kind: Literal["terminal", "files", "editor", "viewer"] | None = None,
        line: int | None = None,
        beside: str | None = None,
        direction: Literal["right", "left", "below", "above", "tab"] = "right",
        **unknown: Never,
    ) -> models.Panes:
        """Show a terminal, a folder or a file in JupyterLab's grid, now or when a browser next
        opens.

        Args:
            terminal: Name or id. Default, with no path: this project's.
            path: A file or folder to show instead.
            kind: For a file: `viewer` (the default) or `editor`.
            line: The file's line to show.
            beside: A pane's id. Default: the focused one.
            direction: Where it goes; `tab` shares that pane's place.
        """
        arguments = dict(
            terminal=terminal,
            path=path,
            kind=kind,
            line=line,
            beside=beside,
            direction=direction,
            **unknown,
        )
        return cast(models.Panes, await self.call("open_pane", arguments))

    async def list_panes(self, **unknown: Never) -> models.Panes:
        """List the panes of JupyterLab's grid."""
        arguments = dict(**unknown)
        return cast(models.Panes, await self.call("list_panes", arguments))

    async def arrange_panes(
        self, *, tree: dict[str, Any], revision: int, focused: str | None = None, **unknown: Never
    ) -> models.Panes:
        """Move and resize the open panes, as dragging them does.

        Args:
            tree: As list_panes gives it, holding each open pane once.
            revision: The one that was rearranged; if the grid has changed since, nothing happens.
            focused: A pane's id.
        """
        arguments = dict(tree=tree, revision=revision, focused=focused, **unknown)
        return cast(models.Panes, await self.call("arrange_panes", arguments))

    async def focus_pane(self, pane: str, **unknown: Never) -> models.Panes:
        """Bring a pane to the front.

        Args:
            pane: Its id.
        """
        arguments = dict(pane=pane, **unknown)
        return cast(models.Panes, await self.call("focus_pane", arguments))

    async def close_pane(self, pane: str, **unknown: Never) -> models.Panes:
        """Close a pane. Its terminal runs on.

        Args:
            pane: Its id.
        """
        arguments = dict(pane=pane, **unknown)
        return cast(models.Panes, await self.call("close_pane", arguments))

    async def follow_rename(self, path: str, to: str, **unknown: Never) -> models.Panes:
        """Point panes and saved layouts at the new name of a file or folder. It renames nothing.

        Args:
            path: Its old path.
            to: Its new one.
        """
        arguments = dict(path=path, to=to, **unknown)
        return cast(models.Panes, await self.call("follow_rename", arguments))

    async def save_layout(self, name: str, **unknown: Never) -> models.Layout:
        """Save the grid under a name, in place of any layout of that name.

        Args:
            name: The layout's.
        """
        arguments = dict(name=name, **unknown)
        return cast(models.Layout, await self.call("save_layout", arguments))

    async def load_layout(self, name: str, **unknown: Never) -> models.Panes:
        """Replace the grid with a saved layout. Ended terminals get new shells; nothing is run
        again.

        Args:
            name: The layout's.
        """
        arguments = dict(name=name, **unknown)
        return cast(models.Panes, await self.call("load_layout", arguments))

    async def list_layouts(self, **unknown: Never) -> models.Layouts:
        """List the saved layouts."""
        arguments = dict(**unknown)
        return cast(models.Layouts, await self.call("list_layouts", arguments))

    async def remove_layout(self, name: str, **unknown: Never) -> models.Layouts:
        """Remove a saved layout, and list those that are left.

        Args:
            name: The layout's.
        """
        arguments = dict(name=name, **unknown)
        return cast(models.Layouts, await self.call("remove_layout", arguments))

    async def web_url(self, terminal: str | None = None, **unknown: Never) -> models.Link:
        """Give a link that opens a terminal in JupyterLab, for a person to watch or take over.

        Args:
            terminal: Name or id. Default: this project's.
        """
        arguments = dict(terminal=terminal, **unknown)
        return cast(models.Link, await self.call("web_url", arguments))

    async def create_workspace(
        self,
        name: str,
        *,
        env: dict[str, str] | None = None,
        cwd: str | None = None,
        shell: str | None = None,
        startup_commands: list[str] | None = None,
        sandbox: str | None = None,
        **unknown: Never,
    ) -> models.Workspace:
        """Create a named group whose terminals share a profile. A terminal's own values win.

        Args:
            name: The workspace's.
            env: Variables for its terminals.
            cwd: The folder in which they start.
            shell: Their shell.
            startup_commands: Run in each new shell, before the terminal's own.
            sandbox: Where they run. Default: this machine.
        """
        arguments = dict(
            name=name,
            env=env,
            cwd=cwd,
            shell=shell,
            startup_commands=startup_commands,
            sandbox=sandbox,
            **unknown,
        )
        return cast(models.Workspace, await self.call("create_workspace", arguments))

    async def list_workspaces(self, **unknown: Never) -> models.Workspaces:
        """List the workspaces, with their members."""
        arguments = dict(**unknown)
        return cast(models.Workspaces, await self.call("list_workspaces", arguments))

    async def workspace_status(self, name: str, **unknown: Never) -> models.WorkspaceStatus:
        """Describe a workspace and what each of its terminals is doing.

        Args:
            name: The workspace's.
        """
        arguments = dict(name=name, **unknown)
        return cast(models.WorkspaceStatus, await self.call("workspace_status", arguments))

    async def configure_workspace(
        self,
        name: str,
        *,
        env: dict[str, str] | None = None,
        set_env: dict[str, str] | None = None,
        unset_env: list[str] | None = None,
        cwd: str | None = None,
        shell: str | None = None,
        startup_commands: list[str] | None = None,
        sandbox: str | None = None,
        **unknown: Never,
    ) -> models.Workspace:
        """Change a workspace. Variables reach each live shell at its next prompt.

        The rest holds for shells that start later; apply_workspace brings it to live ones.

        Args:
            name: The workspace's.
            env: The same as set_env.
            set_env: Variables to add or change.
            unset_env: Names of variables to remove.
            cwd: The folder; empty for none.
            shell: The shell; empty for the default.
            startup_commands: In place of the present ones.
            sandbox: For new terminals; empty for this machine.
        """
        arguments = dict(
            name=name,
            env=env,
            set_env=set_env,
            unset_env=unset_env,
            cwd=cwd,
            shell=shell,
            startup_commands=startup_commands,
            sandbox=sandbox,
            **unknown,
        )
        return cast(models.Workspace, await self.call("configure_workspace", arguments))

    async def apply_workspace(self, name: str, **unknown: Never) -> models.WorkspaceStatus:
        """Give each live member the variables, folder and startup commands again, at its next
        prompt.

        Args:
            name: The workspace's.
        """
        arguments = dict(name=name, **unknown)
        return cast(models.WorkspaceStatus, await self.call("apply_workspace", arguments))

    async def remove_workspace(self, name: str, **unknown: Never) -> models.Workspaces:
        """Remove a workspace, and list those that are left. Its terminals run on, without its
        profile.

        Args:
            name: The workspace's.
        """
        arguments = dict(name=name, **unknown)
        return cast(models.Workspaces, await self.call("remove_workspace", arguments))

    async def preview_variables(
        self,
        text: str,
        *,
        terminal: str | None = None,
        workspace: str | None = None,
        sandbox: str | None = None,
        **unknown: Never,
    ) -> models.Variables:
        """Read the text of a .env file, with its quotes, $NAME and ~. This changes nothing.

        Args:
            text: NAME=value, one to a line.
            terminal: Take $NAME from its shell. Default: from the caller.
            workspace: Take it from a live member, or else from the profile and the caller.
            sandbox: Take it from a terminal that runs there.
        """
        arguments = dict(
            text=text, terminal=terminal, workspace=workspace, sandbox=sandbox, **unknown
        )
        return cast(models.Variables, await self.call("preview_variables", arguments))

    async def broadcast(
        self,
        command: str,
        *,
        terminals: list[str] | None = None,
        workspace: str | None = None,
        timeout: float | None = None,
        max_chars: int = 2000,
        request_id: str | None = None,
        **unknown: Never,
    ) -> models.Broadcast:
        """Run one command in many terminals at once, and give each one's outcome or refusal.

        Args:
            command: Shell text, of any number of lines.
            terminals: Names or ids.
            workspace: Its members, in place of those.
            timeout: Seconds to wait; 0 returns at once.
            max_chars: Each terminal's longer output is cut to its head and tail.
            request_id: A retry with the same one runs nothing twice.
        """
        arguments = dict(
            command=command,
            terminals=terminals,
            workspace=workspace,
            timeout=timeout,
            max_chars=max_chars,
            request_id=request_id,
            **unknown,
        )
        return cast(models.Broadcast, await self.call("broadcast", arguments))

    async def create_sandbox(
        self,
        name: str,
        kind: Literal["bubblewrap", "ssh", "command", "slurm"] = "ssh",
        *,
        writable: list[str] | None = None,
        readable: list[str] | None = None,
        network: bool = False,
        gpus: bool = False,
        host: str | None = None,
        options: list[str] | None = None,
        argv: list[str] | None = None,
        ssh_options: list[str] | None = None,
        idle_minutes: float | None = None,
        **unknown: Never,
    ) -> models.Sandbox:
        """Store a named place where terminals can run, for create_terminal's `sandbox`.

        Args:
            name: The sandbox's.
            kind: `bubblewrap` isolates on this machine, `ssh` logs in to another, `command`
                is any prefix, such as docker exec, and in `slurm` each terminal is a Slurm job.
            writable: bubblewrap: the folders that can be changed.
            readable: bubblewrap: paths to show read-only, besides the system's.
            network: bubblewrap: share this machine's network.
            gpus: bubblewrap: give it this machine's GPUs.
            host: ssh: the destination, as ssh takes it. Default: the name. slurm: the login node,
                unless it is this machine.
            options: ssh: more of its arguments. slurm: those of sbatch.
            argv: command: the words before the shell.
            ssh_options: slurm: more arguments for the ssh to `host`.
            idle_minutes: slurm: a shell that is idle for this long ends its job. Default: 15.
        """
        arguments = dict(
            name=name,
            kind=kind,
            writable=writable,
            readable=readable,
            network=network,
            gpus=gpus,
            host=host,
            options=options,
            argv=argv,
            ssh_options=ssh_options,
            idle_minutes=idle_minutes,
            **unknown,
        )
        return cast(models.Sandbox, await self.call("create_sandbox", arguments))

    async def configure_sandbox(
        self,
        name: str,
        *,
        writable: list[str] | None = None,
        readable: list[str] | None = None,
        network: bool | None = None,
        gpus: bool | None = None,
        host: str | None = None,
        options: list[str] | None = None,
        argv: list[str] | None = None,
        ssh_options: list[str] | None = None,
        idle_minutes: float | None = None,
        **unknown: Never,
    ) -> models.Sandbox:
        """Change a sandbox. It keeps its kind, its home folder, its tokens and its ended terminals.

        While a terminal runs in it, only what slurm asks for later jobs can change.

        Args:
            name: The sandbox's.
            writable: bubblewrap: the folders that can be changed.
            readable: bubblewrap: paths to show read-only, besides the system's.
            network: bubblewrap: share this machine's network.
            gpus: bubblewrap: give it this machine's GPUs.
            host: ssh: the destination. slurm: the login node; empty for this machine.
            options: ssh: more of its arguments. slurm: those of sbatch.
            argv: command: the words before the shell.
            ssh_options: slurm: more arguments for the ssh to `host`.
            idle_minutes: slurm: a shell that is idle for this long ends its job.
        """
        arguments = dict(
            name=name,
            writable=writable,
            readable=readable,
            network=network,
            gpus=gpus,
            host=host,
            options=options,
            argv=argv,
            ssh_options=ssh_options,
            idle_minutes=idle_minutes,
            **unknown,
        )
        return cast(models.Sandbox, await self.call("configure_sandbox", arguments))

    async def list_sandboxes(self, **unknown: Never) -> models.Sandboxes:
        """List the sandboxes, with their terminals."""
        arguments = dict(**unknown)
        return cast(models.Sandboxes, await self.call("list_sandboxes", arguments))

    async def test_sandbox(
        self, name: str, *, timeout: float = 30, **unknown: Never
    ) -> models.SandboxTrial:
        """Log in to a sandbox and describe it, or say why that fails. It leaves no terminal.

        Args:
            name: The sandbox's.
            timeout: Seconds to wait for its shell.
        """
        arguments = dict(name=name, timeout=timeout, **unknown)
        return cast(models.SandboxTrial, await self.call("test_sandbox", arguments))

    async def list_ssh_hosts(self, **unknown: Never) -> models.SshHosts:
        """List the hosts in ~/.ssh/config. create_sandbox needs only the name of one."""
        arguments = dict(**unknown)
        return cast(models.SshHosts, await self.call("list_ssh_hosts", arguments))

    async def reconnect_sandbox(self, name: str, **unknown: Never) -> models.SandboxLogin:
        """Log in to a sandbox whose terminals are cut off, where that takes a person's answer.

        Args:
            name: The sandbox's.
        """
        arguments = dict(name=name, **unknown)
        return cast(models.SandboxLogin, await self.call("reconnect_sandbox", arguments))

    async def remove_sandbox(self, name: str, **unknown: Never) -> models.Sandboxes:
        """Remove a sandbox that is not in use, and list those that are left.

        A bubblewrap sandbox's own home folder and /tmp are deleted. Its writable folders stay.
        Its tokens are revoked. Its ended terminals can still be read, and never start again.

        Args:
            name: The sandbox's.
        """
        arguments = dict(name=name, **unknown)
        return cast(models.Sandboxes, await self.call("remove_sandbox", arguments))

    async def add_watch(
        self,
        pattern: str,
        terminal: str | None = None,
        *,
        regex: bool = False,
        ignore_case: bool = False,
        workspace: str | None = None,
        label: str | None = None,
        capture: str | int = "none",
        route: Literal["none", "notification", "viewer", "inspector"] = "notification",
        enabled: bool = True,
        **unknown: Never,
    ) -> models.Watch:
        """Watch for lines that match from now on. Each becomes an event of kind `watch`.

        Args:
            pattern: Text to look for within a line.
            terminal: Name or id. Default: all, or those of the workspace.
            regex: The pattern is an RE2 regular expression.
            ignore_case: Upper and lower case are the same.
            workspace: Watch its terminals, present and future.
            label: What its events are called. Default: the pattern.
            capture: What to keep after a match: `command` (until it ends), `quiet` (until the
                output pauses), a number of lines, or `none`.
            route: Where JupyterLab shows a match.
            enabled: False adds it switched off.
        """
        arguments = dict(
            pattern=pattern,
            terminal=terminal,
            regex=regex,
            ignore_case=ignore_case,
            workspace=workspace,
            label=label,
            capture=capture,
            route=route,
            enabled=enabled,
            **unknown,
        )
        return cast(models.Watch, await self.call("add_watch", arguments))

    async def list_watches(
        self, terminal: str | None = None, *, workspace: str | None = None, **unknown: Never
    ) -> models.Watches:
        """List the watches, with how often each has matched.

        Args:
            terminal: Name or id: only those that apply to it, counted there. Default: all.
            workspace: Only this workspace's own.
        """
        arguments = dict(terminal=terminal, workspace=workspace, **unknown)
        return cast(models.Watches, await self.call("list_watches", arguments))

    async def configure_watch(
        self,
        watch: str,
        *,
        enabled: bool | None = None,
        pattern: str | None = None,
        regex: bool | None = None,
        ignore_case: bool | None = None,
        label: str | None = None,
        capture: str | int | None = None,
        route: Literal["none", "notification", "viewer", "inspector"] | None = None,
        **unknown: Never,
    ) -> models.Watch:
        """Switch a watch on or off, or change it. What is left out stays as it is.

        Args:
            watch: Its id or label.
            enabled: Whether it is on.
            pattern: Text to look for within a line.
            regex: The pattern is an RE2 regular expression.
            ignore_case: Upper and lower case are the same.
            label: What its events are called.
            capture: `command`, `quiet`, a number of lines, or `none`.
            route: Where JupyterLab shows a match.
        """
        arguments = dict(
            watch=watch,
            enabled=enabled,
            pattern=pattern,
            regex=regex,
            ignore_case=ignore_case,
            label=label,
            capture=capture,
            route=route,
            **unknown,
        )
        return cast(models.Watch, await self.call("configure_watch", arguments))

    async def remove_watch(self, watch: str, **unknown: Never) -> models.Watches:
        """Remove a watch, and list those that are left. Its events stay.

        Args:
            watch: Its id or label.
        """
        arguments = dict(watch=watch, **unknown)
        return cast(models.Watches, await self.call("remove_watch", arguments))

    async def list_alerts(self, terminal: str | None = None, **unknown: Never) -> models.Alerts:
        """List the unread alerts: for each watch in each terminal, its first match and a count.

        Args:
            terminal: Name or id. Default: all.
        """
        arguments = dict(terminal=terminal, **unknown)
        return cast(models.Alerts, await self.call("list_alerts", arguments))

    async def dismiss_alerts(
        self, ids: list[str] | None = None, *, terminal: str | None = None, **unknown: Never
    ) -> models.Alerts:
        """Mark alerts as read, and list those that are left. A later match begins a new one.

        Args:
            ids: Default: all. One that is read already is passed over.
            terminal: Name or id: only its alerts.
        """
        arguments = dict(ids=ids, terminal=terminal, **unknown)
        return cast(models.Alerts, await self.call("dismiss_alerts", arguments))

    async def add_notifier(
        self,
        url: str,
        *,
        on: list[Literal["failed", "finished", "waiting", "stalled", "watch", "disconnected"]]
        | None = None,
        min_duration: float = 60,
        name: str | None = None,
        **unknown: Never,
    ) -> models.Notifier:
        """Be told by Slack, ntfy, Telegram, mail or a webhook when a job ends or needs you.

        A message has the job's command and last lines, with secrets hidden.

        Args:
            url: An Apprise address, or that of a webhook. It is a secret, and is never shown again.
            on: Any of failed, finished, waiting, stalled, watch and disconnected. Default: all.
            min_duration: Seconds that a command must have run for `failed` and `finished`.
            name: Default: that of its service.
        """
        arguments = dict(url=url, on=on, min_duration=min_duration, name=name, **unknown)
        return cast(models.Notifier, await self.call("add_notifier", arguments))

    async def list_notifiers(self, **unknown: Never) -> models.Notifiers:
        """List the notifiers, without their addresses."""
        arguments = dict(**unknown)
        return cast(models.Notifiers, await self.call("list_notifiers", arguments))

    async def test_notifier(self, name: str, **unknown: Never) -> models.Notifier:
        """Send a test message now. It is an error if the service does not take it.

        Args:
            name: The notifier's name.
        """
        arguments = dict(name=name, **unknown)
        return cast(models.Notifier, await self.call("test_notifier", arguments))

    async def remove_notifier(self, name: str, **unknown: Never) -> models.Notifiers:
        """Forget a notifier's address, and what it has not sent.

        Args:
            name: The notifier's name.
        """
        arguments = dict(name=name, **unknown)
        return cast(models.Notifiers, await self.call("remove_notifier", arguments))

    async def ask_inspector(
        self,
        question: str,
        terminal: str | None = None,
        *,
        command_id: int | None = None,
        text: str | None = None,
        earlier: list[str] | None = None,
        **unknown: Never,
    ) -> models.Answer:
        """Ask your own language model about a command's output. It has no tools, and nothing is
        stored.

        Args:
            question: What to ask.
            terminal: Name or id. Default: this project's.
            command_id: The command to ask about. Default: the terminal's last.
            text: Ask about this instead, such as a capture.
            earlier: For a follow-up: the questions and answers so far, in turn.
        """
        arguments = dict(
            question=question,
            terminal=terminal,
            command_id=command_id,
            text=text,
            earlier=earlier,
            **unknown,
        )
        return cast(models.Answer, await self.call("ask_inspector", arguments))

    async def preview_question(
        self,
        question: str = "",
        terminal: str | None = None,
        *,
        command_id: int | None = None,
        text: str | None = None,
        earlier: list[str] | None = None,
        **unknown: Never,
    ) -> models.Question:
        """Show what ask_inspector would send, and where. This sends nothing.

        Args:
            question: What to ask.
            terminal: Name or id. Default: this project's.
            command_id: The command to ask about. Default: the terminal's last.
            text: Ask about this instead, such as a capture.
            earlier: For a follow-up: the questions and answers so far, in turn.
        """
        arguments = dict(
            question=question,
            terminal=terminal,
            command_id=command_id,
            text=text,
            earlier=earlier,
            **unknown,
        )
        return cast(models.Question, await self.call("preview_question", arguments))

    async def export_terminal(
        self,
        terminal: str | None = None,
        path: str | None = None,
        *,
        format: Literal["bundle", "cast", "text", "html", "ipynb"] | None = None,
        cast_version: int = 2,
        overwrite: bool = False,
        keep_secrets: bool = False,
        **unknown: Never,
    ) -> models.Exported:
        """Write a terminal to a file: a bundle, an asciicast, text, a web page or a notebook.

        Known secrets are hidden, and the result says how many. REST answers with the file
        itself.

        Args:
            terminal: Name or id. Default: this project's.
            path: A file or folder of the caller's. Default: named after the terminal.
            format: Default: by the ending of the path, or else a bundle.
            cast_version: Of asciicast: 2 or 3.
            overwrite: Replace a file that exists.
            keep_secrets: Write the output as it was printed. Only the user may.
        """
        arguments = dict(
            terminal=terminal,
            path=path,
            format=format,
            cast_version=cast_version,
            overwrite=overwrite,
            keep_secrets=keep_secrets,
            **unknown,
        )
        return cast(models.Exported, await self.call("export_terminal", arguments))

    async def import_terminal(
        self, path: str | None = None, *, name: str | None = None, **unknown: Never
    ) -> models.Imported:
        """Make an ended terminal from a bundle, an asciicast or a bundle of i4z-terminal-mcp.

        It runs nothing, and can start nothing before accept_import. REST takes the file as the
        body.

        Args:
            path: A file of the caller's. REST needs none.
            name: Default: the one in the file, or the file's own. If it is taken, it gets a number.
        """
        arguments = dict(path=path, name=name, **unknown)
        return cast(models.Imported, await self.call("import_terminal", arguments))

    async def review_import(self, terminal: str, **unknown: Never) -> models.ImportReview:
        """Show the programs, variables and startup commands that an import brought with it.

        Args:
            terminal: Name or id.
        """
        arguments = dict(terminal=terminal, **unknown)
        return cast(models.ImportReview, await self.call("review_import", arguments))

    async def accept_import(self, terminal: str, **unknown: Never) -> models.Terminal:
        """Let an imported terminal and its checkpoints start shells, and create its workspace.

        Read review_import first: a variable can run code too. Accepting starts nothing by
        itself.

        Args:
            terminal: Name or id.
        """
        arguments = dict(terminal=terminal, **unknown)
        return cast(models.Terminal, await self.call("accept_import", arguments))

    async def read_recording(
        self,
        terminal: str | None = None,
        *,
        command_id: int | None = None,
        offset: int = 0,
        max_bytes: int = 262144,
        **unknown: Never,
    ) -> models.Recording:
        """Read a terminal's raw output with its timing, as a player needs it.

        Args:
            terminal: Name or id. Default: this project's.
            command_id: Only this command's output.
            offset: The byte of the recording at which the page starts.
            max_bytes: About the size of the page.
        """
        arguments = dict(
            terminal=terminal, command_id=command_id, offset=offset, max_bytes=max_bytes, **unknown
        )
        return cast(models.Recording, await self.call("read_recording", arguments))

    async def create_token(
        self, name: str, *, sandbox: str | None = None, **unknown: Never
    ) -> models.NewToken:
        """Make a token that lets an agent in at the MCP address and nowhere else.

        Its secret is shown only now. Without a sandbox, its holder can run any command as you.

        Args:
            name: History shows it beside the agent's commands.
            sandbox: Confine its holder to this one.
        """
        arguments = dict(name=name, sandbox=sandbox, **unknown)
        return cast(models.NewToken, await self.call("create_token", arguments))

    async def list_tokens(self, **unknown: Never) -> models.AgentTokens:
        """List agents' tokens, without their secrets."""
        arguments = dict(**unknown)
        return cast(models.AgentTokens, await self.call("list_tokens", arguments))

    async def revoke_token(self, name: str, **unknown: Never) -> models.AgentTokens:
        """Refuse a token from its next call on. What its holder started runs on.

        Args:
            name: The token's name.
        """
        arguments = dict(name=name, **unknown)
        return cast(models.AgentTokens, await self.call("revoke_token", arguments))

    async def identify_token(self, secret: str, **unknown: Never) -> models.AgentToken:
        """Say which token a secret belongs to. It counts as a use.

        Args:
            secret: What create_token gave.
        """
        arguments = dict(secret=secret, **unknown)
        return cast(models.AgentToken, await self.call("identify_token", arguments))

    async def note_session(
        self, session: str, *, ended: bool = True, **unknown: Never
    ) -> models.AgentSession:
        """Say that an agent's session has ended, so that the next of its client gets its shell.

        Args:
            session: Its Mcp-Session-Id.
            ended: False if it is back.
        """
        arguments = dict(session=session, ended=ended, **unknown)
        return cast(models.AgentSession, await self.call("note_session", arguments))

    async def redact_output(
        self,
        terminal: str = "*",
        text: str | None = None,
        *,
        variable: str | None = None,
        **unknown: Never,
    ) -> models.Redacted:
        """Erase a leaked text from all that is stored about the terminals. It cannot be undone.

        Asterisks take its place in the output, on the screen, and in commands, events,
        checkpoints and the profile.

        Args:
            terminal: Name or id, or `*` for all.
            text: The exact text. Of several lines, each is erased wherever it occurs.
            variable: In place of text: a variable of the caller's, or a terminal's secret one.
        """
        arguments = dict(terminal=terminal, text=text, variable=variable, **unknown)
        return cast(models.Redacted, await self.call("redact_output", arguments))

    async def health_report(self, **unknown: Never) -> models.Health:
        """Report the host's version and size, what is wrong with it and how to mend that."""
        arguments = dict(**unknown)
        return cast(models.Health, await self.call("health_report", arguments))
