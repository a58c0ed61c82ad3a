"""The page on which a person answers a password prompt. What they type goes only to the tty."""

import asyncio
import weakref
from collections.abc import Mapping
from html import escape

from tornado.web import RequestHandler

from jupyter_pty.caller import Caller
from jupyter_pty.client import AsyncClient
from jupyter_pty.errors import PtyError
from jupyter_pty.models import Outcome

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; "
    "form-action 'self'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_TOP = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>Password · jupyter-pty</title>
<style>
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
body { max-width: 44rem; margin: 3rem auto; padding: 0 1rem }
h1 { font-size: 1.3rem }
pre { padding: .75rem; background: #8882; white-space: pre-wrap; overflow-wrap: anywhere }
input, button { font: inherit; padding: .3rem .6rem }
</style>
"""
_SHOWN_LINES = 12
_turns = weakref.WeakValueDictionary[int, asyncio.Lock]()
"""Or else both requests of a double click would find the prompt unanswered."""


async def serve_page(
    handler: RequestHandler, client: AsyncClient, person: Caller, command_id: int, fields: str = ""
) -> None:
    """Answer a GET or a POST. `fields` is HTML that the form has to send back."""
    for name, value in _HEADERS.items():
        handler.set_header(name, value)
    sent = handler.request.body_arguments.items()
    form = {name: handler.decode_argument(values[-1], name) for name, values in sent}
    try:
        async with _turns.setdefault(command_id, asyncio.Lock()):
            body = await _body(client, person, command_id, form, fields)
    except PtyError as error:
        handler.set_status(error.status)
        body = f"<h1>That did not work</h1><p>{escape(error.message)}"
    await handler.finish((_TOP + body).encode(errors="replace"))


async def _body(
    client: AsyncClient, person: Caller, command_id: int, form: Mapping[str, str], fields: str
) -> str:
    async def look() -> Outcome:
        which = {"command_id": command_id, "timeout": 0}
        outcome: Outcome = await client.call("wait_for_output", which, caller=person)
        return outcome

    asking, password, remark = await look(), form.get("password"), ""
    if not asking.password:
        return "<h1>No password is wanted now</h1><p>" + "Nothing was sent. " * bool(form)
    if password is not None and form.get("prompt") != _place_of(asking):
        remark = "Nothing was sent, since the terminal has moved on. Look at what it asks now."
    elif password is not None and any(character < " " for character in password):
        remark = "Nothing was sent: the terminal would take a control character for a key."
    elif password is not None:
        typed = {"terminal": asking.terminal, "text": password, "enter": True, "timeout": 5}
        await client.call("send_input", typed, caller=person)
        if not (asking := await look()).password:
            return "<h1>Sent</h1><p>You can close this page, and go back to your agent."
        remark = "That was sent, and it asks again."

    latest = await client.call("list_commands", {"terminal": asking.terminal}, caller=person)
    command = next((each.command for each in latest if each.id == command_id), "")
    shown = asking.screen or "\n".join(asking.output.split("\n")[-_SHOWN_LINES:])
    return f"""<h1>A command in {escape(asking.terminal)} asks for a password</h1>
<p>This command gets what you type, so read it first:<pre>{escape(command)}</pre>
<p>It shows:<pre>{escape(shown)}</pre>
<p role="alert"><b>{remark}</b>
<form method="post">{fields}<input type="hidden" name="prompt" value="{_place_of(asking)}">
<label>Password <input type="password" name="password" autocomplete="off" autofocus></label>
<button>Send</button></form>"""


def _place_of(prompt: Outcome) -> str:
    """The column counts too: after `read -s`, the next question is on the same line."""
    last_line = prompt.output.rpartition("\n")[2]
    return f"{prompt.cursor}:{len(last_line)}"
