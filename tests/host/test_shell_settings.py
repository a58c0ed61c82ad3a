"""What a user defines in a shell applies to their commands, and never to our hooks."""

import os
import random
import subprocess

import psutil
import pytest

from tests.support import needs
from tests.support.hosts import eventually, is_gone
from tests.support.shells import ALL_SHELLS, MAIN_SHELLS, add_to_rc, in_shells

ROUNDS = int(os.environ.get("SHELL_SETTINGS_ROUNDS", "6"))

BUILTINS = {
    "bash": ". : [ bind builtin cd command compgen declare echo enable eval exec export history"
    " jobs kill local printf read return set shopt source test trap true unset",
    "zsh": ". : [ bindkey builtin cd command echo emulate enable eval export fc kill local printf"
    " read return set setopt source test trap typeset unfunction unset unsetopt zle zmodload",
    "fish": "bind cd commandline contains disown echo jobs math printf source true",
    "dash": "[ alias cd command echo kill printf read test true",
}


def each(start, names):
    return [f"{start} {name}" for name in names.split()]


OPTIONS = {
    "bash": [
        *each("set -o", "allexport keyword noclobber noglob physical posix vi"),
        *each("set +o", "braceexpand emacs"),
        *each("shopt -s", "extglob failglob nocasematch nullglob xpg_echo"),
        *each("shopt -u", "interactive_comments promptvars sourcepath"),
    ],
    "zsh": [
        *each("setopt", "all_export correct_all extended_glob glob_subst ignore_braces ksh_arrays"),
        *each("setopt", "local_options local_traps null_glob posix_builtins prompt_subst"),
        *each("setopt", "rc_expand_param rc_quotes sh_glob sh_word_split"),
        *each("unsetopt", "clobber glob multios short_loops"),
        *each("emulate", "ksh sh"),
    ],
    "fish": ["set -g IFS ''", "set -g fish_key_bindings fish_vi_key_bindings"],
    "dash": each("set", "-a -C -f"),
}
VARIABLES = [
    *each("readonly", "HISTIGNORE IFS PAGER=less PROMPT_COMMAND PS0 PS1 PS2 TMOUT=900"),
    "IFS=tn01",
    "PATH=/bin",
]
LASTING_TRAPS = {
    "bash": ["trap '/bin/echo debug' DEBUG", "trap '/bin/echo return' RETURN"],
    "zsh": ["trap '/bin/echo debug' DEBUG"],
    "fish": ["function after --on-event fish_postexec; /bin/echo after; end"],
    "dash": [],
}
# These end with a sent command that sets them.
STRICTNESS = {
    "bash": ["set -e", "set -u", "set -o pipefail", "trap '/bin/echo failed $?' ERR"],
    "zsh": ["set -e", "set -u", "set -o pipefail", "trap '/bin/echo failed $?' ZERR"],
    "fish": [],
    "dash": ["set -u"],
}
COMMANDS = [
    "/bin/echo 'a  b*'",
    "/bin/echo one; /bin/sh -c 'exit 3'; /bin/echo two",
    "/bin/sh -c 'echo warning >&2; exit 4'",
    "/usr/bin/false | /bin/cat",
    "'echo' called; 'printf' 'called too\\n'",
    "/bin/sh -c 'kill -0 $$' && /bin/echo '~ # % é'",
]


def random_settings(kind, chance, *, strict):
    """One line, so that the aliases in it do not act on the rest of it."""

    def some(choices, most):
        return chance.sample(choices, min(len(choices), chance.randint(0, most)))

    names = BUILTINS[kind].split()
    if kind == "fish":
        shadows = [f"function {name}; /bin/echo own {name}; end" for name in some(names, 11)]
        return "; ".join([*some(OPTIONS[kind], 1), *some(LASTING_TRAPS[kind], 1), *shadows])
    aliases = [f"alias -- '{name}=/bin/echo alias'" for name in some(names, 30)]
    lines = [line.replace("-- ", "") if kind == "dash" else line for line in aliases]
    # Sorted, so that none is set after it was made read-only.
    lines += sorted(some(VARIABLES, 3)) + some(STRICTNESS[kind], 2 * strict)
    options, traps = some(OPTIONS[kind], 3), some(LASTING_TRAPS[kind], 1)
    # The limits that docs/guide/shells.md lists.
    if any(line.startswith("emulate") for line in options):
        traps = []
    if (kind == "zsh" and traps) or any(line.endswith("ERR") for line in lines):
        names = [name for name in names if name not in ("builtin", "eval", "return")]
    # With a DEBUG trap, `bash -c` 4.4 itself forgets `pipefail`.
    if kind == "bash" and "set -o pipefail" in lines:
        traps = [trap for trap in traps if not trap.endswith("DEBUG")]
    lines += options + traps
    # With `enable` off, nothing can turn a builtin on again.
    disabled = some([f"'{name}'" for name in names if name != "enable"], 3)
    if disabled and kind != "dash":
        lines.append(" ".join(["enable -n" if kind == "bash" else "disable", *disabled]))
    words = [name for name in names if name.isalpha()]
    if "set -o posix" not in options and not disabled:
        lines += [f"{name}() {{ /bin/echo own {name}; }}" for name in some(words, 30)]
    return "; ".join(lines)


