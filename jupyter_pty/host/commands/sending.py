"""`send_input` and `send_signal`, which wait until they would reach the job and not our hooks."""

from jupyter_pty.caller import Caller
from jupyter_pty.errors import PtyError
from jupyter_pty.host.link import signals
from jupyter_pty.host.terminal.hosted import HostedTerminal
from jupyter_pty.models import Signalled


async def send_input(
    terminal: HostedTerminal, caller: Caller, text: str | None, keys: list[str], enter: bool | None
) -> None:
    if text is None and not keys and not enter:
        raise PtyError("invalid", "There is nothing to send. Give text, keys or enter=true.")
    sender = caller.source, caller.client
    terminal.require_live()
    if not await terminal.ready_for(terminal.keyboard.encode(text, keys, enter), sender):
        return
    live = terminal.require_live()
    if enter is None and text and not keys and live.has_asked_for_password:
        enter = text[-1] not in "\r\n"  # Also in pinentry, which fills the screen.
    data = terminal.keyboard.encode(text, keys, enter)  # The modes may have changed.
    terminal.keyboard.check(live, data)
    if text and live.password_is_late():
        raise PtyError(
            "conflict",
            "The password prompt has gone, so this text would be shown and stored. Nothing "
            "was sent. If it is no password, send it again.",
        )
    terminal.keyboard.note(text or "")
    if data:
        terminal.keyboard.send(live, data, sender)
        terminal.keyboard.end_burst()


async def send_signal(terminal: HostedTerminal, name: str) -> Signalled:
    number, relay = signals.parse_signal(name), None
    if not (live := terminal.require_live()).cancel_waiting_command(number):
        await live.until_it_takes_keys(("script", None))
        relay = terminal.require_live().link.signal(number)
    return Signalled(terminal=terminal.name, signal=number.name, relay=relay)
