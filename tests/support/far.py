"""Cutting off a terminal that a far keeper holds, and looking at that keeper."""

from pathlib import Path

import psutil

from tests.support.hosts import eventually


def cut_off(client, sshd, name):
    sshd.is_down = True
    sshd.cut()
    eventually(lambda: not client.terminal_status(name).connected)


def back(client, sshd, name):
    sshd.is_down = False
    eventually(lambda: client.terminal_status(name).connected)


def far_keeper(client, name):
    return psutil.Process(int(client.run_command("echo $PPID", name).output))


def room_of(keeper):
    return Path(max(each.laddr for each in keeper.net_connections("unix"))).parent


def commands_of_jobs(client, name):
    """A job has its shell's command line for a moment, until it has started its program."""
    return [job.command for job in client.list_jobs(name, ended=0)]


def actions(client, name):
    return [event.action for event in client.list_events(name, kind="terminal")]
