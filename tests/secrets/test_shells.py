"""Secrets that only the shell knows: from an rc file, or from a file that it sources."""

from tests.support.made_up import VALUE, leaked, signs
from tests.support.shells import ALL_SHELLS, in_shells

RC_FILES = {"bash": ".bashrc", "zsh": ".zshrc", "fish": ".config/fish/config.fish", "dash": "env"}


@in_shells(*ALL_SHELLS)
def test_a_shells_own_secrets(shell, client, agent, home, tmp_path):
    sourced = signs(20)
    with (home / RC_FILES[shell.kind]).open("a") as rc:
        rc.write(f"export HF_TOKEN={VALUE} MAX_TOKENS=12345678\n")
    (tmp_path / "vars").write_text(
        shell.pick(
            f"DB_PASSWORD={sourced}",
            fish=f"set -g DB_PASSWORD {sourced}",
            dash=f"export DB_PASSWORD={sourced}",
        )
    )
    shell.start(env={"ENV": str(home / "env")})
    outcome = agent.run_command("echo $HF_TOKEN $MAX_TOKENS", shell.name)
    assert outcome.output == "[hidden: HF_TOKEN] 12345678\n"

    trace = shell.pick("set -x", fish="set -l fish_trace 1")
    load = shell.pick(". ./vars", fish="source vars")
    outcome = agent.run_command(f"{trace}; {load}; echo $DB_PASSWORD; false", shell.name)
    assert ("\n[hidden: DB_PASSWORD]\n" in outcome.output, outcome.exit_code) == (True, 1)
    assert not leaked(agent.read_output(shell.name, since=0, raw=True).text, [VALUE, sourced])
    assert shell.transcript().count(VALUE) == 1
    assert sourced not in shell.result("env")[0] or shell.kind == "dash"


def test_reporting_them_leaves_no_trace(shell, tmp_path):
    shell.start(env={"HF_TOKEN": VALUE})
    shell.type("exec 7>trace; BASH_XTRACEFD=7; set -x")
    shell.type("echo typed")
    trace = (tmp_path / "trace").read_text()
    assert ("echo typed" in trace, VALUE in trace) == (True, False)
