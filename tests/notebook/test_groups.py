"""Workspaces, broadcasts and exported notebooks, from a kernel."""

import nbformat


def test_a_workspace_starts_once_and_a_broadcast_keeps_its_quotes(kernel, client, tmp_path):
    client.create_workspace("crew", startup_commands=[f"echo started >> {tmp_path}/log"])
    try:
        kernel.run("%pty run --workspace crew true")
        assert (tmp_path / "log").read_text() == "started\n"
        cell = kernel.run("%pty broadcast --workspace crew --max-chars=99 echo 'a  b' \"it's\" ?")
        assert cell.text == f"{kernel.terminal}  ok\na  b it's ?\n"
        job = kernel.run("job = %pty run --background cat") and kernel.value("job.terminal")
        assert client.terminal_status(job).workspace == "crew"
        assert "not in the sandbox" in kernel.fail("%pty run --sandbox box true").error["evalue"]
    finally:
        client.remove_workspace("crew")


def test_an_exported_notebook_runs_its_commands_as_they_were(kernel, client):
    commands = ["echo {a} $((1+1)) b?", "cat <<E\n>>> x\nE", "echo a \\\\", "false"]
    outputs = [client.run_command(command, "t").output for command in commands]
    kernel.run("%pty export t t.ipynb --overwrite")
    for cell in nbformat.read(kernel.folder / "t.ipynb", 4).cells[1:]:
        kernel.run(cell.source, stdin=False)
    again = client.list_commands(kernel.terminal).commands[::-1]
    assert [each.command for each in again] == commands
    assert [client.read_output(command_id=each.id).text for each in again] == outputs
