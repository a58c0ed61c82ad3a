"""A sent command gives its exact output and exit code, in every shell."""

import itertools
import shlex
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from jupyter_pty import PtyError
from tests.support.hosts import eventually
from tests.support.shells import ALL_SHELLS, MAIN_SHELLS, Shell, in_shells


@in_shells(*ALL_SHELLS)
def test_folder_variables_and_functions_last(shell):
    function = shell.pick("f(){ echo ok; }", fish="function f; echo ok; end")
    assert shell.run(f"cd /usr; export K=7; {function}").cwd == "/usr"
    assert shell.result("pwd; echo $K; f") == ("/usr\n7\nok\n", 0)
    shell.run(shell.pick("declare L=8", dash="L=8", fish="set L 8") + "; false")
    assert shell.result(shell.pick("echo $? $L", fish="echo $status $L")) == ("1 8\n", 0)


@in_shells(*ALL_SHELLS)
def test_a_command_has_a_folder_of_its_own_however_it_ends(shell, client, tmp_path):
    (sub := tmp_path / "-it's $a").mkdir()
    there = shell.run("export K='7 !'; pwd\nfalse", cwd=sub.name)
    assert (there.output, there.exit_code, there.cwd) == (f"{sub}\n", 1, str(tmp_path))
    assert client.list_commands(shell.name)[0].cwd == str(sub)
    missing = shell.run("true\necho ran", cwd="absent")
    assert (missing.exit_code > 0, "ran\n" in missing.output) == (True, False)
    assert "absent" in missing.output
    server = shell.run("sh -c 'printf ready; exec sleep 99'", cwd=str(sub), until="ready")
    assert (server.reason, server.state, server.output) == ("matched", "running", "ready")
    assert shell.status().cwd == str(tmp_path)
    assert client.send_signal("INT", shell.name, timeout=30).exit_code == 130
    assert shell.result("pwd; echo $K") == (f"{tmp_path}\n7 !\n", 0)


@pytest.mark.linux
def test_a_wait_for_readiness_ends_at_a_question_or_the_end(shell, client):
    with pytest.raises(PtyError, match="regular expression"):
        shell.run("touch ran", until="(", regex=True)
    assert shell.run("ls ran # ready", until="ready").reason == "finished"
    assert shell.wait().exit_code == 2
    asked = shell.run("python -q", until="ready")
    assert (asked.reason, asked.match) == ("waiting_input", None)
    effect = client.send_signal("INT", shell.name, timeout=30)
    assert (effect.state, "KeyboardInterrupt" in effect.output) == ("waiting_input", True)


def test_neither_silence_nor_an_unfinished_line_is_the_end(client, home):
    def result(case):
        program, text = case
        return Shell(client, program).result(f"printf '{text}'; sleep 3; echo late; false")

    cases = list(itertools.product(MAIN_SHELLS, ["", "working ... "]))
    with ThreadPoolExecutor(len(cases)) as pool:
        assert list(pool.map(result, cases)) == [(f"{text}late\n", 1) for _, text in cases]


@in_shells(*ALL_SHELLS)
def test_output_is_exact(shell):
    assert shell.result("echo a\necho b\nfalse") == ("a\nb\n", 1)
    assert shell.result(shell.pick("(echo sub)", fish="echo (echo sub)")) == ("sub\n", 0)
    assert shell.result(r"printf '  a\tb  \n\nnoeol'") == ("  a\tb  \n\nnoeol", 0)
    assert shell.result('echo "a!b"') == ("a!b\n", 0)
    assert shell.result("# only a comment") == ("", 0)
    assert shell.result("") == ("", 0)
    assert shell.result("-x\necho on")[0].endswith("\non\n")
    assert shell.result("printf '%s\\n' '~ # % é 日本 \\n'") == ("~ # % é 日本 \\n\n", 0)


