"""How often a call is made to hosts that hang up on it."""

import itertools
from types import SimpleNamespace

import pytest

from jupyter_pty.client import repeats
from jupyter_pty.ops.table import OPERATIONS

UNREAD, DIED = ConnectionResetError(), ConnectionError()


@pytest.mark.parametrize(
    ("name", "arguments", "errors", "seconds", "tries"),
    [
        ("send_input", {}, [UNREAD, UNREAD, DIED], 0, 3),
        ("run_command", {}, [DIED], 60, 1),
        ("run_command", {"request_id": "a"}, [DIED, UNREAD, UNREAD], 0, 22),
        ("search_output", {}, [DIED], 60, 8),
        ("wait_for_output", {}, [UNREAD], 0, 64),
        ("wait_for_output", {}, [DIED, UNREAD], 60, 1000),
    ],
)
def test_only_what_does_no_harm_is_repeated(monkeypatch, name, arguments, errors, seconds, tries):
    monkeypatch.setattr(
        repeats, "time", SimpleNamespace(monotonic=itertools.count(0, seconds).__next__)
    )
    call, made = repeats.Repeats(OPERATIONS[name], arguments), 0
    while made < 1000 and call.may_try():
        call.note(errors[made % len(errors)])
        made += 1
    assert made == tries


@pytest.mark.parametrize(("timeout", "sent"), [(100, [100, 60, 20, 0]), (None, [None] * 4)])
def test_a_repeat_waits_for_what_is_left(monkeypatch, timeout, sent):
    monkeypatch.setattr(repeats, "time", SimpleNamespace(monotonic=itertools.count(5, 40).__next__))
    call = repeats.Repeats(OPERATIONS["wait_for_output"], {"timeout": timeout})
    assert [call.arguments["timeout"] for _ in sent if call.may_try()] == sent
