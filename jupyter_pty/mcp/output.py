"""Replies that carry what a terminal printed: an outcome, a page of output, a screen."""

import shlex
from collections.abc import Mapping
from typing import Any

from jupyter_pty.mcp.jobs import progress_of
from jupyter_pty.mcp.text import Reply, call, counted, fitting, one_line, size, span
from jupyter_pty.models import Outcome, Output, Screen

_ROOM_FOR_NOTES = 1800
"""Bytes kept free beside a screen: a status and notes, with the longest of names in each."""
_OUTPUT_BESIDE_SCREEN = 1500
CONDITION_CHARS = 800


def outcome_reply(outcome: Outcome, arguments: Mapping[str, Any], most: int) -> Reply:
    body, notes = outcome.output, _news(outcome)
    most -= size("".join(notes))
    if outcome.notice:
        notes.insert(0, outcome.notice)
        most -= size(outcome.notice)
    if outcome.omitted_lines:
        # A call that names no command may also return other commands' output.
        within = outcome.command_id if arguments.keys() & {"command", "command_id"} else None
        notes.append(_omission(outcome, command_id=within))
    if outcome.screen is not None:
        room = most - _ROOM_FOR_NOTES - min(size(body), _OUTPUT_BESIDE_SCREEN)
        rows, cut = _rows(outcome.screen, outcome.terminal, room)
        body += "\n" * (body[-1:] not in ("", "\n")) + f"--- screen ---\n{rows}"
        notes += cut
    if next_step := _next_step(outcome):
        notes.append(next_step)
    return Reply(_why(outcome, arguments) + _status(outcome), body, tuple(notes))


def output_reply(output: Output, arguments: Mapping[str, Any]) -> Reply:
    same = {name: arguments.get(name) for name in ("command_id", "raw", "times")}
    notes = _news(output) + ([_omission(output, **same)] if output.omitted_lines else [])
    if output.next_offset is None:
        place: dict[str, Any] = {"since": output.cursor}
    else:
        place = {"since": output.first_line - 1, "offset": output.next_offset}
    go_on = call("read_output", terminal=output.terminal, **same, **place)
    notes.append(f"More follows: {go_on}" if output.more else f"For later output: {go_on}")
    if not output.text:
        status = f"No output there; {output.terminal} has {counted(output.total_lines, 'line')}"
    else:
        status = f"From line {output.first_line} of {output.total_lines} in {output.terminal}"
    return Reply(status, output.text_with_times(), tuple(notes))


def screen_reply(screen: Screen, most: int) -> Reply:
    status = f"Screen of {screen.terminal}, {screen.cols}x{screen.rows}"
    if screen.alternate:
        status += ", full-screen program"
    if screen.caret.visible:
        status += f", caret at row {screen.caret.row + 1}, column {screen.caret.col + 1}"
    room = most - _ROOM_FOR_NOTES - size("".join(_news(screen)))
    rows, cut = _rows(screen.text, screen.terminal, room)
    return Reply(status, rows, (*_news(screen), *cut))


def _news(result: Outcome | Output | Screen) -> list[str]:
    condition = result.condition and one_line(result.condition, CONDITION_CHARS)
    return [each for each in (condition, result.alerts) if each]


def _status(outcome: Outcome) -> str:
    details = f"command {outcome.command_id}"
    if outcome.login:
        details += f", as {outcome.login}"
    if (outcome.duration or 0) >= 1:
        details += f", {span(outcome.duration or 0)}"
    if done := progress_of(outcome):
        details += f", {done}"
    if outcome.state == "idle":
        return f"No command is running in {outcome.terminal}"
    if outcome.state == "lost":
        return f"Lost track of the process in {outcome.terminal}: its exit code is unknown"
    if outcome.command_id is None and outcome.state != "finished":
        details = "before its first prompt"
    if outcome.state == "finished":
        # The commonest reply, and a default terminal's name would double its cost in tokens.
        return f"Exit {outcome.exit_code} ({details})"
    if outcome.state == "starting" and outcome.condition:
        return f"Not begun in {outcome.terminal} ({details})"
    if outcome.state == "starting":
        return f"Not begun: the shell of {outcome.terminal} is still starting ({details})"
    if outcome.state == "running":
        return f"Still running in {outcome.terminal} ({details})"
    awaited = "a password" if outcome.password else "input"
    return f"Waiting for {awaited} in {outcome.terminal} ({details})"


def _why(outcome: Outcome, arguments: Mapping[str, Any]) -> str:
    if outcome.reason == "matched":
        return f"Matched line {outcome.match_line}: {one_line(outcome.match or '', 120)} | "
    why = "No match. " if arguments.get("pattern") else ""
    if outcome.reason == "exited":
        return f"{why}The terminal has ended. "
    if outcome.reason == "quiet" and "until" in arguments:
        return f"{why}Quiet. "
    return f"{why}Timed out. " if outcome.reason == "timeout" and "until" in arguments else why


def _next_step(outcome: Outcome) -> str | None:
    terminal, command_id = outcome.terminal, outcome.command_id
    if outcome.condition and outcome.is_under_way:  # Keys and signals would be refused.
        return f"To wait: {call('wait_for_output', terminal=terminal, command_id=command_id)}"
    if outcome.password:
        wait = call("wait_for_output", terminal=terminal, command_id=command_id, until="finished")
        return (
            "Hand over to the person: do not guess the password or ask for it here. They can type "
            f"it after `jupyter pty attach {shlex.quote(terminal)}`. Then: {wait}"
        )
    typing = f"{call('send_input', terminal=terminal)} and text or keys"
    if outcome.at_shell_prompt:
        return f"This seems to be a nested shell, where run_command now runs. Or type with {typing}"
    if outcome.state == "waiting_input" and outcome.listening:
        wait = call("wait_for_output", terminal=terminal, command_id=command_id, until="finished")
        return f"Type with {typing}. If it is only at work: {wait}"
    if outcome.state == "waiting_input" or (outcome.state == "running" and outcome.screen):
        return f"Type with {typing}"
    if outcome.state == "starting":
        return f"To wait: {call('wait_for_output', terminal=terminal, command_id=command_id)}"
    if outcome.state == "running":
        wait = call(
            "wait_for_output", terminal=terminal, command_id=command_id, since=outcome.cursor
        )
        asking = ". If it shows a question, answer with send_input" * outcome.listening
        return f"It runs on. To wait: {wait}. To stop it: send_signal{asking}"
    if outcome.state == "lost" and not outcome.login:
        return "Its history is kept, and run_command starts a new shell there, or connects again"
    if outcome.shell_ended:
        return "The shell has ended. The next command gets a new one, without its variables"
    return None


def _omission(result: Outcome | Output, **same: Any) -> str:
    read = call("read_output", terminal=result.terminal, **same, since=result.omitted_since)
    return f"{counted(result.omitted_lines, 'line')} left out or cut: {read}"


def _rows(text: str, terminal: str, most: int) -> tuple[str, tuple[str, ...]]:
    """A screen that is too large loses its middle: programs put their state at the edges."""
    if size(text) <= most:
        return text, ()
    rows = [f"{row}\n" for row in text.split("\n")]
    top = fitting(rows, most * 2 // 3)
    bottom = fitting(reversed(rows[len(top) :]), most - size("".join(top)))[::-1]
    gap = f"[… rows {len(top) + 1}-{len(rows) - len(bottom)} left out …]\n"
    command = f"jupyter pty screen {shlex.quote(terminal)}"
    note = f"The screen is too large for a reply. In another terminal, `{command}` prints it all"
    return "".join([*top, gap, *bottom]), (note,)
