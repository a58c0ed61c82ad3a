"""A terminal's commands as a notebook, written cell by cell."""

import json
import re

from jupyter_pty.formats import records

_METADATA = {
    "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
    "language_info": {"name": "python"},
}


class NotebookWriter:
    def __init__(self) -> None:
        self._cells = self._executed = 0

    def beginning(self, name: str, cwd: str | None) -> str:
        folder = f"\n\nIts first command ran in {_as_text(cwd)}." if cwd else ""
        title = self._markdown(f"# {_as_text(name)}{folder}")
        return '{"cells": [\n' + title + self._code("%load_ext jupyter_pty", [])

    def command(self, command: records.Command, output: str) -> str:
        streams = {"stdout": output}
        if command.exit_code != 0:
            ending = f"exit code {command.exit_code}" if command.exit_code else "no end was seen"
            streams["stderr"] = f"[{ending}]\n"
        outputs: list[object] = [
            {"output_type": "stream", "name": name, "text": text.splitlines(keepends=True)}
            for name, text in streams.items()
            if text
        ]
        return self._code(_as_magic(command), outputs)

    def checkpoint(self, mark: records.Checkpoint) -> str:
        note = mark.note and f"\n\n{_as_text(mark.note)}"
        return self._markdown(f"## Checkpoint {_as_text(mark.label)}{note}")

    def end(self) -> str:
        return f'\n], "metadata": {json.dumps(_METADATA)}, "nbformat": 4, "nbformat_minor": 5}}\n'

    def _markdown(self, source: str) -> str:
        return self._cell(cell_type="markdown", source=source)

    def _code(self, source: str, outputs: list[object]) -> str:
        self._executed += 1
        return self._cell(
            cell_type="code", source=source, outputs=outputs, execution_count=self._executed
        )

    def _cell(self, **fields: object) -> str:
        self._cells += 1
        cell = {"id": f"cell-{self._cells}", "metadata": {}, **fields}
        return ",\n" * (self._cells > 1) + json.dumps(cell, indent=1, ensure_ascii=False)


def _as_magic(command: records.Command) -> str:
    """A line magic ends at its line, takes a last backslash for itself, and reads options first."""
    text = command.command
    # It failed then, so its failing again should not stop the notebook.
    options = " --no-check" if command.exit_code else ""
    if text.splitlines() != [text] or text.endswith("\\") or text != text.strip():
        return f"%%pty{options}\n{text}"
    return f"%pty run{options}{' --' * text.startswith('-')} {text}"


def _as_text(text: str) -> str:
    """As character references, since MathJax takes no notice of one backslash."""
    return re.sub(r"[!#$&*<>\[\\\]_`|~]", lambda found: f"&#{ord(found[0])};", text)
