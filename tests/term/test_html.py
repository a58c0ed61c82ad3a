import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jupyter_pty.term.html import ansi_to_html


@pytest.mark.parametrize(
    ("parameters", "css"),
    [
        ("31", "color:#d9434a"),
        ("38;5;1", "color:#d9434a"),
        ("38;5;33", "color:#0087ff"),
        ("38;2;200;100;0", "color:#c86400"),
        ("38:2::200:100:0", "color:#c86400"),
        ("1;3", "font-weight:bold;font-style:italic"),
        ("2", "opacity:0.7"),
        ("4;9", "text-decoration:underline line-through"),
        ("4:3", "text-decoration:underline;text-decoration-style:wavy"),
        ("58;5;1;1", "font-weight:bold"),
        ("40", "color:#ffffff;background-color:#000000"),
        ("107", "color:#000000;background-color:#ffffff"),
        ("30;47", "color:#000000;background-color:#e5e5e5"),
        ("34;42", "color:#ffffff;background-color:#1f9440"),
        ("7;38;5;16;48;5;231", "color:#ffffff;background-color:#000000"),
        (
            "7",
            "color:var(--jp-layout-color0,Canvas);"
            "background-color:var(--jp-content-font-color1,CanvasText)",
        ),
        ("1;38;5;231", "font-weight:bold"),
        ("1;38;2;20;20;20", "font-weight:bold"),
    ],
)
def test_styles(parameters, css):
    html = re.sub(' class="[^"]*"', "", ansi_to_html(f"a\x1b[{parameters}mb\x1b[mc"))
    assert html == f'a<span style="{css}">b</span>c'


def test_a_style_spans_lines_and_is_closed_at_the_end():
    html = ansi_to_html("\x1b[1ma\r\n\x1b[0m\x1b[1mb")
    assert html == '<span class="ansi-bold" style="font-weight:bold">a\nb</span>'


def test_other_sequences_and_controls_are_dropped():
    ansi = "\x1b]8;;javascript:x\x07a\x1b[2J\x1b[>4;2m\x00\tb\x1b[38;5mc\x1b[3"
    assert ansi_to_html(ansi) == "a\tbc"


def test_markup_is_escaped():
    assert ansi_to_html('<b a="1">&amp;') == "&lt;b a=&quot;1&quot;&gt;&amp;amp;"


def luminance(colour):
    levels = [((level / 255 + 0.055) / 1.055) ** 2.4 for level in bytes.fromhex(colour)]
    return 0.2126 * levels[0] + 0.7152 * levels[1] + 0.0722 * levels[2]


@pytest.mark.parametrize("page", ["ffffff", "111111"])
def test_all_colours_stand_out_on_either_page(page):
    for index in range(256):
        for colour in re.findall("color:#(.{6})", ansi_to_html(f"\x1b[38;5;{index}mx")):
            darker, lighter = sorted([luminance(colour), luminance(page)])
            assert (lighter + 0.05) / (darker + 0.05) >= 3, index


@given(st.lists(st.sampled_from([*'<>"&;:m38\x07\x1b', "\x1b[", "\x1b]", "\x1b[31m", "\ud800"])))
def test_the_only_markup_is_our_spans(pieces):
    html = ansi_to_html("".join(pieces))
    assert not set(
        re.sub(r'<span(?: (?:class|style)="[^"<>&]*")+>([^<]*)</span>', r"\1", html)
    ) & set('<>"\x1b')
