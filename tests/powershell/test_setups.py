"""Profiles, prompts and history, and the shell's start and end."""

import os
import re
import signal

import pytest

from jupyter_pty import Client, PtyError
from jupyter_pty.caller import Caller
from jupyter_pty.client.control import host_status
from jupyter_pty.host.shell.hook_scripts import Hooks
from jupyter_pty.term.shell.dialects import dialect_of
from tests.support import needs
from tests.support.hosts import eventually, is_gone
from tests.support.made_up import VALUE, signs
from tests.support.shells import Shell

HISTORY = ".local/share/powershell/PSReadLine/ConsoleHost_history.txt"
HOSTILE = """
Set-StrictMode -Version Latest
$ErrorActionPreference, $WhatIfPreference, $OFS = 'Stop', $true, '-'
$PSDefaultParameterValues['*:Verbose'] = $true
$state = $line = $nonce = 'mine'
Set-PSReadLineOption -EditMode Vi
Set-Alias Write-Error Get-History -WhatIf:$false -Verbose:$false
foreach ($name in 'Get-History', 'Clear-History', 'Get-Module', 'Set-Alias', 'Set-Location') {
    Set-Item "function:global:$name" { throw 'shadowed' } -WhatIf:$false -Verbose:$false
}
function prompt { "$?> " }
$env:MINE = 'profile'
"""


def typed_in_history(shell):
    return shell.result("(Microsoft.PowerShell.Core\\Get-History).CommandLine")[0]


@pytest.mark.parametrize(
    ("argv", "is_shell"),
    [
        (["/opt/microsoft/pwsh"], True),
        (["C:\\Program Files\\PowerShell\\7\\PWSH.EXE", "-NoLogo", "-nop"], True),
        (["PowerShell.exe", "-ExecutionPolicy", "Bypass", "-NoExit", "-Command", "a", "b"], True),
        (["pwsh", "-Command", "a -NoExit"], False),
        (["pwsh", "-NonInteractive"], False),
        (["pwsh", "a.ps1"], False),
    ],
)
def test_which_command_lines_start_the_shell(argv, is_shell):
    assert getattr(dialect_of(argv), "name", None) == ("powershell" if is_shell else None)


def test_the_hooks_have_none_of_the_syntax_that_came_after_5_1(tmp_path):
    code = re.sub(r"#.*", "", Hooks(tmp_path).scripts["hooks.ps1"].decode("ascii"))
    assert not re.findall(r"`[eu]|\?\?|\?[.\[]| \? |&&|\|\||&$|\$Is(Windows|Linux)", code, re.M)


def test_a_profile_applies_to_commands_and_not_to_the_hooks(shell, profile, home):
    profile.write_text(HOSTILE)
    shell.start(env={"MINE": "terminal"})
    assert shell.result("$state, $line, $nonce, $env:MINE") == ("mine\n" * 3 + "terminal\n", 0)
    assert shell.run("$undefined").exit_code == 1
    assert shell.result("$Error.Clear()") == ("", 0)
    assert shell.type("sh -c 'exit 4'").exit_code == 4
    shell.send(keys=["Escape"], timeout=0)
    assert shell.run('"$pwd"', cwd="/usr").output == "/usr\n"
    assert shell.result("$Error.Count") == ("0\n", 0)
    assert shell.transcript().startswith("True> $state")
    assert "\nTrue> sh -c 'exit 4'\nFalse> (in /usr)" in shell.transcript()
    assert typed_in_history(shell) == (home / HISTORY).read_text() == "sh -c 'exit 4'\n"


def test_a_prompt_shows_however_it_is_set(shell, profile, home):
    needs.program("starship")
    (home / ".config/starship.toml").write_text(
        "add_newline = false\nformat = 'star$status> '\n"
        "[status]\ndisabled = false\nformat = '$status'\n"
    )
    profile.write_text("Invoke-Expression (&starship init powershell)")
    assert shell.result("sh -c 'exit 4'") == ("", 4)
    assert shell.type("echo b; sh -c 'exit 5'").exit_code == 5
    wrap = (
        "$old = (Get-Command prompt).ScriptBlock; function prompt { Write-Host -n '(v) '; & $old }"
    )
    assert shell.result(wrap) == ("", 0)
    assert shell.result("function prompt { 'new> ' }") == ("", 0)
    assert shell.result("prompt") == ("new> \n", 0)
    assert shell.result("function prompt { throw }; false") == ("", 1)
    assert (
        shell.run("$ExecutionContext.InvokeCommand.PreCommandLookupAction = $null").exit_code == 0
    )
    assert shell.result("echo ok") == ("ok\n", 0)
    assert "\nstar5> $old" in shell.transcript()
    assert "\n(v) star> function prompt { 'new> ' }\nnew> prompt\n" in shell.transcript()


