"""Commands, their exit codes and their questions, all in one shell."""

import subprocess

import pytest

from jupyter_pty import PtyError
from jupyter_pty.notebook.expansion import expand_command
from tests.support.hosts import eventually
from tests.support.made_up import PASSWORD, leaked

AWKWARD = "'' it's ‘q’ \"q\" “q” $(ni bad) `n \\ \\' @a a,b -a.b * ~ {a} é🚀\t\n"
PRINT = "printf '<%s>'"


def test_the_folder_variables_and_functions_last(pwsh):
    assert pwsh.result("cd /usr; $env:K = 7; $k = 8; function f { 'ok' }") == ("", 0)
    assert pwsh.result('"$pwd"; printenv K; $k; f') == ("/usr\n7\n8\nok\n", 0)


@pytest.mark.parametrize(
    ("command", "output", "code"),
    [
        ("Start-Sleep -Milliseconds 300; echo late; false", "late\n", 1),
        ("echo a\necho b\n\nfalse", "a\nb\n", 1),
        ("& { echo sub }", "sub\n", 0),
        (r"printf '  a\tb  \n\nnoeol'", "  a\tb  \n\nnoeol", 0),
        ("Write-Host -NoNewline é🚀", "é🚀", 0),
        (r"printf 'a\n\n'", "a\n\n", 0),
        ("[pscustomobject]@{ a = 1 }", "\na\n-\n1\n\n", 0),
        ('echo "a!b"', "a!b\n", 0),
        ("$env:GIT_PAGER", "cat\n", 0),
        ("Write-Host -NoNewline 'working ... '; Start-Sleep 2; 'done'", "working ... done\n", 0),
    ],
)
def test_output_is_exact(pwsh, command, output, code):
    assert pwsh.result(command) == (output, code)


def test_each_command_has_its_own_exit_code(pwsh, tmp_path):
    (tmp_path / "fails.ps1").write_text("Write-Error x; exit 6")
    native = "sh -c 'exit 3'"
    steps = [
        (native, 3),
        (native, 3),
        ("Get-Item nope", 1),
        ("function g {}", 0),
        ("Get-Item nope -ErrorAction Ignore", 1),
        ("# only a comment", 0),
        ("<# another #>", 0),
        ("no-such-program", 1),
        ("1 / 0", 1),
        (f"{native}; throw 'x'; true", 1),
        (f"{native}; Get-Item nope", 1),
        (f"Get-Item nope; {native}", 3),
        (f"{native} 2>&1 | Select-Object -First 1", 3),
        ("./fails.ps1", 6),
        ("sh -c 'kill -9 $$'", 137),
        (f"{native}; echo fine", 0),
        (native, 3),
    ]
    assert [(command, pwsh.run(command).exit_code) for command, _ in steps] == steps
    pwsh.client.configure_terminal(pwsh.name, set_env={"UNSEEN": "1"})
    assert pwsh.result("$?; $LASTEXITCODE; $env:UNSEEN") == ("False\n3\n1\n", 0)


def test_a_long_here_string_arrives_whole(pwsh, tmp_path):
    lines = [f"\t{n}\t$x `n ! é" for n in range(300)]
    text = "\n".join([*lines[:150], "x" * 5000, "", *lines[150:]])
    command = f"[IO.File]::WriteAllText(\"$pwd/f\", @'\n{text}\n'@)\necho two"
    assert pwsh.result(command) == ("two\n", 0)
    assert (tmp_path / "f").read_bytes() == text.encode()


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ('echo "open', "missing the terminator"),
        ("if (1) {", "Missing closing"),
        (")", "Unexpected"),
    ],
)
def test_bad_syntax_fails_with_its_message(pwsh, command, message):
    output, code = pwsh.result(f"New-Item ran; {command}")
    assert (message in output, code) == (True, 1)
    assert pwsh.result("Test-Path ran") == ("False\n", 0)


def test_stopping_at_errors_spares_the_shell(pwsh, tmp_path):
    strict = "$ErrorActionPreference = 'Stop'; $PSNativeCommandUseErrorActionPreference = $true"
    output, code = pwsh.result(f"$kept = 7; {strict}; false; echo reached")
    assert ("\nreached" in output, code) == (False, 1)
    assert pwsh.run("sh -c 'exit 3'").exit_code == 3
    relax = "$ErrorActionPreference = 'Continue'; $PSNativeCommandUseErrorActionPreference = $false"
    assert pwsh.result(f'{relax}; false; "alive $kept $pwd"') == (f"alive 7 {tmp_path}\n", 0)


