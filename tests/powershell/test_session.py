"""The new line that PowerShell adds to a command's output, however the stream is cut."""

import pytest

from jupyter_pty.term.shell import events
from jupyter_pty.term.shell.marks import MarkScanner
from jupyter_pty.term.shell.session import Phase, Session, SessionState
from jupyter_pty.term.transcript import Transcript


@pytest.mark.parametrize("size", [1, 2, 3, 5, 1000])
def test_only_the_shells_own_new_line_is_taken_out(size):
    output = b"a\x1b[6n\r\nb\x1b[6n\r\x1b[0m\r\nc\x1b[6n"
    stream = output + b"\r\n\x1b]133;pty=n;D=;MzsvdG1w\a"
    state = SessionState(dialect="powershell", scanner=MarkScanner("n"), phase=Phase.RUNNING)
    seen = []
    session = Session(state, Transcript(80, 24), seen.append)
    for at in range(0, len(stream), size):
        session.feed(stream[at : at + size], 0)
    assert b"".join(each.data for each in seen if isinstance(each, events.Output)) == output
    assert events.FolderChanged("/tmp") in seen and events.CommandEnded(3) in seen
