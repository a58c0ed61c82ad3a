"""The real script, on a real pty."""

import os
import re
import signal

import psutil
import pytest

from jupyter_pty import Client
from jupyter_pty.client.control import restart_host
from tests.support import needs
from tests.support.hosts import eventually

DETACH = "\x1c"
CHANGES_MODES = r"printf '\e[?1049h\e[?25l\e[?1000h\e[?2004h\e[?1hfull screen'; sleep 99"


def test_run_lets_the_person_answer(person, client):
    ann = person("""jupyter-pty run 'stty size; read -sp "Password: " p; exit ${#p}'""")
    ann.sees("20 100\nPassword:")
    ann.type("hunter2\r")
    assert ann.status() == 7
    assert b"hunter2" not in ann.received
    assert client.list_commands()[0].source == "person"


def test_run_adds_nothing_and_passes_on_no_query(person, client):
    # The answer may come before `read` begins, and the tty would echo it.
    ann = person(r"""jupyter-pty run "stty -echo; printf 'a\e[6nb'; read -rd R; stty echo" """)
    assert ann.status() == 0
    assert ann.received == b"ab"


def test_vim_through_run(person, client, tmp_path):
    ann = person(f"jupyter-pty run {needs.program('vim')} -u NONE -N note")
    ann.sees("[New")
    ann.type("ihello\x1b:wq\r")
    assert ann.status() == 0
    assert (tmp_path / "note").read_text() == "hello\n"
    assert not ann.screen.alternate


def test_ctrl_c_skips_the_backlog_of_a_flood(person, client):
    flood = "echo up; read; seq 1500000; sh -c 'echo all; exec sleep 99'"
    ann = person(f'jupyter-pty run -t t "{flood}"')
    ann.sees("up")
    ann.type("\r")
    client.wait_for_output("all", "t")
    ann.type("\x03")
    assert ann.status() == 130
    assert b"Some output was skipped" in ann.received
    assert len(ann.received) < client.terminal_status("t").bytes / 2


def test_leaving_run_restores_the_terminal(person, client):
    ann = person(f'stty -g >a; jupyter-pty run "{CHANGES_MODES}"; echo "[$?]"; stty -g | cmp - a')
    ann.sees("full screen")
    ann.type(DETACH)
    assert ann.status() == 0
    assert "[124]" in ann.screen.text()
    assert_default_modes(ann.screen)
    assert client.terminal_status().busy


def test_a_prompt_is_answered_while_output_goes_to_a_file(person, client, tmp_path):
    ann = person("""jupyter-pty run 'read -sp "Password: " p; echo; echo ${#p}' >out""")
    ann.sees("Password:")
    ann.type("hunter2\r")
    assert ann.status() == 0
    assert b"hunter2" not in ann.received
    assert (tmp_path / "out").read_text() == "Password: \n7\n"


def test_attach_repaints_types_resizes_and_ends_with_the_shell(person, client):
    client.run_command("echo earlier-$((6*7))", "t")
    ann = person("exec jupyter-pty attach t")
    ann.sees("earlier-42")
    eventually(lambda: client.terminal_status("t").cols == 100)
    ann.child.setwinsize(15, 70)
    eventually(lambda: client.terminal_status("t").cols == 70)
    ann.type("stty size; exit 3\r")
    assert ann.status() == 3
    assert "15 70" in ann.screen.text()


BARS = """
import sys, tqdm
for epoch in tqdm.trange(1, disable=NESTED == 0):
    bar = tqdm.tqdm(total=40, mininterval=0, miniters=1, leave=True, position=NESTED)
    for half in range(2):
        open(sys.argv[1]).read()
        for _ in range(20):
            bar.update()
    bar.close()
"""


