"""Which lines a watch fires on: each once, and never an echo."""

import itertools
import sys

import pytest

from tests.support.hosts import eventually
from tests.support.shells import MAIN_SHELLS, add_to_rc, in_shells


def matches(client, terminal=None):
    events = client.list_events(terminal, kind="watch", limit=1000)
    return [event.text for event in events if event.action == "matched"]


def test_a_line_that_arrives_in_two_reads_fires_once(client, shell, gate):
    watch = client.add_watch("loss=nan", label="NaN")
    running = shell.run(f"printf 'step 7 loss='; {gate.command}; echo nan; seq 100", timeout=0)
    shell.wait("loss=")
    gate.open()
    shell.wait(until="finished")
    (event,) = client.list_events(kind="watch")
    assert (event.action, event.text) == ("matched", "step 7 loss=nan")
    assert (event.watch, event.label, event.terminal) == (watch.id, "NaN", shell.name)
    assert event.command_id == running.command_id
    assert shell.transcript().splitlines()[event.line - 1] == event.text


def test_a_screen_that_windows_paints_again_fires_no_more(client, shell, gate, tmp_path):
    """Modelled on Microsoft's source, not recorded. A tty could cut it at a newline."""
    (tmp_path / "frame").write_text("\x1b[?25l\x1b[Hloss=nan\x1b[K\x1b[2;1H\x1b[?25h")
    client.add_watch("loss=nan")
    shell.run(f"printf '\\n\\nloss=nan\\n'; {gate.command}; cat frame", timeout=0)
    eventually(lambda: shell.transcript().endswith("\nloss=nan\n"))
    client.resize_terminal(shell.name, cols=70)
    gate.open()
    assert shell.wait(until="finished").exit_code == 0
    assert matches(client) == ["loss=nan"]
    assert shell.transcript().splitlines().count("loss=nan") == 1


@in_shells(*MAIN_SHELLS, "dash")
def test_a_command_that_contains_the_pattern_does_not_fire(client, shell):
    client.add_watch("loss=nan")
    shell.run("true loss=nan\ntrue loss=nan again")
    shell.type("true typed loss=nan")
    shell.run("true loss=nan " + "x" * 6000)
    shell.run("echo printed loss=nan")
    shell.type("echo typed loss=nan")
    assert matches(client) == ["printed loss=nan", "typed loss=nan"]


@in_shells(*MAIN_SHELLS)
def test_nor_does_one_that_is_typed_ahead_or_abandoned(client, shell, gate):
    client.add_watch("loss=nan")
    first = shell.run(gate.command, timeout=0)
    shell.send("true ahead loss=nan", timeout=0)
    gate.open()
    eventually(lambda: (now := shell.status()).command_id != first.command_id and not now.busy)
    shell.run(gate.command, timeout=0)
    shell.send("true abandoned loss=nan", enter=False, timeout=0)
    gate.open()
    eventually(lambda: "$ true abandoned loss=nan" in shell.transcript())
    client.kill_terminal(shell.name)
    assert matches(client) == []


def test_nor_what_is_typed_into_a_program(client, shell):
    client.add_watch("loss=nan")
    shell.run("cat")
    shell.send("once loss=x", enter=False)
    shell.send(keys=["Backspace"])
    shell.send("nan")
    shell.send(keys=["C-d"])
    shell.wait(until="finished")
    shell.run(f"PYTHON_BASIC_REPL=1 {sys.executable} -q", timeout=0)
    shell.wait(">>>")
    shell.send("x = 'loss=nan'\ny = 'loss=nan too'\nprint(y); exit()")
    shell.wait(until="finished")
    assert matches(client) == ["once loss=nan", "loss=nan too"]


def test_the_alternate_screen_and_earlier_lines_are_left_out(client, shell, gate):
    shell.run(rf"echo hit 1; {gate.command}; printf '\e[?1049hhit 2\n\e[?1049lhit 3\n'", timeout=0)
    eventually(lambda: shell.transcript().endswith("\nhit 1\n"))
    client.add_watch("hit")
    gate.open()
    shell.wait(until="finished")
    assert matches(client) == ["hit 3"]


def test_a_progress_bar_fires_while_it_is_drawn_and_not_again(client, shell, gate):
    client.add_watch("loss=nan")
    shell.run(rf"printf '1 loss=nan'; {gate.command}; printf '\r2 loss=nan\n'", timeout=0)
    assert client.list_events(kind="watch", timeout=60)[0].text == "1 loss=nan"
    gate.open()
    shell.wait(until="finished")
    assert matches(client) == ["1 loss=nan"]


