"""`list_jobs`: what a person is warned of before a terminal is ended."""

from tests.support.hosts import eventually
from tests.support.shells import MAIN_SHELLS, in_shells


def commands(client, terminal):
    return sorted(job.command for job in client.list_jobs(terminal))


@in_shells(*MAIN_SHELLS, "dash")
def test_background_jobs_and_orphans_are_listed_without_their_children(client, shell):
    shell.run("true")
    eventually(lambda: commands(client, shell.name) == [])
    shell.run("sleep 777 &")
    shell.run("sh -c 'sleep 778; true' &")
    shell.run("sh -c 'sleep 779 &'")
    expected = ["sh -c 'sleep 778; true'", "sleep 777", "sleep 779"]
    eventually(lambda: commands(client, shell.name) == expected)
    client.kill_terminal(shell.name)
    ended = client.list_jobs(shell.name)
    assert (ended.jobs, ended.complete) == ([], True)
