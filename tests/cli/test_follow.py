from jupyter_pty.client.follow import follow_text


def follow(client, command, **options):
    return follow_text(client, client.run_command(command, "t", timeout=0), **options)


def test_output_is_whole_and_exact(client):
    client.run_command("echo earlier", "t")
    long_line = "head -c 1200000 /dev/zero | tr '\\0' x"
    *texts, last = follow(client, f"seq 200000; {long_line}; printf '\\n a\\tb \\n\\nnoeol'; false")
    counted = "".join(f"{number}\n" for number in range(1, 200001))
    assert "".join(texts) == f"{counted}{'x' * 1200000}\n a\tb \n\nnoeol"
    assert (last.state, last.reason, last.exit_code, last.output) == ("finished", "finished", 1, "")


def test_a_prompt_is_told_and_comes_again_as_a_whole_line(client):
    items = follow(client, "echo one; read -p 'Name? ' n; echo hi $n")
    assert next(items) == "one\n"
    waiting = next(items)
    assert (waiting.reason, waiting.output) == ("waiting_input", "Name? ")
    client.configure_terminal("t", name="renamed")
    client.send_input("Ann", "renamed")
    *texts, last = items
    assert "".join(texts) == "Name? Ann\nhi Ann\n"
    assert last.exit_code == 0


def test_a_timeout_hands_over_the_unfinished_line(client):
    started = client.run_command("printf 'a\\n50%%'; sleep 99", "t", timeout=0)
    client.wait_for_output("50%", "t")
    text, last = follow_text(client, started, timeout=0)
    assert (text, last.output, last.state, last.reason) == ("a\n", "50%", "running", "timeout")
