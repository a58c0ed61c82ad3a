"""Replies that carry what a terminal printed: an outcome, a page of output, a screen."""

import shlex
from collections.abc import Mapping
from typing import Any

from jupyter_pty.mcp.jobs import progress_of
from jupyter_pty.mcp.screens import screen_rows
from jupyter_pty.mcp.text import Reply, call, counted, one_line, regex_hint, size, span
from jupyter_pty.models import Outcome, Output, Screen, Signalled

_ROOM_FOR_NOTES = 1800
"""Bytes kept free beside a screen: a status and notes, with the longest of names in each."""
CONDITION_CHARS = 800


def outcome_reply(outcome: Outcome, arguments: Mapping[str, Any], most: int) -> Reply:
    body, notes = outcome.output, _news(outcome)
    # A default terminal's name is long, and a call that named nothing reaches it again.
    terminal = outcome.terminal if arguments.keys() & {"terminal", "command_id"} else None
    has_typed = not arguments.keys().isdisjoint({"text", "keys", "enter"})
    most -= size("".join(notes))
    if outcome.notice:
        notes.insert(0, outcome.notice)
        most -= size(outcome.notice)
    if outcome.omitted_lines:
        # A call that names no command may also return other commands' output.
        within = outcome.command_id if arguments.keys() & {"command", "command_id"} else None
        notes.append(_omission(outcome, None if within else terminal, command_id=within))
    if outcome.same_screen:
        notes.append("The screen has not changed")
    elif outcome.screen is not None:
        room = most - _ROOM_FOR_NOTES - size(body)
        rows, cut = screen_rows(outcome.screen, outcome.caret, outcome.terminal, room)
        body += "\n" * (body[-1:] not in ("", "\n")) + f"--- screen ---\n{rows}"
        notes += cut
    if outcome.reason != "matched":
        notes += regex_hint(_pattern(arguments), arguments)
    if next_step := _next_step(outcome, terminal, has_typed):
        notes.append(next_step)
    status = _why(outcome, arguments) + _status(outcome, terminal, has_typed)
    return Reply(status, body, tuple(notes))


def output_reply(output: Output, arguments: Mapping[str, Any]) -> Reply:
    same = {name: arguments.get(name) for name in ("command_id", "raw", "times")}
    notes = _news(output)
    if output.omitted_lines:
        notes.append(_omission(output, output.terminal, **same))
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


def screen_reply(screen: Screen, arguments: Mapping[str, Any], most: int) -> Reply:
    status = f"Screen of {screen.terminal}" + ", full-screen program" * screen.alternate
    status += ", unchanged" * screen.same_screen
    room = most - _ROOM_FOR_NOTES - size("".join(_news(screen)))
    caret = screen.caret if arguments.get("format", "text") == "text" else None
    rows, cut = screen_rows(screen.text, caret, screen.terminal, room)
    return Reply(status, rows, (*_news(screen), *cut))


def _news(result: Outcome | Output | Screen) -> list[str]:
    condition = result.condition and one_line(result.condition, CONDITION_CHARS)
    return [each for each in (condition, result.alerts) if each]


def _status(outcome: Outcome, terminal: str | None, has_typed: bool) -> str:
    there = f" in {terminal}" if terminal else ""
    details = f"command {outcome.command_id}"
    if outcome.login:
        details += f", as {outcome.login}"
    if (outcome.duration or 0) >= 1:
        details += f", {span(outcome.duration or 0)}"
    if done := progress_of(outcome):
        details += f", {done}"
    if outcome.state == "idle":
        return f"No command is running{there}"
    if outcome.state == "lost":
        return f"Lost track of the process in {outcome.terminal}: its exit code is unknown"
    if outcome.command_id is None and outcome.state != "finished":
        details = "before its first prompt"
    if outcome.state == "finished":
        return f"Exit {outcome.exit_code} ({details})"
    if outcome.state == "starting" and outcome.condition:
        return f"Not begun in {outcome.terminal} ({details})"
    if outcome.state == "starting":
        return f"Not begun: the shell of {outcome.terminal} is still starting ({details})"
    if outcome.state == "running":
        return f"Still running{there} ({details})"
    awaited = "a password" if outcome.password else "input"
    if has_typed and not outcome.password:
        return f"Waiting for input{there}"
    return f"Waiting for {awaited}{there} ({details})"


