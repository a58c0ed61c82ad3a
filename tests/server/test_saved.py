"""The route from which a page gets an ended command's output, to save it in a notebook."""

import httpx2


def test_it_is_given_only_to_a_login_and_for_the_commands_own_terminal(jupyter, client):
    number = client.run_command("echo '<b>'; (exit 4)", "a é").command_id
    client.create_terminal("other")

    def get(terminal, command, headers=jupyter.headers):
        url = f"{jupyter.url}pty/api/terminals/{terminal}/commands/{command}/saved"
        return httpx2.get(url, headers=headers, timeout=60)

    saved = get("a é", number).json()
    assert saved["text/plain"] == "<b>\n[exit code 4]\n"
    assert "&lt;b&gt;" in saved["text/html"]
    assert get("a é", number, headers={}).json()["code"] == "forbidden"
    assert get("a é", "x").json()["code"] == "invalid"
    assert get("a é", 10**9).json()["code"] == "not_found"
    assert get("other", number).is_client_error
