import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jupyter_pty.term.shell.echo import printable, replace_echo
from jupyter_pty.term.shell.marks import Mark, MarkScanner

OPENING = b"\x1b]133;pty=abc;"


def scan(chunks):
    scanner, parts = MarkScanner("abc"), []
    for part in (part for chunk in chunks for part in scanner.feed(chunk)):
        if isinstance(part, bytes) and parts and isinstance(parts[-1], bytes):
            parts[-1] += part
        else:
            parts.append(part)
    return parts, scanner.held


def test_only_marks_with_our_nonce_are_taken_out():
    foreign = b"\x1b]133;D;0\a\x1b]133;pty=xyz;D;0\a"
    assert scan([b"a" + OPENING + b"D;1;/a;b\a" + foreign + OPENING + b"B\a\x1b]13"]) == (
        [b"a", Mark("D", b"1;/a;b"), foreign, Mark("B", b"")],
        b"\x1b]13",
    )


def test_a_mark_that_never_ends_hides_nothing():
    assert scan([OPENING, b"x" * 2**20, b"y"]) == ([b"x" * 2**20 + b"y"], b"")


@given(
    st.lists(st.sampled_from([OPENING, b"\x1b", b"]133;", b"D;0", b"\a", b"text\r\n"])),
    st.lists(st.integers(0, 200)),
)
def test_any_split_gives_the_same(pieces, cuts):
    data = b"".join(pieces)
    edges = [0, *sorted(cuts), len(data) + 200]
    assert scan(data[a:b] for a, b in itertools.pairwise(edges)) == scan([data])


def test_an_echo_is_replaced_however_it_was_drawn():
    drawn = b" \x1b[32m__ru \rn\x1b[0m it\x1b]0; __run it\a\r\n\x1b[?2004l\r"
    assert replace_echo(drawn, " __run it", b"ls\r\n") == b"\x1b[?2004l" + b"ls\r\n"


@pytest.mark.parametrize(
    "drawn",
    [
        b" __ru \r\x1b[Kn\rn it",
        b" __run \r\r\n\x1b[A\x1b[51Cn it",
        b" __run\x1b[A\r\r\n\x1b[46C \r\x1b[A\r\n\x1b[44Cun it",
        b" __run \r\r\n\x1b[20C\x08 it",
        b" __run \r\x1b[7C\x1b[>4;0m\x1b>it",
    ],
    ids=["zsh", "fish", "fish on a later row", "fish at a blank", "fish 4"],
)
def test_so_is_one_that_wraps(drawn):
    shown = replace_echo(drawn + b"\r\n", " __run it", b"ls\r\n")
    assert shown.removeprefix(b"\x1b[>4;0m\x1b>") == b"ls\r\n"


def test_a_background_jobs_output_stays():
    drawn = b"1\r\n __run it\r\n2\r\n"
    assert replace_echo(drawn, " __run it", b"ls\r\n") == b"1\r\nls\r\n2\r\n"


def test_output_that_looks_like_the_start_of_a_redraw_stays_and_freezes_nothing():
    drawn = b"_" + b"\x08 \r" * 200 + b"x"
    assert replace_echo(drawn, " __run it", b"ls\r\n") == drawn


def test_a_shown_command_cannot_act_on_the_terminal():
    assert printable("a\x1b[2J\r\nb\t\x9b\n") == b"a^[[2J^M\r\nb\t?\r\n"


def test_a_shell_with_no_secret_may_take_one_up_for_good():
    scanner = MarkScanner("abc")
    for nonce in ("abc", "abc.12"):
        assert scanner.feed(f"\x1b]133;pty={nonce};B\a".encode()) == [Mark("B", b"")]
    for nonce in ("abc", "abc.34"):
        assert scanner.feed(f"\x1b]133;pty={nonce};B\a".encode()) == [b"B\a"]
