"""Resources, prompts and completion."""

import pytest
from mcp import MCPError
from mcp.types import PromptReference

from tests.mcp.agents import over_http


async def test_every_listed_resource_can_be_read(jupyter, client):
    client.run_command("echo out-$((6*7))", "a é?")
    async with over_http(jupyter) as model:
        listed = (await model.session.list_resources()).resources
        texts = {
            each.name: (await model.session.read_resource(each.uri)).contents[0].text
            for each in listed
        }
        templates = (await model.session.list_resource_templates()).resource_templates
    assert [t.uri_template.format(terminal="a%20%C3%A9%3F") for t in templates] == [
        each.uri for each in listed[1:]
    ]
    assert texts["terminals"].startswith("1 terminal\na é?: idle")
    assert texts["a é? status"].startswith("a é?: idle")
    assert "\nout-42\n" in texts["a é? output"]
    assert "\nout-42\n" in texts["a é? screen"]


@pytest.mark.parametrize("uri", ["pty://terminals/none/output", "pty://terminals/t/other"])
async def test_an_unknown_resource_is_an_error(jupyter, uri):
    async with over_http(jupyter) as model:
        with pytest.raises(MCPError, match="not_found"):
            await model.session.read_resource(uri)


async def test_prompts_bring_the_facts_along(jupyter, client):
    async def prompt(name, **arguments):
        return (await model.session.get_prompt(name, arguments)).messages[0].content.text

    async with over_http(jupyter) as model:
        assert "no failed command" in await prompt("explain_failure")
        client.run_command("printf '```\\nbro%s\\n' ken; (exit 7)", "build")
        client.run_command("true", "build")
        explained = await prompt("explain_failure", terminal="build")
        assert "exit code 7" in explained
        assert "```\nbroken\n" in explained
        assert explained.endswith("\n``````")
        assert "build: idle" in await prompt("troubleshoot")
        assert "not_found" in await prompt("troubleshoot", terminal="none")
        assert "run_command" in await prompt("usage_guide")
        with pytest.raises(MCPError, match="usage_guide"):
            await prompt("other")
        reference = PromptReference(type="ref/prompt", name="troubleshoot")
        completed = await model.session.complete(reference, {"name": "terminal", "value": "bu"})
    assert completed.completion.values == ["build"]
