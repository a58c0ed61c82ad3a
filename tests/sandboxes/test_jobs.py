"""What `list_jobs` can tell of a terminal in a sandbox."""

from tests.support.hosts import eventually
from tests.support.shells import in_shells


@in_shells("bubblewrap", "command")
def test_usage_is_the_jobs_own_and_the_sandbox_itself_is_no_job(client, shell):
    shell.run("sleep 777 &")
    shell.run("sh -c 'while :; do :; done'", timeout=0)

    def seen():
        jobs = client.list_jobs(shell.name)
        return [(j.command[:9], (j.cpu_percent or 0) > 10, 0 < (j.memory or 0) < 2e7) for j in jobs]

    eventually(lambda: seen() == [("sleep 777", False, True), ("sh -c 'wh", True, True)])
    assert client.list_jobs(shell.name).complete


@in_shells("relay")
def test_behind_a_relay_it_says_that_it_cannot_see(client, shell):
    shell.run("sleep 777", timeout=0)
    jobs = client.list_jobs(shell.name)
    assert not jobs.complete
    assert [(job.command, job.memory) for job in jobs] == [("sleep 777", None)]
