"""Which messages go, and when."""

import json

from jupyter_pty.host.notifications.outbox import Fact, Notice, Outbox


def note(outbox, subject, kind, now, hold=1, private=False):
    facts = {kind: Fact(kind=kind, due=now + hold)}
    notice = Notice(subject=subject, terminal_id="t", private=private, command_id=1, facts=facts)
    outbox.add(notice, now)


def send(outbox, now):
    messages = outbox.ready(now)
    for notices in messages:
        outbox.sent(notices, outbox.left_out, now)
    return [[(each.subject, *each.facts) for each in notices] for notices in messages]


def test_a_bad_run_gets_one_message_but_a_later_failure_is_never_dropped():
    outbox = Outbox()
    note(outbox, "pdb", "watch", 0, hold=10)
    note(outbox, "nan", "watch", 0, hold=10)
    note(outbox, "pdb", "waiting", 2)
    assert send(outbox, 3) == [[("pdb", "watch", "waiting")]]
    assert send(outbox, 10) == [[("nan", "watch")]]
    note(outbox, "nan", "finished", 20)
    note(outbox, "nan", "watch", 9000)
    note(outbox, "pdb", "failed", 20)
    assert send(outbox, 9999) == [[("pdb", "failed")]]


def test_a_blip_is_not_told_and_an_outage_once():
    outbox = Outbox()
    note(outbox, "box", "disconnected", 0, hold=20)
    assert send(outbox, 5) == []
    outbox.withdraw("box", "disconnected")
    for began in (100, 200):
        note(outbox, "box", "disconnected", began, hold=20)
        assert send(outbox, began + 20) == [[("box", "disconnected")]]
        note(outbox, "box", "disconnected", began + 30)
        assert send(outbox, began + 40) == []
        outbox.withdraw("box", "disconnected")


def test_a_storm_is_folded_and_no_job_goes_uncounted():
    outbox, sizes = Outbox(), []
    for now in range(600):
        for number in range(5):
            note(outbox, f"{now}.{number}", "failed", now)
        left_out = outbox.left_out
        sizes += [len(each) + left_out for each in send(outbox, now)]
    assert len(sizes) <= 10 + 600 / 60
    assert sum(sizes) + len(outbox.notices) + outbox.left_out == 3000


def test_retries_slow_down_and_end_and_nothing_private_is_stored():
    outbox, tries, now = Outbox(), 0, 0
    note(outbox, "secret", "failed", 0, private=True)
    send(outbox, 1)
    note(outbox, "secret", "failed", 0, private=True)
    note(outbox, "job", "failed", 0)
    stored = json.dumps(outbox.for_the_disk())
    assert "secret" not in stored
    outbox = Outbox(json.loads(stored))
    while outbox.notices:
        now, tries = outbox.next_due(), tries + 1
        outbox.failed(outbox.ready(now)[0], now)
    assert (now // 3600, tries < 300, outbox.left_out) == (24, True, 1)
