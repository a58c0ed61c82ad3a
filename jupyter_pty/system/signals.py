"""Signals by Linux's names and numbers, which far terminals have whatever system this is."""

import signal
import sys
from enum import IntEnum


class Signal(IntEnum):
    SIGHUP, SIGINT, SIGQUIT, SIGILL, SIGTRAP, SIGABRT, SIGBUS, SIGFPE = range(1, 9)
    SIGKILL, SIGUSR1, SIGSEGV, SIGUSR2, SIGPIPE, SIGALRM, SIGTERM, SIGSTKFLT = range(9, 17)
    SIGCHLD, SIGCONT, SIGSTOP, SIGTSTP, SIGTTIN, SIGTTOU, SIGURG, SIGXCPU = range(17, 25)
    SIGXFSZ, SIGVTALRM, SIGPROF, SIGWINCH, SIGIO, SIGPWR, SIGSYS = range(25, 32)
    SIGRTMIN, SIGRTMAX = 34, 64
    SIGIOT, SIGCLD, SIGPOLL = SIGABRT, SIGCHLD, SIGIO


def numbered(number: int, *, is_far: bool) -> Signal | None:
    """The one that an exit code names. macOS has numbers of its own for its own terminals."""
    known = signal.Signals if sys.platform == "darwin" and not is_far else Signal
    return next((Signal.__members__.get(each.name) for each in known if each == number), None)
