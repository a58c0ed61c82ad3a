"""The route from which a page gets an ended command's output, to save it in a notebook."""

from tests.server.calls import parsed


async def test_it_is_given_only_for_the_commands_own_terminal(fetch, client):
    number = client.run_command("echo '<b>'; (exit 4)", "a é").command_id
    client.create_terminal("other")

    async def get(terminal, command):
        return parsed(await fetch("GET", f"pty/api/terminals/{terminal}/commands/{command}/saved"))

    saved = await get("a é", number)
    assert saved["text/plain"] == "<b>\n[exit code 4]\n"
    assert "&lt;b&gt;" in saved["text/html"]
    assert (await get("a é", "x"))["code"] == "invalid"
    assert (await get("a é", 10**9))["code"] == "not_found"
    assert (await get("other", number))["code"] in ("invalid", "not_found")