def test_a_job_in_the_background_fires(client, shell, gate):
    client.add_watch("^loss=nan$", regex=True, capture="command")
    shell.run(f"({gate.command}; echo loss=nan; echo after) & disown")
    eventually(lambda: shell.transcript().endswith("$ "))
    gate.open()
    captured = eventually(lambda: client.list_events(kind="watch").events[1:])
    assert (matches(client), captured[0].capture) == (["loss=nan"], "$ loss=nan\nafter\n")


@in_shells(*MAIN_SHELLS)
def test_also_while_someone_types_at_the_prompt(client, shell, gate):
    client.add_watch(r"loss=\w+", regex=True)
    shell.run(f"sh -c '{gate.command}; echo loss=nan; echo loss=inf' &")
    shell.send("\rtrue loss=typed ", enter=False, timeout=0)  # Enter, and at once more keys.
    eventually(lambda: "loss=typed" in shell.transcript())
    gate.open()
    eventually(lambda: "\nloss=inf\n" in shell.transcript())
    shell.send("loss=more", enter=False, timeout=0)
    eventually(lambda: "loss=more" in shell.transcript())
    client.kill_terminal(shell.name)
    assert [text.strip() for text in matches(client)] == ["loss=nan", "loss=inf"]


@in_shells(*MAIN_SHELLS)
def test_what_an_editor_draws_over_several_lines_does_not_fire(client, shell, home, gate):
    fish = "function fish_prompt; echo top hit; echo -n 'hit> '; end"
    add_to_rc(shell, home, shell.pick(r"PS1=$'top hit\nhit> '", fish=fish))
    client.add_watch("hit")
    shell.run(f"sh -c '({gate.command}; sleep 0.3; echo job; echo over) &'")
    eventually(lambda: shell.transcript().endswith("hit> "))
    gate.open()
    eventually(lambda: shell.transcript().endswith("over\n"))
    widths = itertools.cycle([60, 70])  # A shell can miss one until its next key.
    eventually(
        lambda: (
            shell.transcript().endswith("hit> ")
            or not client.resize_terminal(shell.name, cols=next(widths))
        )
    )
    shell.send("\rtrue 'one hit\rtwo hit\rthree hit\r", timeout=0)
    eventually(lambda: "three hit\n" in shell.transcript())
    client.kill_terminal(shell.name)
    assert matches(client) == []


@in_shells("zsh", "fish")
@pytest.mark.parametrize("key", ["Enter", "C-e"])
def test_a_job_fires_though_its_end_draws_the_prompt_again(client, shell, gate, key):
    """The editor has no answer to the second of these keys."""
    client.add_watch("^ ?(loss=nan|again)$", regex=True)
    shell.run(f"sh -c '{gate.command}; sleep 0.3; echo loss=nan; echo again' &")
    eventually(lambda: shell.transcript().endswith("\n$ "))
    shell.send(keys=[key], timeout=0)
    eventually(lambda: key != "Enter" or shell.transcript().replace(" ", "").endswith("$\n$"))
    gate.open()
    eventually(lambda: "again\n" in (text := shell.transcript()) and text.endswith("\n$ "))
    client.kill_terminal(shell.name)
    assert [text.strip() for text in matches(client)] == ["loss=nan", "again"]


@in_shells("zsh", "fish")
def test_typed_text_that_a_jobs_end_draws_again_does_not_fire(client, shell, gate):
    client.add_watch("loss=")
    shell.run(f"{gate.command} &")
    eventually(lambda: shell.transcript().endswith("\n$ "))
    shell.send("true loss=typed", enter=False, timeout=0)
    eventually(lambda: "loss=typed" in shell.transcript())
    gate.open()
    eventually(lambda: shell.transcript().count("$ true loss=typed") == 2)
    client.kill_terminal(shell.name)
    assert matches(client) == []


@in_shells(*MAIN_SHELLS)
def test_a_jobs_unfinished_line_fires_just_after_several_keys(client, shell, gate):
    client.add_watch("loss=")
    job = f"{gate.command}; sleep 0.3; echo; echo loss=nan; printf loss=inf"
    shell.run(f"sh -c '{job}' &")
    eventually(lambda: shell.transcript().endswith("\n$ "))
    shell.send("\x1b[200~true loss=pasted\x1b[201~", enter=False, timeout=0)
    eventually(lambda: "loss=pasted" in shell.transcript())
    gate.open()
    eventually(lambda: "\nloss=inf" in shell.transcript())
    # The others draw their line again when the job has ended.
    eventually(lambda: shell.kind == "bash" or shell.transcript().count("loss=pasted") == 2)
    client.kill_terminal(shell.name)
    assert matches(client) == ["loss=nan", "loss=inf"]