@in_shells(*ALL_SHELLS)
def test_a_long_heredoc_arrives_whole(shell, tmp_path):
    lines = [f'\tline {n}\t$HOME `x` !! "q"  ' for n in range(300)]
    text = "\n".join([*lines[:150], "x" * 5000, *lines[150:]]) + "\n"
    write = shell.pick(f"cat > f <<'END'\n{text}END", fish=f"printf %s '{text}' > f")
    assert shell.result(f"{write}\necho two") == ("two\n", 0)
    assert (tmp_path / "f").read_text() == text


@in_shells(*ALL_SHELLS)
def test_an_open_quote_fails_and_the_shell_goes_on(shell):
    output, exit_code = shell.result('echo "open')
    assert exit_code != 0
    words = {"bash": "unexpected EOF", "zsh": "unmatched", "dash": "Unterminated"}
    assert words.get(shell.kind, "not balanced") in output
    assert shell.result("echo ok") == ("ok\n", 0)


@in_shells("bash", "bash4.4", "zsh")
def test_strict_mode_lasts_for_one_command(shell):
    shell.run("cd /usr; K=7")
    assert shell.result("set -euo pipefail; false; echo no") == ("", 1)
    assert shell.result("f() { (exit 4); echo no; }; set -e; f $K; echo no") == ("", 4)
    assert shell.result("set -e; echo $K; (false; echo no); echo no") == ("7\n", 1)
    assert shell.result("set -e; false || echo $K; set +e; false; echo on") == ("7\non\n", 0)
    assert shell.result("false; echo alive $unset $K; false | pwd") == ("alive 7\n/usr\n", 0)


@in_shells("bash", "bash4.4")
def test_an_unset_variable_in_strict_mode_spares_the_shell(shell):
    shell.run("K=7")
    output, exit_code = shell.result("set -eu; echo $nope; echo no")
    assert (output.partition(": ")[2], exit_code) == ("nope: unbound variable\n", 1)
    assert shell.result("false; echo $K") == ("7\n", 0)


@in_shells("bash", "zsh", "dash")
def test_tracing_shows_only_the_command(shell):
    output, _ = shell.result("set -x; echo a")
    assert output.endswith(" echo a\na\n")
    assert output.count("\n") == 2
    assert shell.result("echo b") == ("b\n", 0)


@in_shells(*ALL_SHELLS)
def test_exit_is_reported_at_once_and_a_new_shell_follows(shell, tmp_path):
    pid = shell.status().pid
    outcome = shell.run(
        f"cd /usr; sh -c 'echo $$ > {tmp_path}/pid; exec sleep 60' & echo bye; exit 3"
    )
    orphan = int(eventually(lambda: (tmp_path / "pid").exists() and (tmp_path / "pid").read_text()))
    try:
        assert ("bye" in outcome.output.splitlines(), outcome.exit_code) == (True, 3)
        assert (shell.status().state, shell.status().exit_code) == ("exited", 3)
        assert shell.result("pwd") == ("/usr\n", 0)
        assert shell.status().pid != pid
    finally:
        psutil.Process(orphan).kill()


@in_shells(*ALL_SHELLS)
@pytest.mark.parametrize("how", ["key", "signal"])
def test_interrupt(shell, client, how):
    command_id = shell.run("sleep 99", timeout=0).command_id
    if how == "key":
        shell.send(keys=["C-c"], timeout=0)
    else:
        assert client.send_signal("INT", shell.name).signal == "SIGINT"
    assert shell.wait(command_id=command_id, timeout=30).exit_code == 130
    assert shell.result("echo ok") == ("ok\n", 0)


@in_shells(*ALL_SHELLS)
def test_a_signal_reaches_the_job_and_not_the_shell(shell, client):
    pid = shell.status().pid
    shell.run("sh -c 'echo up; exec sleep 99'", timeout=0)
    shell.wait("up")
    client.send_signal("KILL", shell.name)
    assert shell.wait().exit_code == 137
    assert shell.result("echo ok") == ("ok\n", 0)
    assert shell.status().pid == pid


