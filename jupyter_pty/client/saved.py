"""A command's output as a notebook keeps it: coloured HTML and plain text, bounded in size."""

import json
from html import escape

from jupyter_pty.client import Client
from jupyter_pty.models import Outcome
from jupyter_pty.models.jobs import as_percent
from jupyter_pty.term.style import SGR

Bundle = dict[str, object]

_HEAD_LINES, _TAIL_LINES = 300, 700
_MOST_CHARS = 48_000
_MOST_BYTES = 150_000
_MOST_RAW = 2**18
_FONT = (
    "font-family:var(--jp-code-font-family,monospace);"
    "font-size:var(--jp-code-font-size,13px);line-height:var(--jp-code-line-height,1.3)"
)
_WRAPPED = "white-space:pre-wrap;overflow-wrap:anywhere"
_UNWRAPPED = "white-space:pre;overflow-x:auto"


def as_html(ansi: str, note: str = "", *, wraps: bool = True) -> str:
    # It brings the emulator with it, which `%load_ext` need not wait for.
    from jupyter_pty.term.html import ansi_to_html

    body = ansi_to_html(ansi.removesuffix("\n"))
    # HTML drops a newline that directly follows the tag.
    body = "\n" + body if body.startswith("\n") else body
    style = f"margin:0;padding:0;{_WRAPPED if wraps else _UNWRAPPED};{_FONT}"
    footer = note and f'<div class="jp-pty-note" style="opacity:0.7;{_FONT}">{escape(note)}</div>'
    # Jupyter's classes for colours apply only within the second class.
    classes = "jp-pty-output jp-RenderedText"
    return f'<div class="{classes}"><pre style="{style}">{body}</pre>{footer}</div>'


def as_text(ansi: str, note: str = "") -> str:
    text = SGR.sub("", ansi)
    if note:
        text += "\n" * (bool(text) and not text.endswith("\n")) + f"[{note}]\n"
    return text


def as_bundle(ansi: str, note: str = "", *, wraps: bool = True) -> Bundle:
    """Text whose only sequences are colours, and below it a remark of our own."""
    return {"text/plain": as_text(ansi, note), "text/html": as_html(ansi, note, wraps=wraps)}


def ending_note(outcome: Outcome) -> str:
    if outcome.state == "lost":
        return "the terminal was lost"
    if outcome.state != "finished":
        done = "" if outcome.progress is None else f", {as_percent(outcome.progress)} done"
        return f"running in {outcome.terminal}{done}"
    return f"exit code {outcome.exit_code}" if outcome.exit_code else ""


def saved_output(client: Client, outcome: Outcome) -> Bundle:
    """Head and tail, cut further until even text that escapes badly or is all colours fits."""
    note, share = ending_note(outcome), 1
    while True:
        plain, coloured = _excerpt(client, outcome, share)
        bundle: Bundle = {"text/plain": as_text(plain, note), "text/html": as_html(coloured, note)}
        size = len(json.dumps(bundle))
        if size <= _MOST_BYTES:
            return bundle
        share *= size // _MOST_BYTES + 1


def _excerpt(client: Client, outcome: Outcome, share: int) -> tuple[str, str]:
    """The same lines without colours and with them."""
    from jupyter_pty.term.html import recoloured

    read = client.read_output(
        command_id=outcome.command_id,
        head=_HEAD_LINES // share,
        tail=_TAIL_LINES // share,
        max_chars=_MOST_CHARS // share,
    )
    lines = read.text.split("\n")
    if read.omitted_since is None:
        return read.text, "\n".join(recoloured(lines, _drawn(client, outcome)))
    count = read.omitted_since - read.first_line + 1
    head, tail = lines[:count], lines[count:]
    head = recoloured(head, _drawn(client, outcome, head=count))
    tail = recoloured(tail[::-1], _drawn(client, outcome, tail=len(tail))[::-1])[::-1]
    return read.text, "\n".join(head + tail)


def _drawn(
    client: Client, outcome: Outcome, *, head: int | None = None, tail: int | None = None
) -> list[str]:
    """The lines that an emulator makes of the recording; none if it has no colours."""
    from jupyter_pty.term.screen import render_ansi

    raw = client.read_output(
        command_id=outcome.command_id, head=head, tail=tail, raw=True, max_chars=_MOST_RAW
    )
    if not SGR.search(raw.text):
        return []
    terminal = client.terminal_status(raw.terminal)
    return render_ansi(raw.text.encode(), terminal.cols, terminal.rows).split("\n")
