"""The user's rc files, prompt, pager and history stay their own."""

import subprocess

import pytest

from jupyter_pty import Client
from jupyter_pty.caller import Caller
from tests.support import needs
from tests.support.shells import ALL_SHELLS, MAIN_SHELLS, RC_FILES, add_to_rc, in_shells


@in_shells(*MAIN_SHELLS, "bash4.4", "fish4")
def test_a_prompt_that_is_rewritten_shows_and_sees_the_status(shell, home):
    rewrite = shell.pick(
        """PROMPT_COMMAND='PS1="mine:$?> "'""",
        zsh='precmd() { PS1="mine:$?> " }',
        fish='function fish_prompt; echo -n "mine:$status> "; end',
    )
    add_to_rc(shell, home, rewrite)
    assert shell.result("sh -c 'exit 4'") == ("", 4)
    assert shell.type("sh -c 'exit 5'").exit_code == 5
    assert shell.result("echo ok") == ("ok\n", 0)
    assert "mine:0> sh -c 'exit 4'\nmine:4> sh -c 'exit 5'\nmine:5> echo ok\n" in shell.transcript()


@in_shells(*MAIN_SHELLS, "fish4")
def test_starship(shell, home):
    needs.program("starship")
    (home / ".config/starship.toml").write_text(
        "format = 'star$status> '\n[status]\ndisabled = false\nformat = '$status'\n"
    )
    add_to_rc(
        shell,
        home,
        shell.pick(f'eval "$(starship init {shell.kind})"', fish="starship init fish | source"),
    )
    assert shell.result("echo a; sh -c 'exit 4'") == ("a\n", 4)
    typed = shell.type("echo b; false")
    assert (typed.output, typed.exit_code) == ("b\n", 1)
    assert "star4> echo b; false" in shell.transcript()


@in_shells("bash", "bash4.4")
def test_prompt_command_set_later(shell):
    assert shell.result("PROMPT_COMMAND=; PS1='new> '; false") == ("", 1)
    assert shell.type("PROMPT_COMMAND=true; (exit 6)").exit_code == 6
    assert shell.result("echo ok") == ("ok\n", 0)
    assert shell.type("(exit 7)").exit_code == 7
    assert "new> echo ok" in shell.transcript()


@in_shells(*MAIN_SHELLS)
def test_sourcing_the_rc_file_again(shell, home):
    add_to_rc(shell, home, shell.pick("PROMPT_COMMAND=true", zsh="precmd_functions=()", fish=""))
    assert shell.result(f"source ~/{RC_FILES[shell.kind]}") == ("", 0)
    assert shell.result("echo ok; false") == ("ok\n", 1)


@in_shells(*MAIN_SHELLS)
def test_nothing_is_sent_before_the_first_prompt(shell, home):
    reads = "bash -c 'read -n1 -t2 x; echo \"<$x>\" > ~/read'"
    add_to_rc(
        shell, home, shell.pick('read -n1 -t2 x; echo "<$x>" > ~/read', zsh=reads, fish=reads)
    )
    assert shell.result("echo ok") == ("ok\n", 0)
    assert (home / "read").read_text() == "<>\n"


def test_an_rc_file_that_asks_a_question_is_shown(shell, home):
    add_to_rc(shell, home, "read -p 'Update? ' answer")
    outcome = shell.run("echo $answer")
    assert (outcome.state, outcome.screen) == ("waiting_input", "Update?")
    shell.send("no")
    assert shell.wait(command_id=outcome.command_id, until="finished").output == "no\n"


@pytest.mark.parametrize(
    ("shell", "other"),
    [
        ("bash", "zsh"),
        pytest.param("bash", "bash --norc", marks=pytest.mark.linux),
        ("zsh", "bash"),
        ("fish", "bash"),
    ],
    indirect=["shell"],
)
def test_an_rc_file_that_execs_another_shell(shell, home, other):
    name = other.split()[0]
    needs.program(name)
    add_to_rc(shell, home, f"exec env REPLACED=yes {other}")
    assert shell.result(f"echo $REPLACED ${{{name.upper()}_VERSION:+{name}}}") == (
        f"yes {name}\n",
        0,
    )


@pytest.mark.parametrize("line", ["bash --norc --noprofile", "zsh -f", "fish --no-config", "sh"])
def test_a_shell_with_options(client, home, line):
    needs.program(line.split()[0])
    client.create_terminal("t", shell=line)
    outcome = client.run_command("echo ok; false", "t")
    assert (outcome.output, outcome.exit_code) == ("ok\n", 1)


