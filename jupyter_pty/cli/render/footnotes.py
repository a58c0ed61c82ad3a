"""What to say beside a result: where a command stands, and how to get what was left out."""

import shlex

from jupyter_pty import models
from jupyter_pty.cli.render import jobs
from jupyter_pty.cli.render.records import trouble
from jupyter_pty.cli.render.wording import counted, one_line
from jupyter_pty.steps import Step, distinct

CUT_OFF = "The model cut this answer off before its end."


def footnote(result: object) -> str | None:
    """One line. `plain` leaves it out, so that a pipe gets only data."""
    match result:
        case models.Signalled():
            target = f"{result.relay} itself in " * bool(result.relay) + result.terminal
            told = f"Sent {result.signal} to {target}.", result.notice, _standing(result)
            note = " ".join(filter(None, [*told, _omitted(result)]))
        case models.Outcome():
            note = " ".join(filter(None, [result.notice, _standing(result), _omitted(result)]))
        case models.Output(more=True):
            offset = f" --offset {result.next_offset}" if result.next_offset else ""
            note = f"There is more: {_read(result.terminal, result.cursor)}{offset}"
        case models.Output():
            note = _omitted(result)
        case models.Screen():
            note = ""
        case models.Matches(next_page=str(page)):
            note = f"There may be more: add --page {page}"
        case models.Metrics():
            thinned = f"Thinned from {result.total_rows:,} rows: raise --max-rows for more. "
            note = thinned * (len(result) < result.total_rows)
            note = (note + "There are more names: give --names." * result.more_names).strip()
        case models.Recording(next_offset=int(next_offset)):
            note = f"There is more: add --offset {next_offset}"
        case models.Exported() | models.Imported() | models.ImportReview():
            note = result.notice
        case models.Terminal(shortfall=str(shortfall)):
            note = shortfall
        case models.Terminals():
            cut_off = {each.sandbox: each.condition for each in result if not each.connected}
            note = " ".join(filter(None, cut_off.values()))
        case models.Question(endpoint=None):
            note = "The inspector is off: inspector_url is not set."
        case models.Question():
            note = f"`ask` would send this to {result.model} at {result.endpoint}."
        case models.Answer(cut_off=True):
            note = CUT_OFF
        case models.NewToken():
            note = "It is shown only this once."
        case models.Broadcast():
            note = " ".join(filter(None, map(_about_one, result)))
        case _:
            return None
    if isinstance(result, models.Outcome | models.Output | models.Screen) and result.condition:
        note = f"{result.condition} {note}".rstrip()
    return one_line(note) or None


def steps_of(result: object) -> list[Step]:
    """What the result advises, or the records in it do."""
    match result:
        case models.Terminals() | models.Broadcast():
            return distinct(step for each in result for step in steps_of(each))
        case models.BroadcastResult():
            return steps_of(result.outcome or result.error)
    return getattr(result, "steps", [])


def _about_one(result: models.BroadcastResult) -> str:
    outcome = result.outcome
    remarks = [
        trouble(result),
        *([_omitted(outcome), outcome.notice, outcome.condition] if outcome else []),
    ]
    note = ", ".join(filter(None, remarks)).removesuffix(".")
    return note and f"{result.terminal}: {note}."


def _standing(outcome: models.Outcome) -> str:
    why = {"matched": f"Matched on line {outcome.match_line}. ", "timeout": "Timed out. "}
    state = {
        "finished": f"The command ended with exit code {outcome.exit_code}.",
        "starting": "The command waits for its shell to start.",
        "running": "The command is still running.",
        "waiting_input": f"The command waits for {'a password' if outcome.password else 'input'}.",
        "idle": "No command is running.",
        "lost": "The command was lost, and its exit code is unknown.",
    }
    if done := jobs.progress(outcome):
        state["running"] = f"The command is still running ({done})."
    if outcome.listening:
        state[outcome.state] = "The command is still running, and takes input."
    if outcome.at_shell_prompt:
        state[outcome.state] = "The command seems to have opened a shell, where `run` now runs."
    return why.get(outcome.reason or "", "") + state[outcome.state]


def _omitted(result: models.Outcome | models.Output) -> str:
    if not result.omitted_lines:
        return ""
    read = _read(result.terminal, result.omitted_since)
    return f"{counted(result.omitted_lines, 'line')} left out: {read}"


def _read(terminal: str, since: int | None) -> str:
    """After `jupyter pty` or `%pty`."""
    return f"read -t {shlex.quote(terminal)} --since {since}"