@pytest.mark.parametrize(
    "job", ["'up'; Start-Sleep 99; 'reached'", "sh -c 'echo up; exec sleep 99'"]
)
@pytest.mark.parametrize("as_key", [True, False])
def test_ctrl_c_gives_130(pwsh, job, as_key):
    started = pwsh.run(job, until="up")
    if as_key:
        pwsh.send(keys=["C-c"], timeout=0)
    else:
        pwsh.client.send_signal(terminal=pwsh.name)
    ended = pwsh.wait(command_id=started.command_id, until="finished")
    assert (ended.exit_code, "reached" in ended.output) == (130, False)
    assert pwsh.result("echo ok") == ("ok\n", 0)


def test_another_signal_ends_the_program_and_spares_the_shell_and_its_jobs(pwsh):
    job = "sh -c 'echo up; exec sleep 99'"
    pwsh.run(f"$job = {job} &")
    pwsh.run("while (-not $job.ChildJobs.Output) { Start-Sleep -Milliseconds 50 }")
    started = pwsh.run(job, until="up")
    pwsh.client.send_signal("SIGTERM", terminal=pwsh.name)
    ended = pwsh.wait(command_id=started.command_id, until="finished")
    assert (ended.exit_code, ended.shell_ended) == (143, False)
    assert pwsh.result("$job.State; Remove-Job $job -Force") == ("Running\n", 0)


@pytest.mark.linux
@pytest.mark.parametrize(
    "asking",
    [
        "$n = Read-Host Name",
        "$n = Read-Host",
        "$n = & { param([Parameter(Mandatory)] $name) $name }",
        "$n = sh -c 'read n; echo $n'",
    ],
)
def test_a_question_waits_for_input(pwsh, asking):
    asked = pwsh.run(f'{asking}; "hi $n"')
    assert (asked.state, asked.listening, asked.password) == ("waiting_input", False, False)
    answered = pwsh.send("Ann", timeout=60)
    assert (answered.output.endswith("\nhi Ann\n"), answered.exit_code) == (True, 0)


@pytest.mark.parametrize(
    "asking",
    [
        "Read-Host Password -AsSecureString",
        "Read-Host Password -Mask",
        "(Get-Credential ada).Password",
    ],
)
def test_a_password_is_nowhere(pwsh, isolated, tmp_path, asking):
    asked = pwsh.run(f"$p = {asking}; $p.Length")
    assert (asked.state, asked.password) == ("waiting_input", True)
    answered = pwsh.send(PASSWORD, timeout=60)
    assert answered.output.endswith(f"\n{len(PASSWORD)}\n")
    pwsh.client.export_terminal(pwsh.name, str(tmp_path / "all.cast"))
    raw = pwsh.client.read_output(pwsh.name, since=0, raw=True, max_chars=10**7).text
    files = [each for each in (*isolated.rglob("state/*"), tmp_path / "all.cast") if each.is_file()]
    texts = [repr(answered), raw, *(each.read_text("latin-1") for each in files)]
    assert not leaked("".join(texts), [PASSWORD])


def test_a_repl_survives_ctrl_c(pwsh):
    started = pwsh.run("python3 -q")
    assert started.state == "waiting_input"
    pwsh.send("import time; print('u' + 'p'); time.sleep(99)", timeout=0)
    pwsh.wait("up")
    assert "KeyboardInterrupt" in pwsh.send(keys=["C-c"], timeout=60).output
    assert "\n2\n" in pwsh.send("1+1", timeout=60).output
    assert pwsh.send("exit()", timeout=60).exit_code == 0


def test_the_folder_is_the_last_in_a_file_system(pwsh, tmp_path, gate):
    (folder := tmp_path / "a [b] é'").mkdir()
    assert pwsh.run('"$pwd"', cwd=folder.name).output == f"{folder}\n"
    refused = pwsh.run("New-Item ran", cwd="nope")
    assert (refused.exit_code, "nope" in refused.output) == (1, True)
    assert pwsh.result('"$pwd"; Test-Path ran') == (f"{tmp_path}\nFalse\n", 0)
    assert pwsh.run("cd a*; cd Env:").cwd == str(folder)
    started = pwsh.run(f"echo up; {gate.command}", until="up")
    assert pwsh.status().cwd == str(folder)
    gate.open()
    pwsh.wait(command_id=started.command_id, until="finished")


