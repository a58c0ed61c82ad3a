"""What `list_jobs` can tell of a terminal in a sandbox."""

from tests.support.hosts import eventually
from tests.support.shells import in_shells


@in_shells("bubblewrap", "command")
def test_the_sandbox_itself_is_no_job(client, shell):
    shell.run("sleep 777 &")
    eventually(lambda: [job.command for job in client.list_jobs(shell.name)] == ["sleep 777"])
    assert client.list_jobs(shell.name).complete


@in_shells("relay")
def test_behind_a_relay_it_says_that_it_cannot_see(client, shell):
    shell.run("sleep 777 &")
    assert not client.list_jobs(shell.name).complete