def test_a_jobs_line_between_two_keys_fires(client, shell, gate):
    client.add_watch("loss=nan")
    shell.run(f"({gate.command}; echo; echo loss=nan) & disown")
    eventually(lambda: shell.transcript().endswith("\n$ "))
    shell.send("\x1b[200~true pasted\x1b[201~", enter=False, timeout=0)
    eventually(lambda: "pasted" in shell.transcript())
    gate.open()
    eventually(lambda: "\nloss=nan\n" in shell.transcript())
    shell.send("more", enter=False, timeout=0)
    eventually(lambda: "more" in shell.transcript())
    client.kill_terminal(shell.name)
    assert matches(client) == ["loss=nan"]


def test_keys_that_a_program_took_hide_nothing_of_a_later_job(client, shell, gate):
    client.add_watch("^loss=nan", regex=True)
    shell.run("head -n 3 >/dev/null", timeout=0)
    eventually(lambda: shell.status().busy and shell.transcript().endswith("/null\n"))
    shell.send("one\rtwo\rthree\r", timeout=0)
    shell.wait(until="finished")
    shell.run(f"({gate.command}; printf loss=nan) &")
    eventually(lambda: shell.transcript().endswith("\n$ "))
    gate.open()
    assert eventually(lambda: matches(client)) == ["loss=nan"]


def test_a_first_watch_does_not_fire_on_what_is_typed_already(client, shell):
    shell.send("true loss=nan", enter=False, timeout=0)
    eventually(lambda: "$ true loss=nan" in shell.transcript())
    client.add_watch("loss=nan")
    client.kill_terminal(shell.name)
    assert matches(client) == []


@in_shells(*MAIN_SHELLS)
def test_a_list_of_completions_does_not_fire(client, shell, tmp_path):
    for name in ("error-1", "error-2"):
        (tmp_path / name).touch()
    shell.run(f"cd {tmp_path}")
    client.add_watch("error")
    shell.send("cat error-\t\t\t", enter=False, timeout=0)
    eventually(lambda: "error-2" in (text := shell.transcript()) and text.count("cat error-"))
    shell.send(keys=["C-c"], timeout=0)
    shell.run("true")
    client.kill_terminal(shell.name)
    assert matches(client) == []


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"pattern": "a.c"}, ["a.c"]),
        ({"pattern": "a.c", "regex": True}, ["a.c", "abc", "x abc"]),
        ({"pattern": r"\Aabc\z", "regex": True}, ["abc"]),
        ({"pattern": "^$", "regex": True}, [""]),
        ({"pattern": r"c\s+x", "regex": True}, []),
        ({"pattern": "échec", "ignore_case": True}, ["ÉCHEC"]),
    ],
)
def test_kinds_of_pattern(client, shell, options, expected):
    client.add_watch(**options)
    shell.run(r"printf 'a.c\nabc\nx abc\n\n\e[31mÉCH\e[0mEC\n'")
    assert matches(client) == expected


@pytest.mark.parametrize(
    ("watch", "hits", "misses"),
    [
        ("traceback", ["Traceback (most recent call last):"], ["no traceback here"]),
        (
            "compiler-error",
            [
                "a.c:3:5: error: expected ';'",
                "a.c:1:10: fatal error: b.h: No such file",
                "error[E0308]: mismatched types",
                "a.ts(3,7): error TS2322: no",
                "a.ts:3:7 - error TS2322: no",
                "./main.go:5:2: undefined: x",
            ],
            ["a.c:3:5: warning: unused", "0 errors", "gcc -Werror a.c"],
        ),
        (
            "nan-loss",
            ["loss=nan", "val_loss: NaN", "{'loss': nan}", "Loss is nan", "loss tensor(nan)"],
            ["loss=0.3 nan_count=0", "loss: nanoseconds"],
        ),
        (
            "out-of-memory",
            ["CUDA out of memory.", "MemoryError", "java.lang.OutOfMemoryError", "OOMKilled"],
            ["memory: 3 GB", "no room"],
        ),
    ],
)
def test_the_ready_ones(client, shell, tmp_path, watch, hits, misses):
    (tmp_path / "log").write_text("\n".join([*misses, *hits, ""]))
    shell.run("cat log")
    assert client.configure_watch(watch, enabled=True).matches == 0
    shell.run("cat log")
    assert matches(client) == hits


def test_a_hundred_watches_each_find_their_line_in_a_flood(client, shell):
    for number in range(1000, 101_000, 1000):
        client.add_watch(f"^{number}$", shell.name, regex=True)
    shell.run("seq 100000")
    assert sorted(map(int, matches(client))) == list(range(1000, 101_000, 1000))


def test_patterns_too_large_for_one_set_still_match(client, shell):
    for number in range(4):
        client.add_watch(rf"\pL{{200}}{number}", shell.name, regex=True)
    shell.run(f"echo {'é' * 200}2")
    assert [watch.matches for watch in client.list_watches() if watch.terminal] == [0, 0, 1, 0]
