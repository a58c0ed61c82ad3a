"""A transcript at one moment, and the ways to fit a range of it into a reply."""

from dataclasses import dataclass

from jupyter_pty.history import History
from jupyter_pty.secrets.hider import CONTEXT, CUT, Hider

_UTF8_WIDEST = 4
_ROOM_FOR_NOTICE = 50
_HEAD_SHARE = 0.4


@dataclass(frozen=True)
class Excerpt:
    text: str
    omitted_lines: int = 0
    """Lines that are left out, or shown in part."""
    omitted_since: int | None = None
    tail_at: int = 0
    """Where in the text the lines after the omitted ones begin."""


def count_lines(text: str) -> int:
    return text.count("\n") + (bool(text) and not text.endswith("\n"))


class Lines:
    """Final lines never change, so they are read from history later; the tail is copied now."""

    def __init__(
        self, history: History, terminal_id: str, final: int, tail: str, settled: int
    ) -> None:
        self._history, self._terminal_id = history, terminal_id
        self.final, self.settled = final, settled
        *ended, unfinished = tail.split("\n")
        self._tail = [f"{line}\n" for line in ended] + ([unfinished] if unfinished else [])
        self.total = final + len(self._tail)

    @property
    def exact(self) -> "Lines":
        """With their secrets: quicker to look through, and not to be shown."""
        return self

    def hidden_by(self, hider: Hider | None) -> "Lines":
        return self if hider is None else _HiddenLines(self, hider)

    async def forward(self, first: int, last: int, chars: int) -> str:
        """Whole lines from `first`: at least one, and all that fit in `chars`, perhaps more."""
        stored = min(last, self.final)
        text = await self._stored(first, stored, chars, backwards=False)
        if text.count("\n") < stored - first + 1:
            return text
        return text + self._from_tail(first, last)

    async def backward(self, first: int, last: int, chars: int) -> str:
        """The same, for the lines that end at `last`."""
        text = self._from_tail(first, last)
        if len(text) > chars:
            return text
        return await self._stored(first, min(last, self.final), chars, backwards=True) + text

    async def head(self, first: int, last: int, chars: int) -> str:
        """The whole lines from `first` that fit in `chars`; if none does, the start of one."""
        text = await self.forward(first, last, chars)
        return text if len(text) <= chars else text[: text.rfind("\n", 0, chars) + 1 or chars]

    async def tail(self, first: int, last: int, chars: int) -> tuple[str, int]:
        """The lines up to `last` that fit, or the end of one; and how many of them are whole."""
        text = await self.backward(first, last, chars)
        if len(text) > chars:
            start = text.find("\n", len(text) - chars - 1, len(text) - 1) + 1
            if not start:
                return text[len(text) - chars :], 0
            text = text[start:]
        return text, count_lines(text)

    async def excerpt(self, first: int, last: int, max_chars: int) -> Excerpt:
        """The range whole if it fits, or else its head and tail round a notice."""
        text = await self.forward(first, last, max_chars)
        if len(text) <= max_chars and count_lines(text) >= last - first + 1:
            return Excerpt(text)
        return await self.ends(first, last, last, first, max_chars)

    async def ends(
        self,
        first: int,
        head_last: int,
        last: int,
        tail_first: int,
        max_chars: int,
        head_share: float = _HEAD_SHARE,
    ) -> Excerpt:
        """As much as fits of the lines up to `head_last`, and of those from `tail_first`."""
        has_notice = max_chars >= 2 * _ROOM_FOR_NOTICE
        room = max_chars - _ROOM_FOR_NOTICE * has_notice
        head = await self.head(first, head_last, int(room * head_share))
        omitted_first = first + head.count("\n")
        tail, whole = await self.tail(max(tail_first, omitted_first), last, room - len(head))
        omitted = last - whole - omitted_first + 1
        if not omitted:
            return Excerpt(head + tail)
        cut = (head and not head.endswith("\n")) or (tail and not whole)
        notice = f"[… {omitted} line{'s' * (omitted != 1)} omitted{' or cut' if cut else ''} …]\n"
        if head and not head.endswith("\n"):
            notice = f"\n{notice}"
        head += notice * has_notice
        return Excerpt(head + tail, omitted, omitted_first - 1, len(head))

    async def _stored(self, first: int, last: int, chars: int, *, backwards: bool) -> str:
        if first > last:
            return ""
        data = await self._history.read_lines(
            self._terminal_id, first, last, chars * _UTF8_WIDEST, backwards=backwards
        )
        return data.decode()

    def _from_tail(self, first: int, last: int) -> str:
        return "".join(self._tail[max(0, first - self.final - 1) : max(0, last - self.final)])


class _HiddenLines(Lines):
    """The same lines less their secrets, which are hidden before anything is cut to size."""

    def __init__(self, exact: Lines, hider: Hider) -> None:
        self._exact, self._hider = exact, hider
        self.final, self.settled, self.total = exact.final, exact.settled, exact.total

    @property
    def exact(self) -> Lines:
        return self._exact

    async def forward(self, first: int, last: int, chars: int) -> str:
        return await self._hidden(await self._exact.forward(first, last, chars), first)

    async def backward(self, first: int, last: int, chars: int) -> str:
        text = await self._exact.backward(first, last, chars)
        return await self._hidden(text, min(last, self.total) - count_lines(text) + 1)

    async def _hidden(self, text: str, first: int) -> str:
        if not text:
            return text
        chars = CONTEXT // _UTF8_WIDEST
        before = await self._exact.backward(1, first - 1, chars)
        after = await self._exact.forward(first + count_lines(text), self.total, chars)
        goes_on = not (after or text).endswith("\n")
        around = before[-CONTEXT:].encode(), after[:CONTEXT].encode() + CUT * goes_on
        return self._hider.part(around[0], text.encode(), around[1]).decode(errors="replace")