def in_a_script(shell, settings, command):
    plain = {"bash": "--norc", "zsh": "-f", "fish": "-N", "dash": "+i"}[shell.kind]
    script = f"{settings}\n/bin/echo BEGIN\n{command}"
    done = subprocess.run(
        [shell.program, plain, "-c", script], stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    )
    return done.stdout.decode().partition("BEGIN\n")[2], done.returncode


@in_shells(*ALL_SHELLS)
@pytest.mark.parametrize("seed", range(ROUNDS))
def test_a_command_gives_what_it_gives_in_a_script(shell, home, seed):
    chance = random.Random(f"{shell.kind}{seed}")
    in_rc = seed % 2 == 0
    settings = random_settings(shell.kind, chance, strict=in_rc)
    if in_rc:
        add_to_rc(shell, home, settings)
    else:
        shell.run(settings)
    for command in chance.sample(COMMANDS, 4):
        outcome = shell.run(command)
        found = outcome.output, outcome.exit_code
        assert found == in_a_script(shell, settings, command), (settings, command)
        assert not outcome.shell_ended, (settings, command)
    assert "__pty" not in shell.transcript(), settings


@in_shells("bash", "bash4.4", "zsh", "dash")
@pytest.mark.parametrize("where", ["sent", "rc"])
def test_an_alias_is_for_the_users_commands_alone(shell, home, where):
    aliases = "alias .=pwd eval=pwd printf=pwd greet='echo hi'"
    add_to_rc(shell, home, aliases) if where == "rc" else shell.run(aliases)
    assert shell.result("greet; false") == ("hi\n", 1)
    assert shell.result(f"exec {shell.program}") == ("", 0)
    if where == "rc":
        assert shell.result("greet; false") == ("hi\n", 1)


@in_shells("bash", "bash4.4")
@pytest.mark.parametrize(
    "line",
    [
        "readonly PROMPT_COMMAND",
        "readonly PROMPT_COMMAND='history -a'",
        """readonly PROMPT_COMMAND='PS1="$ "'""",
        "readonly HISTIGNORE=ls",
        "readonly PS1",
    ],
)
def test_a_read_only_variable_of_the_prompts(shell, home, line):
    add_to_rc(shell, home, line)
    assert shell.result("echo one") == ("one\n", 0)
    assert shell.result("history -w; false") == ("", 1)
    # With no mark in the prompt, our line may come before the editor, and leave a blank line.
    assert shell.transcript().lstrip("\n").startswith("$ echo one\none\n")
    assert "__pty" not in (home / ".bash_history").read_text()


@in_shells("bash", "bash4.4")
def test_typed_commands_are_followed_with_no_prompt_command_of_ours(shell, home):
    add_to_rc(shell, home, "readonly PROMPT_COMMAND")
    typed = shell.type("cd /usr; echo typed; (exit 3)")
    assert (typed.output, typed.exit_code, typed.cwd) == ("typed\n", 3, "/usr")


@in_shells("bash", "zsh")
def test_a_trap_that_was_typed_applies_and_lasts(shell):
    shell.type("trap 'echo failed $? | tee -a log' ERR")
    for _ in range(2):
        assert shell.result("sh -c 'exit 3'") == ("failed 3\n", 3)
    assert shell.type("false").output == "failed 1\n"
    assert shell.result("cat log") == ("failed 3\nfailed 3\nfailed 1\n", 0)


@in_shells("bash", "bash4.4")
@pytest.mark.parametrize("last, exit_code", [("false; echo no", 1), ("true", 0)])
def test_a_debug_trap_that_fails_is_no_failure_under_set_e(shell, home, last, exit_code):
    add_to_rc(shell, home, 'before() { [ -n "$WANTED" ] || return; }; trap before DEBUG')
    assert shell.result(f"K=7; set -e; echo a; {last}") == ("a\n", exit_code)
    assert shell.result("echo $K") == ("7\n", 0)


@pytest.mark.parametrize(
    "shell, settings",
    [
        ("bash", "set -o posix"),
        ("bash", "set -e; trap '/bin/echo return' RETURN"),
        ("zsh", "set -e; setopt local_options"),
        ("zsh", "zle-line-init() { : /nowhere/*; }; zle -N zle-line-init"),
        ("zsh", "setopt sh_glob; builtin() { /bin/echo own builtin; }"),
    ],
    indirect=["shell"],
)
def test_settings_that_few_seeds_bring_together(shell, home, settings):
    add_to_rc(shell, home, settings)
    assert shell.result(COMMANDS[1]) == in_a_script(shell, settings, COMMANDS[1])


@in_shells("dash")
def test_an_rc_file_with_a_syntax_error(shell, home):
    add_to_rc(shell, home, "K=7\nonly_in_bash=(1 2)")
    assert shell.result("echo $K") == ("7\n", 0)


