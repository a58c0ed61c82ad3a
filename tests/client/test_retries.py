"""Which calls are sent again after no answer, for how long, and with what."""

from types import SimpleNamespace

import pytest

from jupyter_pty import PtyError
from jupyter_pty.caller import Caller
from jupyter_pty.client import retries
from jupyter_pty.ops.table import OPERATIONS

UNREAD = retries.NoAnswer("Gone.", may_have_arrived=False)
LOST = retries.NoAnswer("Gone.", may_have_arrived=True)


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    clock = SimpleNamespace(now=0)
    monkeypatch.setattr(retries, "time", SimpleNamespace(monotonic=lambda: clock.now))
    return clock


@pytest.mark.parametrize(
    ("name", "failures", "is_waiting", "tries", "is_in_doubt"),
    [
        ("send_input", [UNREAD, UNREAD, LOST], True, 3, True),
        ("delete_terminal", [UNREAD], False, 60, False),
        ("run_command", [LOST, UNREAD, UNREAD], False, 22, True),
        ("search_output", [LOST], True, 8, False),
        ("wait_for_output", [LOST, UNREAD], True, None, False),
    ],
)
def test_only_what_does_no_harm_is_repeated(clock, name, failures, is_waiting, tries, is_in_doubt):
    call, made, message = retries.Retries(OPERATIONS[name], {}), None, ""
    for number in range(1000):
        clock.now += 1
        if is_waiting:
            call.note_waiting()
        try:
            call.pause_after(failures[number % len(failures)], patience=60, most_losses=8)
        except PtyError as error:
            made, message = number + 1, error.message
            break
    assert (made, "may or may not" in message) == (tries, is_in_doubt)


@pytest.mark.parametrize(("timeout", "sent"), [(100, [100, 60, 20, 0]), (None, [None] * 4)])
def test_a_retry_waits_for_what_is_left(clock, timeout, sent):
    call = retries.Retries(OPERATIONS["wait_for_output"], {"timeout": timeout})
    for expected in sent:
        assert call.arguments()["timeout"] == expected
        clock.now += 40
        call.pause_after(LOST, patience=1000)


@pytest.mark.parametrize("given", [{}, {"request_id": "mine"}])
def test_a_request_id_stays_and_is_new_only_when_just_made(given):
    call = retries.Retries(OPERATIONS["run_command"], given)
    first = call.arguments()["request_id"]
    assert call.caller(Caller.here()).is_new_request == (not given)
    call.pause_after(UNREAD, patience=1)
    assert call.arguments()["request_id"] == given.get("request_id", first)
    assert not call.caller(Caller.here()).is_new_request