def test_a_login_shell_reads_the_profile(client, home):
    (home / ".bash_profile").write_text("FROM=profile\n")
    client.create_terminal("t", shell="bash -l")
    assert client.run_command("echo $FROM", "t").output == "profile\n"


@in_shells(*MAIN_SHELLS, "dash")
def test_only_a_person_gets_a_pager(shell):
    needs.program("less")
    commits = "".join(
        f"commit refs/heads/main\ncommitter A <a@example.org> {n} +0000\ndata 4\nc{n:03}\n"
        for n in range(100)
    )
    subprocess.run([needs.program("git"), "init", "-q", "-b", "main"], check=True)
    subprocess.run(["git", "fast-import", "--quiet"], input=commits, text=True, check=True)
    output, exit_code = shell.result("git -c core.pager=less log --format=%s")
    assert (output.split(), exit_code) == ([f"c{n:03}" for n in reversed(range(100))], 0)
    assert shell.type("git -c core.pager=less log").state == "waiting_input"


@in_shells(*MAIN_SHELLS, "bash4.4", "fish4")
def test_sent_commands_stay_out_of_shell_history(shell, home):
    zsh = "HISTFILE=~/.zsh_history SAVEHIST=99; setopt inc_append_history"
    add_to_rc(shell, home, shell.pick("PROMPT_COMMAND='history -a'", zsh=zsh, fish=""))
    shell.type("echo typed")
    shell.run("echo sent")
    shell.send(keys=["Up"], enter=True)
    assert shell.wait().output.endswith("typed\n")
    shell.send("exit")
    shell.wait(until="exited")
    saved = shell.pick(".bash_history", zsh=".zsh_history", fish=".local/share/fish/fish_history")
    history = (home / saved).read_text()
    assert "echo typed" in history
    assert "sent" not in history
    assert "__pty" not in history


@in_shells(*ALL_SHELLS)
@pytest.mark.parametrize("cols", [120, 20])
def test_a_watcher_sees_the_command_and_no_plumbing(shell, client, cols):
    shell.start(cols=cols, env={"PS1": "$ "})
    shell.run("echo one")
    shell.run("printf two")
    shell.run("echo 3\necho 4")
    expected = "$ echo one\none\n$ printf two\ntwo\n$ echo 3\necho 4\n3\n4\n"
    assert shell.transcript().startswith(expected)
    assert client.read_screen(shell.name).text.startswith(expected.rstrip())
    assert "pty" not in client.read_output(shell.name, since=0, raw=True).text.replace("pytest", "")


@in_shells(*MAIN_SHELLS)
def test_the_profile_and_the_kernels_path_win_over_the_rc_file(shell, home, tmp_path):
    add_to_rc(
        shell, home, shell.pick("export K=rc PATH=/rc:$PATH", fish="set -x K rc; set -p PATH /rc")
    )
    caller = Caller(**vars(Caller.here()) | {"path_first": str(tmp_path)})
    with Client(caller=caller) as kernel:
        kernel.create_terminal("t", shell=shell.program, env={"K": "a b $c"})
        output = kernel.run_command('echo "$K"; echo "$PATH"', "t").output
    assert output.startswith(f"a b $c\n{tmp_path}:/rc:")


def test_bash_without_ps0_or_a_list_of_prompt_commands(shell, home, client):
    add_to_rc(shell, home, "__pty_version=302")
    assert shell.result('echo "<$PS0>"; false') == ("<>\n", 1)
    typed = shell.type("echo typed; (exit 3)")
    assert (typed.output, typed.exit_code) == ("typed\n", 3)
    assert client.list_commands()[0].command == "echo typed; (exit 3)"


def test_no_width_leaves_a_piece_of_our_line(shell, client):
    shell.run("true")
    for cols in range(60, 125):
        client.resize_terminal(shell.name, cols=cols)
        shell.run("echo hi")
    assert set(shell.transcript().splitlines()) <= {"$ true", "$ echo hi", "hi", "$ "}


@in_shells("bash", "zsh", "dash")
def test_a_variable_that_the_shell_refuses_stops_no_other(shell, client):
    shell.run("readonly A=old")
    client.configure_terminal(shell.name, set_env={"A": "new", "B": "new"})
    assert shell.result("echo $A $B") == ("old new\n", 0)
