"""A transcript as one web page, which loads nothing and runs nothing."""

from datetime import UTC, datetime
from html import escape

from jupyter_pty.formats import records
from jupyter_pty.term.html import ansi_to_html

END = "</main>\n</body>\n</html>\n"

_STYLE = """
:root { color-scheme: light dark; font: 14px/1.4 system-ui, sans-serif }
body { margin: 1.5rem auto; padding: 0 1rem; max-width: 76rem }
h1 { font-size: 1.3rem; margin: 0; overflow-wrap: anywhere }
header p, aside { color: color-mix(in srgb, currentColor 70%, transparent) }
nav a { margin-right: 1em }
main { border-top: 1px solid #8886; padding-top: 1rem }
pre { margin: 0; font: 13px/1.35 ui-monospace, monospace; white-space: pre-wrap;
  overflow-wrap: anywhere; content-visibility: auto; contain-intrinsic-size: auto 20rem }
aside { margin: 0.3rem 0; padding-left: 0.6rem; border-left: 3px solid #3b78e7;
  white-space: pre-wrap }
aside.failed { border-color: #d9434a }
"""


def beginning(name: str, created: float, checkpoints: list[records.Checkpoint]) -> str:
    links = "".join(
        f'<a href="#checkpoint-{number}">{escape(each.label)}</a>\n'
        for number, each in enumerate(checkpoints, 1)
    )
    return (
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        '<meta http-equiv="Content-Security-Policy"'
        " content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(name)}</title>\n<style>{_STYLE}</style>\n</head>\n<body>\n"
        f"<header>\n<h1>{escape(name)}</h1>\n"
        f"<p>Started {datetime.fromtimestamp(created, UTC):%Y-%m-%d %H:%M} UTC</p>\n"
        + (links and f"<nav><p>Checkpoints: {links}</p></nav>\n")
        + "</header>\n<main>\n"
    )


def lines(ansi: str) -> str:
    # HTML drops a newline that directly follows the tag.
    return f"<pre>\n{ansi_to_html(ansi)}</pre>\n"


def checkpoint(number: int, mark: records.Checkpoint) -> str:
    note = mark.note and f": {escape(mark.note)}"
    return f'<aside id="checkpoint-{number}">Checkpoint <b>{escape(mark.label)}</b>{note}</aside>\n'


def failure(exit_code: int) -> str:
    return f'<aside class="failed">Exit code {exit_code}</aside>\n'