@in_shells(*ALL_SHELLS)
def test_exec_finishes_at_the_new_prompt(shell):
    for _ in range(2):
        assert shell.run(f"exec {shlex.quote(shell.program)}").exit_code == 0
        assert shell.result("echo ok") == ("ok\n", 0)
    assert shell.result("exec bash")[1] == 0
    assert shell.result("echo ${BASH_VERSION:+bash}; false") == ("bash\n", 1)
    assert shell.type("echo ${PAGER-none}").output == "none\n"
    assert "__pty" not in shell.transcript()


def test_a_nested_shell_that_is_only_typed_into_is_a_running_command(shell):
    assert shell.run("bash").state == "waiting_input"
    shell.send("echo $((6*7))")
    assert shell.wait("42").state in ("running", "waiting_input")
    assert (shell.status().command, shell.status().nested) == ("bash", None)
    shell.send("exit 5")
    assert shell.wait(until="finished").exit_code == 5


@in_shells(*MAIN_SHELLS)
def test_two_callers_at_once_never_mix(shell):
    def attempt(word):
        try:
            return shell.run(f"echo {word}").output
        except PtyError as error:
            return error.code

    shell.start()
    with ThreadPoolExecutor(2) as pool:
        for _ in range(10):
            results = tuple(pool.map(attempt, "ab"))
            assert results in {("a\n", "b\n"), ("a\n", "busy"), ("busy", "b\n")}


def test_a_timeout_stops_nothing(shell, gate):
    outcome = shell.run(f"echo one; {gate.command}; echo two", timeout=0.2)
    assert (outcome.state, outcome.exit_code, outcome.reason) == ("running", None, "timeout")
    gate.open()
    assert shell.wait().output == "one\ntwo\n"


def test_a_retry_runs_nothing_twice(shell, tmp_path):
    first = shell.run("echo x >> f; echo done", request_id="r1")
    shell.run("echo between")
    again = shell.run("echo x >> f; echo done", request_id="r1")
    assert (again.command_id, again.output) == (first.command_id, "done\n")
    assert (tmp_path / "f").read_text() == "x\n"
    with pytest.raises(PtyError, match="another command"):
        shell.run("echo other", request_id="r1")


@in_shells(*MAIN_SHELLS)
def test_output_cannot_forge_the_end(shell):
    forged = r"printf '\033]133;D;0\007\033]133;pty=0000;D;0;/\007'; echo on; false"
    assert shell.result(forged) == ("on\n", 1)


@in_shells(*ALL_SHELLS)
def test_a_background_job_loses_no_line_to_our_exchange(shell, tmp_path):
    (tmp_path / "count.py").write_text(
        "import itertools, os, time\n"
        "for n in itertools.count():\n"
        "    os.write(1, b'<%d>\\n' % n)\n"
        "    time.sleep(0.0005)\n"
    )
    shell.run("python count.py &")
    shell.wait("<1>")
    for _ in range(15):
        assert shell.run("false").exit_code == 1
    raw = shell.client.read_output(shell.name, since=0, raw=True, max_chars=10**7).text
    numbers = [int(part.partition(">")[0]) for part in raw.split("<")[1:] if part[:1].isdigit()]
    assert numbers == list(range(len(numbers)))
    assert "__pty" not in raw


def test_until_is_awaited_from_a_job_that_the_command_leaves(shell, gate):
    shell.run("sleep 98 &")  # An older job prolongs no wait.
    server = f"sh -c '{gate.command}; echo up$((1 + 1)); exec sleep 99' &"
    with ThreadPoolExecutor() as pool:
        started = pool.submit(shell.run, server, until="up2", timeout=60)
        eventually(lambda: "sleep 99" in (text := shell.transcript()) and text.endswith("$ "))
        gate.open()
    assert (started.result().reason, started.result().exit_code) == ("matched", 0)
    assert shell.run("sh -c 'exit 1' &", until="up2", timeout=60).reason == "finished"
