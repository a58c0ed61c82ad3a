"""With no stdin, `run` leaves only at a question that is sure."""

import json

import pytest

from tests.support.listeners import full_screen_build, slower


def test_ssh_runs_to_its_end(client, cli, sshd):
    assert cli("run", sshd.command("sleep 2; echo trained; exit 3")) == (3, "trained\n", "")


@pytest.mark.parametrize(
    "build", [slower("a loop that polls"), full_screen_build(1.5)], ids=["inline", "full screen"]
)
def test_a_build_that_takes_keys_runs_to_its_end(client, cli, build):
    assert cli("run", build) == (3, "building ... trained\n", "")


def test_json_and_wait_go_on_past_a_guess(client, cli):
    status, out, _ = cli("run", "--json", full_screen_build(1.5))
    assert (status, json.loads(out)["output"]) == (3, "building ... trained\n")
    client.run_command(full_screen_build(99))
    assert cli("wait", "--timeout", "0.3")[0] == 124
