"""What a notebook keeps of a command."""

import json

import nbformat
import pytest

from jupyter_pty.term.html import ansi_to_html

RED = ansi_to_html("\x1b[31m|").partition("|")[0]


def saved_size(cell):
    outputs = [
        nbformat.v4.new_output("stream", **each)
        if "text" in each
        else nbformat.v4.new_output("display_data", each["data"])
        for each in cell.outputs
    ]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(outputs=outputs)])
    return len(nbformat.writes(notebook).encode())


def test_colours_are_kept_and_markup_is_text(kernel):
    cell = kernel.run(r"%pty run printf '\n\e[31m<script>\e[0m\t&\n<b>plain\n'")
    html = cell.data["text/html"]
    assert html.startswith('<div class="jp-pty-output jp-RenderedText"><pre ')
    assert f'">\n\n{RED}&lt;script&gt;</span>{" " * 8}&amp;\n&lt;b&gt;plain</pre>' in html
    assert cell.text == "\n<script>\t&\n<b>plain\n"


def test_redraws_keep_their_last_state_and_clear_loses_nothing(kernel):
    cell = kernel.run(r"%pty run echo before; clear; printf '\e[31m10%%\r99%%\e[0m\n'")
    assert cell.text == "before\n99%\n"
    assert f"before\n{RED}99%</span>" in cell.data["text/html"]


def test_a_flood_keeps_its_head_and_tail_in_colour(kernel):
    cell = kernel.run(r"%pty run printf '\e[31mtop\e[0m\n'; seq 999999; printf '\e[31mend\e[0m'")
    lines = cell.text.split("\n")
    (notice,) = [line for line in lines if "omitted" in line]
    assert notice == f"[… {1000001 - len(lines) + 1} lines omitted …]"
    assert lines[:2] + lines[-2:] == ["top", "1", "999999", "end"]
    assert f"{RED}top</span>" in cell.data["text/html"]
    assert f"{RED}end</span>" in cell.data["text/html"]
    assert saved_size(cell) < 200_000


@pytest.mark.parametrize("stdin", [True, False], ids=["page", "nbclient"])
@pytest.mark.parametrize(
    "expression",
    [
        r"('\"' * 90 + '\n') * 5000",
        "'🚀' * 300_000",
        r"(''.join(f'\x1b[38;5;{n}mx' for n in range(16, 116)) + '\n') * 60 + 'y\n' * 9000",
        r"'\n' * 300_000",
    ],
    ids=["quotes", "one line", "colours", "blank"],
)
def test_costly_text_is_bounded_too(kernel, tmp_path, expression, stdin):
    path = json.dumps(str(tmp_path / "text"))
    kernel.run(f"from pathlib import Path; Path({path}).write_text({expression})")
    cell = kernel.run(f"%pty run cat {path}; echo; echo last", stdin=stdin)
    assert "omitted" in cell.text and cell.text.endswith("\nlast\n")
    assert saved_size(cell) < 200_000
