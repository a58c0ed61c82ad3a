"""Erasing a leaked text everywhere, without recording it anew; and renaming a masked variable."""

import pytest

from jupyter_pty import PtyError
from jupyter_pty.secrets import MASK
from tests.storage.disks import everything_in
from tests.support.hosts import eventually, remove_places
from tests.support.made_up import leaked, signs


@pytest.mark.parametrize("how", ["stdin", "prompt", "variable", "argument"])
def test_from_a_recorded_terminal(client, isolated, tmp_path, how):
    secret = signs(25, seed=how)
    (tmp_path / "leak").write_text(f"{secret}\n")
    for name in ("a", "b"):
        client.run_command("cat leak", name)
    command = {
        "stdin": "jupyter-pty redact < leak",
        "prompt": "jupyter-pty redact",
        "variable": "LEAK=$(cat leak) jupyter-pty redact --variable LEAK",
        "argument": f"jupyter-pty redact a {secret} && jupyter-pty redact b {secret}",
    }[how]
    started = client.run_command(command, "here", timeout=0)
    if how == "prompt":
        client.wait_for_output("not shown", "here")
        client.send_input(secret, "here", timeout=0)
    outcome = client.wait_for_output(command_id=started.command_id, until="finished")
    assert outcome.exit_code == 0
    assert how == "argument" or "2 places in the history of a, b." in outcome.output
    assert not client.search_output(secret).matches
    assert not leaked(everything_in(isolated / "state").decode("latin-1"), [secret])


@pytest.mark.parametrize(
    "drawing", [r"\033[?1049h\033[H%s", r"%080d%s\r%040d"], ids=["full-screen", "drawn-over"]
)
def test_from_what_a_running_job_has_just_drawn(client, isolated, tmp_path, gate, drawing):
    secret = signs(25, seed=drawing)
    (tmp_path / "leak").write_text(secret)
    values = "0 $(cat leak) 0" if drawing.startswith("%") else "$(cat leak)"
    client.create_terminal("t", cols=80)
    client.run_command(f"printf '{drawing}' {values}; touch drawn; {gate.command}", "t", timeout=0)
    eventually((tmp_path / "drawn").exists)
    eventually(lambda: client.redact_output("t", text=secret).count)
    assert not leaked(everything_in(isolated / "state").decode("latin-1"), [secret])
    gate.open()


def test_an_agent_erases_a_secret_by_name_where_it_may(client, agent):
    secret = signs(26)
    for name in ("open", "theirs"):
        client.create_terminal(name, env={"HF_TOKEN": secret})
        client.run_command("echo $HF_TOKEN", name)
    client.configure_terminal("theirs", agent_access="read")
    assert agent.redact_output(variable="HF_TOKEN").found_in == ["open"]
    assert [match.terminal for match in client.search_output(secret)] == ["theirs"]
    for arguments in ({}, {"variable": "ABSENT"}, {"variable": "HF_TOKEN", "text": "x"}):
        with pytest.raises(PtyError, match="variable"):
            client.redact_output(**arguments)


def test_a_masked_variable_that_is_renamed_keeps_its_value(client):
    try:
        client.create_workspace("w", env={"A_TOKEN": "one", "B_TOKEN": "two"})
        client.create_terminal("t", workspace="w")
        client.configure_workspace("w", set_env={"C_TOKEN": MASK}, unset_env=["A_TOKEN"])
        for unset in ([], ["B_TOKEN", "C_TOKEN"]):
            with pytest.raises(PtyError, match="one secret at a time"):
                client.configure_workspace("w", set_env={"D_TOKEN": MASK}, unset_env=unset)
        assert client.run_command("echo $A_TOKEN-$B_TOKEN-$C_TOKEN", "t").output == "-two-one\n"
    finally:
        remove_places(client)