def test_a_half_typed_line_is_left_alone(pwsh):
    pwsh.send("echo half", enter=False, timeout=0)
    with pytest.raises(PtyError, match="half-typed"):
        pwsh.run("echo sent")
    assert pwsh.type("; false").output == "half\n"
    assert pwsh.client.list_commands(pwsh.name)[0].command == "echo half; false"


def test_a_line_typed_ahead_of_a_program_is_not_erased(pwsh, gate):
    started = pwsh.run(f"sh -c 'echo up; {gate.command}'", until="up")
    pwsh.send("echo ahead", timeout=0)
    eventually(lambda: pwsh.transcript().endswith("echo ahead\n"))
    gate.open()
    pwsh.wait(command_id=started.command_id, until="finished")
    eventually(lambda: pwsh.transcript().endswith("> echo ahead"))
    with pytest.raises(PtyError, match="half-typed"):
        pwsh.run("echo sent")
    assert pwsh.type("").output == "ahead\n"


@pytest.mark.parametrize(("before", "after"), [((60, 40), (120, 40)), ((120, 10), (120, 40))])
def test_a_progress_bar_erases_no_line_after_a_resize(pwsh, before, after):
    """The screen reflows, and PowerShell draws the bar at the row that it is told."""
    pwsh.client.resize_terminal(terminal=pwsh.name, cols=before[0], rows=before[1])
    pwsh.run("Clear-Host; 1..12 | % { 'x' * 100 }")
    pwsh.client.resize_terminal(terminal=pwsh.name, cols=after[0], rows=after[1])
    command = "& { $ProgressPreference = 'Continue'; 1..3 | % { $_; Write-Progress work } }"
    assert pwsh.result(command) == ("1\n2\n3\n", 0)


def test_progress_is_off_only_while_a_sent_command_runs(pwsh):
    assert pwsh.result("Write-Progress work; seq 3") == ("1\n2\n3\n", 0)
    for value in ("SilentlyContinue", "Continue"):
        pwsh.run(f"$ProgressPreference = '{value}'")
        pwsh.run("1")
        assert pwsh.type("$ProgressPreference").output == f"{value}\n"


def test_a_watch_fires_on_output_and_not_on_an_echo(pwsh):
    watch = pwsh.client.add_watch("loss=nan", terminal=pwsh.name)
    pwsh.run("$null = 'loss=nan'")
    pwsh.type("$null = 'loss=nan'")
    pwsh.run("'last loss=' + 'nan'")
    alerts = eventually(lambda: [a for a in pwsh.client.list_alerts() if a.terminal == pwsh.name])
    pwsh.client.remove_watch(watch.id)
    assert [(each.text, each.count) for each in alerts] == [("last loss=nan", 1)]


def test_words_from_the_cli_arrive_as_they_are(pwsh, tmp_path):
    (tmp_path / "my printf").symlink_to("/usr/bin/printf")
    words = [*AWKWARD.split(" "), "", "C:\\a b\\", "007"]
    line = ["jupyter-pty", "run", "-t", pwsh.name, "./my printf", "<%s>", *words]
    assert subprocess.check_output(line, text=True) == "".join(f"<{word}>" for word in words)

    line = ["jupyter-pty", "broadcast", "-t", pwsh.name, "printf", "<%s>", "it's", "a,b"]
    assert subprocess.check_output(line, text=True) == f"{pwsh.name}: <it's><a,b>\n"
    other = pwsh.client.create_terminal(shell="sh").name
    mixed = subprocess.run([*line[:4], "-t", other, *line[4:]], text=True, capture_output=True)
    pwsh.client.delete_terminal(other)
    assert (mixed.stdout, "quote differently" in mixed.stderr) == ("", True)


@pytest.mark.parametrize("value", [AWKWARD, "", "end`", "007"])
def test_an_expanded_value_arrives_whole_in_any_quotes(pwsh, value):
    command = f"""$e = 'E' # it's\n{PRINT} {{x}} $x "it's $e{{x}}" '{{x}}' --a={{x}} "\\{{x}}\""""
    text = expand_command(command, {"x": value, "e": "no"}, "powershell")
    expected = f"<{value}><{value}><it's E{value}><{value}><--a={value}><\\{value}>"
    assert pwsh.result(text) == (expected, 0)


@pytest.mark.parametrize("command", ["echo {x}.txt", "echo @'\n{x}\n'@", 'echo "$(echo {x})"'])
def test_a_value_that_cannot_be_quoted_is_refused(command):
    with pytest.raises(PtyError, match="--var"):
        expand_command(command, {"x": "a b"}, "powershell")
