import dataclasses
import io
import re
from datetime import datetime
from types import UnionType
from typing import Literal, Union, get_args, get_origin

import pytest
from rich.console import Console

from jupyter_pty import models
from jupyter_pty.cli.render import footnote, plain, renderable
from jupyter_pty.ops.table import OPERATIONS

AWKWARD = "[/bold]:smile:\x1b]52;c;eA==\x07\x1b[2J\x9b\x08"


def sample(kind, **given):
    """A value of that type, whose every string is awkward."""
    origin, inner = get_origin(kind), get_args(kind)
    if dataclasses.is_dataclass(kind):
        fields = {field.name: sample(field.type) for field in dataclasses.fields(kind)}
        return kind(**fields | given)
    if origin in (Union, UnionType):
        return sample(inner[0])
    if origin is list:
        return [sample(inner[0]), sample(inner[0])]
    if origin is dict:
        return {AWKWARD: sample(inner[1])}
    return inner[0] if origin is Literal else {int: 3, float: 1.5, bool: False}.get(kind, AWKWARD)


def drawn(result):
    console = Console(file=io.StringIO(), force_terminal=True, color_system="standard", width=900)
    console.no_color = False
    console.print(renderable(result))
    return console.file.getvalue()


@pytest.mark.parametrize("kind", sorted({each.result for each in OPERATIONS.values()}, key=str))
def test_text_is_never_markup_or_control(kind):
    shown = re.sub(r"\x1b\[[0-9;]*m", "", drawn(sample(kind)))
    assert "[/bold]:smile:" in shown
    assert shown.replace("\n", "").isprintable()
    assert "[/bold]:smile:" in plain(sample(kind))


def test_a_hit_is_highlighted_where_it_lies():
    match = sample(models.Match, text="\x07a hit!", spans=[[3, 6]], before=[], after=[])
    assert "\\x07a \x1b[1;31mhit\x1b[0m!" in drawn(models.Matches(matches=[match], next_page=None))


def test_matches_read_like_grep():
    match = sample(models.Match, terminal="t", line=7, text="a\tb", before=["x"], after=[])
    matches = models.Matches(matches=[match, match], next_page="p2")
    assert plain(matches) == "t-6-x\nt:7:a\tb\n--\nt-6-x\nt:7:a\tb\n"
    assert "--page p2" in footnote(matches)


def test_a_record_stays_on_its_line():
    command = sample(models.Command, terminal="t", cwd="/", command="a\tb\nc", exit_code=None)
    line = f"3\tt\tperson\t\t{datetime.fromtimestamp(1)}\t1.500\t/\ta\\tb\\nc\n"
    assert plain(models.Commands(commands=[command])) == line


def test_raw_output_keeps_its_colours_only():
    output = sample(models.Output, text="\x1b[31mred\x1b[0m\x1b[2J\r\n1%\r99%\r\n", omitted_lines=0)
    output.condition = output.times = None
    assert drawn(output) == "\x1b[31mred\x1b[0m\n99%\n"


def test_a_narrow_table_of_jobs_drops_columns_and_does_not_wrap():
    numbers = {"memory": 2**30, "peak_memory": 2**31, "cpu_percent": 99, "metrics": {"loss": 0.25}}
    job = models.Job(
        command_id=1, terminal="train", command="x", state="running", duration=9, **numbers
    )
    console = Console(file=io.StringIO(), width=52)
    console.print(renderable(models.Jobs(jobs=[job], complete=True)))
    heading, row, _ = console.file.getvalue().splitlines()
    assert ("MEMORY" in heading, "PEAK" in heading, row.endswith("loss=0.25")) == (
        True,
        False,
        True,
    )


def test_a_result_with_no_form_of_its_own():
    @dataclasses.dataclass
    class Later(models.Listing):
        carets: list[models.Caret]

        def _items(self):
            return self.carets

    later = Later([models.Caret(row=1, col=2, visible=True)])
    assert plain(later) == "1\t2\ttrue\n"
    assert "VISIBLE" in drawn(later)
    assert plain(later[0]) == "row\t1\ncol\t2\nvisible\ttrue\n"