def test_without_psreadline(shell, profile, client):
    profile.write_text("Remove-Module PSReadLine; function prompt { '> ' }")
    assert shell.result("$env:K = 7\necho a\nsh -c 'exit 2'") == ("a\n", 2)
    typed = shell.type("echo b; sh -c 'exit 6'")
    assert (typed.output, typed.exit_code) == ("b\n", 6)
    assert client.add_checkpoint(terminal=shell.name).env["K"] == "7"
    assert typed_in_history(shell) == "echo b; sh -c 'exit 6'\n"
    assert "__pty" not in shell.transcript()


def test_constrained_language_is_named_and_takes_input(shell, profile):
    profile.write_text("$ExecutionContext.SessionState.LanguageMode = 'ConstrainedLanguage'")
    with pytest.raises(PtyError, match="not run: PowerShell is in ConstrainedLanguage mode"):
        shell.run("1")
    eventually(lambda: shell.transcript().endswith("> "))
    shell.send("6 * 7", timeout=0)
    eventually(lambda: "\n42\n" in shell.transcript())


def test_exec_exit_and_a_new_shell(client, home, tmp_path):
    needs.program("pwsh")
    client.create_terminal("t", shell="pwsh -NoExit -Command '$first = 1'")
    assert client.run_command("$first", "t").output == "1\n"
    client.run_command("function leave { exit 3 }", "t")
    ended = client.run_command("sleep 60 &\ncd /usr; echo bye; leave", "t")
    assert (ended.output.endswith("bye\n"), ended.exit_code, ended.shell_ended) == (True, 3, True)
    again = client.run_command('"$pwd"', "t")
    assert (again.output, "is new" in again.notice) == ("/usr\n", True)
    for command in ("exec bash", "exec pwsh -NoLogo"):
        assert client.run_command(command, "t").exit_code == 0
    assert client.run_command("1 + 1", "t").output == "2\n"
    assert "hooks.ps1" not in client.read_output("t", since=0, raw=True).text
    assert (home / HISTORY).read_text() == ""


def test_an_agent_is_told_the_shell_is_shown_no_secret_and_passes_variables_on(
    client, profile, tmp_path, monkeypatch
):
    monkeypatch.setenv("SHELL", needs.program("pwsh"))
    profile.write_text(f"$env:HF_TOKEN = '{VALUE}'")
    with Client(caller=Caller.here("agent")) as agent:
        first = agent.run_command(f"$env:HF_TOKEN; $env:DB_PASSWORD = '{signs(20)}'")
        assert (first.output, first.notice) == ("[hidden: HF_TOKEN]\n", "This shell is PowerShell.")
        (tmp_path / "key").write_text(signs(21))
        second = agent.run_command('$apiKey = cat key; $apiKey; $env:K = "é,%41`n"; cd /usr')
        assert (second.output, second.notice) == ("[hidden: apiKey]\n", None)
        assert signs(20) not in agent.read_output(since=0).text
        checkpoint = agent.add_checkpoint()
        assert (checkpoint.cwd, checkpoint.env["K"]) == ("/usr", "é,%41\n")
        assert "DB_PASSWORD" in checkpoint.secrets and "GIT_PAGER" not in checkpoint.env
        assert agent.run_command('"$env:K$pwd"', "other").output == "é,%41\n/usr\n"


def test_a_command_outlives_a_crash_of_the_host(own_host, home, gate):
    with Client() as client:
        shell = Shell(client, "pwsh")
        started = shell.run(f"$k = 7; 'a'; {gate.command}; printf b; sh -c 'exit 5'", until="a")
        killed = client.health_report().host_pid
        os.kill(killed, signal.SIGKILL)
        gate.open()
        eventually(lambda: is_gone(killed) and host_status())
        ended = shell.wait(command_id=started.command_id, until="finished")
        output = client.read_output(shell.name, command_id=started.command_id).text
        assert (output, ended.exit_code) == ("a\nb", 5)
        assert shell.result("$k") == ("7\n", 0)
