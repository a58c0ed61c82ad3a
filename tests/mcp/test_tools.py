"""The list of tools, and the arguments that they accept."""

import json
import re

import jsonschema
import pytest

from jupyter_pty.mcp.arguments import mend_arguments
from jupyter_pty.mcp.listing import BRIEFS
from jupyter_pty.mcp.tools import manifest
from jupyter_pty.ops.table import OPERATIONS
from tests.mcp.agents import in_process, over_http

PORTABLE = {"type", "description", "enum", "default", "items", "additionalProperties"}


def lint(schema):
    assert set(schema) <= PORTABLE
    assert schema["type"] in ("string", "integer", "number", "boolean", "array", "object")
    assert ("items" in schema) == (schema["type"] == "array")
    if "default" in schema:
        jsonschema.validate(schema["default"], schema)
    for inner in ("items", "additionalProperties"):
        if inner in schema:
            lint(schema[inner])


@pytest.mark.parametrize("tool", manifest("all")["tools"], ids=lambda tool: tool["name"])
def test_every_schema_is_flat_and_says_what_the_operation_takes(tool):
    schema, operation = tool["inputSchema"], OPERATIONS[tool["name"]]
    jsonschema.Draft202012Validator.check_schema(schema)
    assert re.fullmatch(r"[a-z_]{1,40}", tool["name"])
    assert 0 < len(tool["description"]) <= 1024
    assert set(schema) <= {"type", "properties", "required"}
    assert list(schema["properties"]) == list(operation.parameters)
    for argument in schema["properties"].values():
        assert argument["description"]
        lint(argument)
    assert tool["annotations"].get("readOnlyHint", False) == (operation.effect == "read")


async def test_the_default_list_is_short_as_a_client_receives_it(jupyter):
    async with over_http(jupyter, mode="legacy") as model:
        listed = await model.session.list_tools()
        assert 0 < len(model.session.instructions) < 500
    tools = [tool.model_dump(by_alias=True, exclude_none=True) for tool in listed.tools]
    assert tools == manifest("default")["tools"]
    assert len(json.dumps({"tools": tools})) <= 6000
    assert {tool["name"] for tool in tools} == set(BRIEFS)
    for tool in tools:
        schema = tool["inputSchema"]
        assert set(schema.get("required", ())) <= set(schema["properties"])


@pytest.mark.parametrize(
    ("tool", "given", "meant"),
    [
        ("run_command", {"timeout": "", "terminal": "", "max_chars": "null"}, {"timeout": 30}),
        ("run_command", {"timeout": None, "command": ""}, {"timeout": 30, "command": ""}),
        ("run_command", {"timeout": "120000"}, {"timeout": 55}),
        ("run_command", {"timeout": 10**400}, {"timeout": 55}),
        ("run_command", {"timeout": 0, "terminal": "null"}, {"timeout": 0, "terminal": "null"}),
        ("send_input", {"timeout": 99, "text": "", "enter": ""}, {"timeout": 55, "text": ""}),
        ("send_input", {"keys": '["Up", "C-c"]'}, {"keys": ["Up", "C-c"]}),
        ("send_input", {"keys": "['Up']", "text": "[1]"}, {"keys": ["Up"], "text": "[1]"}),
        ("send_input", {"keys": "1"}, {"keys": ["1"]}),
        ("create_terminal", {"startup_commands": "[ a ]"}, {"startup_commands": ["[ a ]"]}),
        ("create_terminal", {"env": '{"A": "1"}', "cols": "None"}, {"env": {"A": "1"}}),
        ("configure_terminal", {"name": "", "workspace": ""}, {"workspace": ""}),
        ("list_terminals", {"state": "", "stat": None}, {"stat": None}),
    ],
)
def test_loose_arguments_are_mended(tool, given, meant):
    assert mend_arguments(OPERATIONS[tool], given) == meant


def test_an_empty_argument_is_kept_wherever_the_model_is_told_what_it_means():
    told = [
        (operation, name)
        for operation in OPERATIONS.values()
        for name, parameter in operation.parameters.items()
        if "empty" in parameter.help
    ]
    assert {mend_arguments(operation, {name: ""}).get(name) for operation, name in told} == {""}


async def test_loose_arguments_work(client):
    async with in_process() as model:
        await model("create_terminal", name=7, env='{"A": 1}', cols="50", rows="", shell=None)
        await model("run_command", terminal=7, command="read; echo $A $COLUMNS", timeout="25")
        sent = await model("send_input", terminal="7", text="", keys="", enter="null")
        assert "1 50\n" in sent + await model("wait_for_output", terminal=7, regex="false")


@pytest.mark.parametrize(
    ("tool", "arguments", "message"),
    [
        ("run_command", {"comand": "ls"}, "invalid: .*no argument 'comand'. .* takes: command"),
        ("run_command", {"command": "ls", "timeout": "soon"}, "invalid: Bad 'timeout'"),
        ("create_terminal", {"env": "A=1"}, "invalid: Bad 'env'"),
        ("read_screen", {"terminal": "none"}, "not_found: .*'none'"),
        ("run", {}, "invalid: There is no tool 'run'. Use one of: run_command"),
    ],
)
async def test_an_error_is_marked_and_gives_the_next_step(client, tool, arguments, message):
    async with in_process() as model:
        assert re.match(message, await model.refused(tool, **arguments))
    assert not client.list_terminals()
