"""Whether a terminal's foreground job waits for input, told from the tty and its processes.

`listeners` gathers the evidence and `asking` weighs it. Here it has to stand for a while.
"""

import time

from jupyter_pty.errors import PtyError
from jupyter_pty.host.link.asking import LISTENING, PASSWORD, Display, Waiting, guess, judge
from jupyter_pty.host.link.child import Child
from jupyter_pty.host.output.recorder import Recorder
from jupyter_pty.keeper.portable.sights import Listener, Modes

QUIET = 0.05
"""A job must be silent for this long, and then be seen waiting twice, this far apart."""

_LONGEST_TICK = 1.2
"""A loop that looks for keys between its steps wakes up more often than this."""
_FAR_OFF = 5.0
"""A timer of this many seconds may be a question's time limit, or a garbage collector's."""
_CURSOR, _BRACKETED_PASTE = 25, 2004


class InputWaitDetector:
    def __init__(self, child: Child, recorder: Recorder) -> None:
        self._sight, self._stream, self._ask = child.sight, child.stream, child.ask
        self._recorder = recorder
        self.last_input = self.last_mark = 0.0
        """What a relay showed of the processes before the shell's last mark is out of date."""
        self._seen: object = None
        self._first_seen = self._looked_at = 0.0
        self._far_timer = (0, 0.0)
        """The process whose timer was last found far off, and when that will have run out."""

    @property
    def last_activity(self) -> float:
        return max(self._recorder.last_output, self.last_input)

    @property
    def _sign_of_work(self) -> float:
        """A full-screen program may redraw all the time that it listens."""
        return self.last_input if self._recorder.transcript.alternate else self.last_activity

    def display(self) -> Display:
        transcript, screen = self._recorder.transcript, self._recorder.screen
        return Display(
            full_screen=transcript.alternate,
            cursor_hidden=not screen.mode(_CURSOR),
            before_cursor=transcript.before_cursor,
            takes_pastes=screen.mode(_BRACKETED_PASTE),
        )

    async def check(self) -> Waiting | None:
        began, modes, group = time.monotonic(), self._sight.modes, self._sight.foreground
        activity = self._sign_of_work
        if group is None or self._stream.unsent or began < activity + QUIET:
            return None
        if self._seen is None and began < self._looked_at + QUIET:
            return None  # A flood on the alternate screen would have it looked at for each batch.
        found = await self._look(group, modes)
        self._looked_at = time.monotonic()
        wakeups = found.wakeups if isinstance(found, Listener) else None
        seen = found._replace(timer=None) if isinstance(found, Listener) else found
        if seen != self._seen or self._first_seen < activity:
            self._seen, self._first_seen = seen, began
        if began < self._first_seen + (QUIET if wakeups is None else _LONGEST_TICK):
            return None
        # Unread output may hold the command's end, and then it is the shell that waits.
        if found is None or not await self._stream.catch_up() or self._stream.unsent:
            return None
        if self._sign_of_work > began or self._sight.foreground != group:
            return None
        if not isinstance(found, Listener):
            return found
        may_relay = found.otherwise == "relay" or (found.otherwise == "unseen" and modes.raw_output)
        if may_relay and self._recorder.last_output < self.last_input:
            return LISTENING  # The far side has yet to answer, so its prompt is an old one.
        if found.otherwise == "woken":
            return Waiting(asks=True)
        if found.otherwise == "unseen":
            return guess(self.display(), takes_keys=wakeups is None)
        return judge(self._otherwise(found), modes, self.display())

    def _otherwise(self, listener: Listener) -> str:
        if listener.timer is None:
            return listener.otherwise
        now = time.monotonic()
        if listener.timer >= _FAR_OFF:
            self._far_timer = listener.pid, now + listener.timer
        # After a key, an event loop waits for what is left of the same timer.
        pid, end = self._far_timer
        return "unclear" if pid == listener.pid and now < end else "timer"

    async def _look(self, group: int, modes: Modes) -> Listener | Waiting | None:
        try:
            found = await self._ask("listener", group)
        except PtyError:  # It has been cut off.
            return None
        match found:
            case None:
                return None
            case "pinentry":
                return PASSWORD
            case "hidden":  # Then the tty's modes are all that there is to go by.
                return PASSWORD if modes.password else None if modes.lines else LISTENING
        return Listener(*found)
