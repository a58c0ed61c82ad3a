"""A notebook saves no secret, while Python gets the exact output."""

import json

import pytest

from tests.support.made_up import GITHUB, VALUE, leaked

HIDDEN = "[hidden: HF_TOKEN]"
PRINT = r"printf '\e[31m%s\e[1m%s\e[0m\n' ${HF_TOKEN:0:9} ${HF_TOKEN:9}; cat other"


@pytest.fixture(autouse=True)
def terminal(client, tmp_path):
    (tmp_path / "other").write_text(f"{GITHUB}\n")
    client.create_terminal("t", shell="bash", env={"HF_TOKEN": VALUE})


@pytest.mark.parametrize("stdin", [True, False], ids=["page", "nbclient"])
def test_a_commands_output(kernel, stdin):
    cell = kernel.run(f"r = %pty run -t t {PRINT}", stdin=stdin)
    assert cell.text == f"{HIDDEN}\n[hidden: GitHub token]\n"
    assert not leaked(json.dumps(cell.outputs))
    assert not stdin or f"{HIDDEN}</span>" in cell.data["text/html"]
    assert kernel.value("[r.output, r.full_output()]") == [f"{VALUE}\n{GITHUB}\n"] * 2


def test_a_command_that_runs_on_and_other_words(kernel, client, gate):
    client.run_command(f"{PRINT}; {gate.command} # {GITHUB}", "t", timeout=0)
    client.wait_for_output("ghp_", "t")
    words = ["read t", "screen t", "open t", "history t", "search ghp_", "checkpoint c t"]
    words += [f"replay --command-id {client.terminal_status('t').command_id}"]
    cells = [kernel.run(f"%pty {word}") for word in words]
    cells += [kernel.run("c = %pty checkpoint d t"), kernel.fail("%pty run -t t true")]
    gate.open()
    client.wait_for_output(terminal="t", until="finished")
    cells += [kernel.start(f"%pty run -t t {PRINT}; {gate.command}")]
    kernel.until(lambda: "GitHub" in cells[-1].text)
    for cell in cells:
        assert "[hidden" in json.dumps(cell.outputs), cell.outputs
        assert not leaked(json.dumps(cell.outputs))
    gate.open()
    kernel.finish(cells[-1])


def test_pythons_values_in_a_command_are_not_saved(kernel, gate):
    kernel.run("word = 'hunter2'")
    failed = kernel.fail("%pty run --expand false {word}")
    try:
        running = kernel.start(f"%pty shell on\n!{gate.command} # {{word}}")
        kernel.until(lambda: running.outputs)
        saved = json.dumps([failed.outputs, running.outputs])
        gate.open()
        kernel.finish(running)
    finally:
        kernel.run("%pty shell off")
    assert "`false {word}` ended" in saved and "hunter2" not in saved


def test_redact_takes_a_python_variable(kernel, client):
    client.run_command("cat other", "t")
    kernel.run(f"leak = open({str(client.caller.cwd)!r} + '/other').read()")
    assert "1 place in the history of t" in kernel.run("%pty redact --variable leak").text


def test_a_private_terminal_is_saved_only_where_it_is_named(kernel, client):
    client.create_workspace("w")
    client.configure_terminal("t", workspace="w")
    client.create_terminal("hush", record=False, workspace="w")
    client.add_watch("hush", terminal="hush")
    client.add_watch("word")
    for name in ("t", "hush"):
        client.run_command(f"echo {name} word; false", name)
        client.add_checkpoint(name, name)
    client.open_pane(terminal="hush")
    lines = "list,search word,history,events,checkpoints,watches,alerts,open-pane -t t,workspaces,"
    lines += "workspace w,apply w,wait-jobs --workspace w,broadcast --workspace w sh -c env"
    for line in lines.split(","):
        saved = json.dumps(kernel.run(f"%pty {line}").outputs)
        assert "hush" not in saved and "PRIVATE=" not in saved and "are left out" in saved, line
    assert "word" not in json.dumps(kernel.run("%pty open hush").outputs)
    assert "hush word" in kernel.run("%pty search word -t hush").text
    kernel.run("hits = %pty search 'hush word'")
    assert kernel.value("hits[0].terminal") == "hush"
    client.remove_workspace("w")
