"""Errors give their next step as data, and each interface words it as its own."""

import ast
import re
import shlex
from functools import cache
from pathlib import Path

import pytest

import jupyter_pty
from jupyter_pty import PtyError
from jupyter_pty.cli import main
from jupyter_pty.cli.parsing import bare_type, parse_call
from jupyter_pty.mcp.steps import explain
from jupyter_pty.ops.arguments import check_arguments
from jupyter_pty.ops.spelling import as_magic, as_subcommand
from jupyter_pty.ops.table import OPERATIONS
from jupyter_pty.steps import Step

ROOT = Path(jupyter_pty.__file__).parent
TREES = {str(path.relative_to(ROOT)): ast.parse(path.read_text()) for path in ROOT.rglob("*.py")}
# What goes to a phone or into a file has no caller, and the magics and MCP speak for themselves.
OWN_SPELLING = ("host/notifications/messages", "host/notifications/triggers", "formats/ipynb")
OWN_SPELLING += ("cli/", "notebook/", "mcp/")


@cache
def nodes_of(tree):
    return list(ast.walk(tree))


def calls_of(name, tree):
    found = (node for node in nodes_of(tree) if isinstance(node, ast.Call))
    return [node for node in found if getattr(node.func, "id", None) == name]


def sentences(tree):
    docstrings = {node.value for node in nodes_of(tree) if isinstance(node, ast.Expr)}
    for node in nodes_of(tree):
        is_text = isinstance(node, ast.Constant) and isinstance(node.value, str)
        if is_text and " " in node.value and node not in docstrings:
            yield node.value


def any_of(names):
    return rf"(?<![\w.])(?:{'|'.join(names)})(?![\w-])"


def test_no_message_spells_a_call():
    tools = any_of(name for name in OPERATIONS if "_" in name)
    subcommands = any_of(each.subcommand for each in OPERATIONS.values())
    arguments = any_of(
        {name for op in OPERATIONS.values() for name in op.parameters if "_" in name}
    )
    faults = []
    for path, tree in TREES.items():
        checks = [] if path.startswith("mcp/") else [(tree, tools)]
        if not path.startswith(OWN_SPELLING):
            checks.append((tree, rf"(?:jupyter |%)pty {subcommands}"))
            checks += [(call, arguments) for call in calls_of("PtyError", tree)]
        for node, pattern in checks:
            faults += [(path, text) for text in sentences(node) if re.search(pattern, text)]
    assert faults == []


def entries(node, tree):
    """The keys and values of a dict that is written out, named above, or joined from such."""
    match node:
        case ast.Dict():
            return {key.value: value for key, value in zip(node.keys, node.values, strict=True)}
        case ast.BinOp():
            return entries(node.left, tree) | entries(node.right, tree)
    above = [
        value
        for target, value in assignments(tree)
        if ast.unparse(target) == ast.unparse(node) and value.lineno <= node.lineno
    ]
    return entries(max(above, key=lambda value: value.lineno), tree)


def assignments(tree):
    for node in nodes_of(tree):
        match node:
            case ast.Assign(targets=[ast.Tuple() as targets], value=ast.Tuple() as values):
                yield from zip(targets.elts, values.elts, strict=False)
            case ast.Assign():
                yield node.targets[0], node.value


def value_of(node, parameter):
    try:
        return ast.literal_eval(node)
    except ValueError:
        samples = {int: 7, float: 7, bool: True, str: "-it's odd", list[int]: [7]}
        return samples.get(bare_type(parameter.annotation), ["a b"])


def written_steps():
    for tree in TREES.values():
        for call in (each for each in calls_of("Step", tree) if each.args):
            given = dict(zip(["label", "operation", "arguments", "needs"], call.args, strict=False))
            given |= {each.arg: each.value for each in call.keywords}
            named = given["operation"]
            names = (
                [named.value] if hasattr(named, "value") else ["list_sandboxes", "list_workspaces"]
            )
            needs = given["needs"].value if "needs" in given else None
            nodes = entries(given["arguments"], tree) if "arguments" in given else {}
            for operation in (OPERATIONS[name] for name in names):
                arguments = {k: value_of(v, operation.parameters[k]) for k, v in nodes.items()}
                yield operation, Step("", operation.name, arguments, needs)


def test_every_step_is_a_valid_call_and_can_be_pasted():
    steps = list(written_steps())
    assert len(steps) > 20
    for operation, step in steps:
        whole = step.arguments | ({step.needs: step.needs.upper()} if step.needs else {})
        check_arguments(operation, whole)
        _, _, subcommand, *words = shlex.split(as_subcommand(step))
        assert (subcommand, parse_call(operation, words)) == (operation.subcommand, whole)


def test_each_interface_words_the_same_steps(client, capsys):
    started = client.run_command("sleep 99", "my job", timeout=0)
    with pytest.raises(PtyError) as refusal:
        client.restart_terminal("my jobs")
    error = refusal.value
    assert str(error).endswith("'my job'?\n  List the terminals: client.list_terminals()")
    assert error.worded(as_magic).endswith("List the terminals: %pty list")
    assert explain(error).endswith("[List the terminals: list_terminals()]")

    client.kill_terminal(started.terminal)
    assert main(["signal", "-t", "my job"]) == 1
    pasted = re.search("Restart it: jupyter pty (.*)", capsys.readouterr().err)[1]
    assert main(shlex.split(pasted)) == 0
    assert client.terminal_status("my job").state == "running"

    assert main(["read", "--max-chars", "0"]) == 2
    assert "Bad --max-chars:" in capsys.readouterr().err


def test_an_agent_is_advised_only_what_it_can_call():
    steps = [
        Step("Restart it", "restart_terminal"),
        Step("Accept it", "accept_import", {"terminal": "a"}),
    ]
    error = PtyError("conflict", "No.", *steps)
    assert (
        explain(error) == "conflict: No.\n[Accept it: ask the user to run `jupyter pty accept a`]"
    )
    assert "[Restart it: restart_terminal()]" in explain(error, "all")