@in_shells("zsh")
def test_a_syntax_highlighter_does_not_show_our_line(shell, home):
    plugin = "/usr/share/zsh-syntax-highlighting/zsh-syntax-highlighting.zsh"
    if not os.path.exists(plugin):
        needs.missing("zsh-syntax-highlighting is not installed")
    add_to_rc(shell, home, f"ZSH_HIGHLIGHT_MAXLENGTH=512; . {plugin}")
    assert shell.result("echo $ZSH_HIGHLIGHT_MAXLENGTH") == ("512\n", 0)
    assert shell.transcript().startswith("$ echo $ZSH_HIGHLIGHT_MAXLENGTH\n512\n")


@in_shells("zsh")
def test_commands_run_where_no_temporary_file_can_be_made(shell, home):
    add_to_rc(shell, home, "TMPPREFIX=/nowhere/zsh")
    assert shell.result("echo a; false") == ("a\n", 1)


@in_shells("bash", "zsh", "dash")
def test_tracing_from_the_rc_file_shows_only_the_command(shell, home):
    add_to_rc(shell, home, "PS4='+ '; set -x")
    for _ in range(2):
        output, exit_code = shell.result("echo a")
        assert (output.lstrip("+"), exit_code) == (" echo a\na\n", 0)


@in_shells("fish", "fish4")
def test_return_ends_a_command_in_fish(shell):
    assert shell.result("set K 7; test -d /nope; or return 1; echo DANGER") == ("", 1)
    assert shell.result("function f; return 2; end; f; echo $status $K") == ("2 7\n", 0)


@in_shells("bash", "bash4.4", "zsh")
@pytest.mark.parametrize("how", ["sent", "sourced"])
def test_output_that_passes_through_a_filter_is_the_commands(shell, tmp_path, how):
    # The filter has work to do before it reads, so it prints well after the command's end.
    text = "exec > >(python -c 'sum(range(9**7))'; tee log) 2>&1; echo a; echo b"
    (tmp_path / "script").write_text(text)
    assert shell.result(text if how == "sent" else ". ./script") == ("a\nb\n", 0)
    assert shell.result("cat log") == ("a\nb\n", 0)


@in_shells("bash", "zsh")
def test_a_programs_own_filter_is_waited_for(shell):
    assert shell.result("/bin/echo a > >(python -c 'sum(range(9**7))'; cat)") == ("a\n", 0)


def children_faults(shell):
    """The page faults of all that the shell has run: a measure of work that load does not sway."""
    with open(f"/proc/{shell.status().pid}/stat") as stat:
        return int(stat.read().rpartition(")")[2].split()[8])


@pytest.mark.linux
@in_shells("bash", "zsh")
def test_a_disowned_job_is_not_waited_for_as_a_filter(shell, tmp_path):
    shell.run("yes >/dev/null & disown; echo $! >pid")
    try:
        before = children_faults(shell)
        shell.run("/bin/true")
        one_program = children_faults(shell) - before
        assert shell.result("echo a > >(cat)") == ("a\n", 0)
        # Waiting in vain runs three programs for each of 200 looks.
        assert children_faults(shell) - before < 200 * one_program
    finally:
        psutil.Process(int((tmp_path / "pid").read_text())).kill()


@in_shells("bash", "bash4.4", "zsh")
def test_an_rc_file_that_logs_the_shell(shell, home):
    add_to_rc(shell, home, "exec > >(tee -a ~/log) 2>&1")
    assert shell.result("echo $((6*7)); echo b >&2; false") == ("42\nb\n", 1)
    assert shell.result("echo c") == ("c\n", 0)
    assert "42\nb\n" in (home / "log").read_text()
    assert "pty=" not in (home / "log").read_text()


@in_shells("bash", "zsh")
def test_an_rc_file_that_drops_errors(shell, home):
    add_to_rc(shell, home, "exec 2>/dev/null")
    assert shell.result("echo a; echo b >&2; false") == ("a\n", 1)


@in_shells(*ALL_SHELLS)
def test_the_end_of_an_earlier_job_is_no_output(shell, gate, tmp_path):
    shell.run(f"{gate.command} & echo {shell.pick('$!', fish='$last_pid')} >pid")
    gate.open()
    eventually(lambda: is_gone(int((tmp_path / "pid").read_text())))
    assert shell.result("/bin/echo x") == ("x\n", 0)


def test_jobs_that_are_waited_for_end_without_a_word(shell):
    assert shell.result("sleep .01 & (sleep .02; exit 3) & wait $!; echo $?; wait") == ("3\n", 0)


@in_shells(*MAIN_SHELLS, "dash")
def test_the_shells_first_variables_cannot_forge_a_mark(shell, tmp_path):
    (tmp_path / "forge.py").write_text(
        "import psutil\n"
        "nonce = psutil.Process().parent().environ()['JUPYTER_PTY_NONCE']\n"
        "print(f'\\033]133;pty={nonce};D;0;/\\a', end='', flush=True)\n"
    )
    output, exit_code = shell.result("python forge.py; echo on; false")
    assert (output.endswith("on\n"), exit_code) == (True, 1)