@pytest.mark.parametrize("nested", [0, 1])
def test_a_look_from_a_narrow_window_leaves_no_trace(person, client, gate, tmp_path, nested):
    (tmp_path / "bars.py").write_text(BARS.replace("NESTED", str(nested)))
    job = client.run_command(f"python bars.py {gate.path}", "t", timeout=0).command_id
    client.wait_for_output("0/40", "t")
    ann = person("exec jupyter-pty attach t", cols=80)
    ann.sees("0/40")
    assert client.terminal_status("t").cols == 80
    gate.open()
    client.wait_for_output("20/40", "t")
    ann.type(DETACH)
    assert ann.status() == 0
    eventually(lambda: client.terminal_status("t").cols == 120)
    gate.open()
    lines = client.wait_for_output(command_id=job).output.splitlines()
    assert [(line[:5], len(line)) for line in lines] == [("100%|", 119)] * (1 + nested)
    assert client.run_command("stty size", "t").output == "40 120\n"


def test_attach_restores_the_terminal_when_it_is_told_to_end(person, client):
    client.run_command(CHANGES_MODES, "t", timeout=0)
    ann = person("stty -g >a; jupyter-pty attach t; stty -g | cmp - a")
    ann.sees("full screen")
    assert ann.screen.alternate
    os.kill(psutil.Process(ann.child.pid).children()[0].pid, signal.SIGTERM)
    assert ann.status() == 0
    assert_default_modes(ann.screen)


def test_read_only_sends_no_keys_and_no_size(person, client):
    client.create_terminal("t", program="sh -c 'echo up; exec cat'", cols=60, rows=10)
    ann = person("jupyter-pty attach t --read-only --detach-key C-q")
    ann.sees("up")
    ann.type("mine\r\x11")
    assert ann.status() == 0
    client.send_input("theirs", "t")
    assert "mine" not in client.read_output("t").text
    assert client.terminal_status("t").cols == 60


def test_the_overview_and_the_choice_of_a_terminal(person, cli, own_host):
    ann = person("jupyter-pty; read; jupyter-pty; jupyter-pty attach; jupyter-pty attach", rows=50)
    ann.sees("No terminals yet.")
    with Client() as client:
        client.create_terminal("gone", program="true")
        client.wait_for_output(terminal="gone", until="exited")
        job = client.start_command("echo epoch 1; sleep 99", "train")
        eventually(lambda: client.list_jobs())
        ann.type("\r")
        ann.sees("Enter for a shell in this folder:")
        shown = ann.screen.text()
        assert re.search(rf"Jobs.*{job.command_id} +train.*Terminals.*train +busy", shown, re.S)
        assert "1 ended terminal" in shown
        assert [row.split("\t")[0] for row in cli()[1].splitlines()] == ["job", "terminal"]
        ann.type("2\r")
        ann.sees("There is no '2'")
        ann.type("1\r")
        eventually(lambda: client.terminal_status("train").viewers)
        ann.type(DETACH)
        ann.sees("Detached from 'train'")
        ann.type("\r")
        eventually(lambda: [each for each in client.list_terminals() if each.viewers])
        assert client.terminal_status().viewers == 1
        person("jupyter-pty wait train").sees("'train' is taken as the pattern")


def test_attach_refuses_its_own_terminal(client):
    outcome = client.run_command("jupyter-pty attach t", "t")
    assert outcome.exit_code == 1
    assert "'t' itself" in outcome.output


def test_run_and_attach_ride_out_a_restart_of_the_host(person, own_host):
    runner = person("jupyter-pty run -t t 'echo before; read x; echo after $x'")
    runner.sees("before")
    viewer = person("jupyter-pty attach t")
    viewer.sees("\nbefore")
    restart_host()
    with Client() as client:
        eventually(lambda: client.terminal_status("t").viewers == 2)
    viewer.type("all\r")
    viewer.sees("after all")
    assert runner.status() == 0
    assert runner.received == b"before\r\nall\r\nafter all\r\n"
    viewer.type(DETACH)
    assert viewer.status() == 0


def test_a_tty_gets_a_table(person, client):
    client.create_terminal("[red]t", program="cat")
    ann = person("jupyter-pty list")
    assert ann.status() == 0
    heading, row = ann.screen.text().splitlines()[:2]
    assert heading.split()[:2] == ["NAME", "STATE"]
    assert row.split()[:2] == ["[red]t", "busy"]


def assert_default_modes(screen):
    assert not screen.alternate
    assert [screen.mode(number) for number in (25, 1, 1000, 2004)] == [True, False, False, False]
