"""Commands in the real cmd.exe, or in Wine's."""

from pathlib import Path

import pytest

from tests.support.hosts import eventually


@pytest.fixture
def cmd(client):
    """Wide, since Wine breaks lines at the margin and gives our marks room in them."""
    return client.create_terminal(shell="cmd", cols=500, env={"AT_START": "given"}).name


@pytest.fixture
def run(client, cmd):
    def run(command, **options):
        outcome = client.run_command(command, cmd, timeout=240, **options)
        assert outcome.state == "finished"
        return outcome.output, outcome.exit_code

    return run


def test_output_exit_codes_and_text(run, client, cmd):
    assert run("cmd /c exit -3") == ("", 2**32 - 3)
    assert run("echo é日本 50% a%20b ^& !x!") == ("é日本 50% a%20b & !x!\n", 0)
    assert run("no-such-program")[1] == 9009
    assert run("@echo off\nset A=1\nif 1==1 (\n\techo %A%\n)\n\necho b^\nc") == ("1\nbc\n", 0)
    assert run("for %i in (1 2) do @echo %i") == ("1\n2\n", 0)
    assert run('set "PROMPT=(venv) %PROMPT%"') == ("", 0)
    client.configure_terminal(cmd, set_env={"GIVEN": 'a&b"^(é'})
    assert run("set GIVEN") == ('GIVEN=a&b"^(é\n', 0)
    assert run("echo %AT_START%") == ("given\n", 0)
    output, exit_code = run("prompt $g")
    assert ("Keep the old PROMPT" in output, exit_code) == (True, 1)


def test_folders(run, client, cmd, tmp_path):
    (folder := tmp_path / "é (1) & 2").mkdir()
    assert run("cd", cwd=folder.name) == (f"{folder}\n", 0)
    assert Path(client.list_commands(cmd)[0].cwd) == folder
    output, exit_code = run("echo ran", cwd="missing")
    assert ("ran" in output.split(), exit_code) == (False, 1)
    assert run("cd") == (f"{tmp_path}\n", 0)
    run(f'cd "{folder}"')
    assert Path(client.terminal_status(cmd).cwd) == folder


def test_a_typed_command_is_recorded(run, client, cmd):
    run("rem")
    client.send_input("echo typed", cmd, timeout=0)
    eventually(lambda: client.list_commands(cmd)[0].command == "echo typed")
    eventually(lambda: not client.terminal_status(cmd).busy)
    typed = client.read_output(command_id=client.list_commands(cmd)[0].id)
    assert (typed.text, run("echo sent")) == ("typed\n", ("sent\n", 0))