def _pattern(arguments: Mapping[str, Any]) -> str:
    return str(arguments.get("until" if "command" in arguments else "pattern", ""))


def _why(outcome: Outcome, arguments: Mapping[str, Any]) -> str:
    if isinstance(outcome, Signalled) and outcome.relay:
        return f"Sent {outcome.signal} to {one_line(outcome.relay, 80)} itself. "
    if isinstance(outcome, Signalled) and outcome.is_under_way:
        return f"Sent {outcome.signal}. "
    if outcome.reason == "matched" and (outcome.match or "") in outcome.output:
        return "Matched. "
    if outcome.reason == "matched":
        return f"Matched line {outcome.match_line}: {one_line(outcome.match or '', 120)} | "
    why = "No match. " if _pattern(arguments) else ""
    if outcome.reason == "exited":
        return f"{why}The terminal has ended. "
    if outcome.reason == "quiet" and "until" in arguments:
        return f"{why}Quiet. "
    awaits_event = "until" in arguments and "command" not in arguments
    return f"{why}Timed out. " if outcome.reason == "timeout" and awaits_event else why


def _next_step(outcome: Outcome, terminal: str | None, has_typed: bool) -> str | None:
    command_id = outcome.command_id
    if isinstance(outcome, Signalled) and outcome.relay:
        return "Once that has ended, input runs outside it"
    if outcome.condition and outcome.is_under_way:  # Keys and signals would be refused.
        return f"To wait: {call('wait_for_output', terminal=terminal, command_id=command_id)}"
    if outcome.password:
        wait = call("wait_for_output", terminal=terminal, command_id=command_id, until="finished")
        return (
            "Hand over to the person: do not guess the password or ask for it here. They can type "
            f"it after `jupyter pty attach {shlex.quote(outcome.terminal)}`. Then: {wait}"
        )
    typing = call("send_input", terminal=terminal) if terminal else "send_input"
    if outcome.at_shell_prompt:
        return f"This seems to be a nested shell, where run_command now runs. Or type with {typing}"
    if outcome.reason == "matched" and outcome.is_under_way:
        return None
    if has_typed and (outcome.state == "waiting_input" or outcome.screen is not None):
        return None
    if outcome.state == "waiting_input" and outcome.listening and not outcome.screen:
        wait = call("wait_for_output", terminal=terminal, until="finished")
        return f"Type with {typing}. If it is only at work: {wait}"
    if outcome.state == "waiting_input" or (outcome.state == "running" and outcome.screen):
        return f"Type with {typing}"
    if outcome.state == "starting":
        return f"To wait: {call('wait_for_output', terminal=terminal, command_id=command_id)}"
    if outcome.state == "running":
        wait = call("wait_for_output", terminal=terminal)
        asking = ". If it shows a question, answer with send_input" * outcome.listening
        stop = call("send_signal", terminal=terminal) if terminal else "send_signal"
        return f"To wait: {wait}. To stop it: {stop}{asking}"
    if outcome.state == "lost" and not outcome.login:
        return "Its history is kept, and run_command starts a new shell there, or connects again"
    if outcome.shell_ended:
        return "The shell has ended. The next command gets a new one, without its variables"
    return None


def _omission(result: Outcome | Output, terminal: str | None, **same: Any) -> str:
    read = call("read_output", terminal=terminal, **same, since=result.omitted_since)
    return f"{counted(result.omitted_lines, 'line')} left out or cut: {read}"
