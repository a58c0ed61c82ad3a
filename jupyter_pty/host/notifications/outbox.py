"""What one notifier has yet to send, and when. No I/O, and no clock.

- All that happens to one job while its notice is held makes one message.
- A notice says where its text is and holds none, so what is erased or deleted is never sent.
- After a burst, one message a minute goes out, with all that is due folded into it.
"""

from dataclasses import asdict, dataclass, field, replace
from typing import Any

from jupyter_pty.models import NotificationKind

_BURST = 10
_BETWEEN_MESSAGES = 60.0
_MOST_NOTICES = 200
_MOST_TOLD = 500
_SAME_STORY = 60.0
"""Seconds after a message in which only a failure or a question of that job is news."""
_REMINDER = 3600.0
_LONGEST_PAUSE = 300.0
_PATIENCE = 86_400.0


@dataclass(frozen=True, kw_only=True)
class Fact:
    kind: NotificationKind
    due: float
    cause: str = ""
    event_id: int | None = None
    """The event of a watch."""


@dataclass(kw_only=True)
class Notice:
    subject: str
    """A job, or a sandbox."""
    terminal_id: str
    private: bool
    command_id: int | None = None
    last_line: int = 0
    facts: dict[str, Fact] = field(default_factory=dict)
    """Each by its topic, which is its kind or, for a watch, that watch."""
    tries: int = 0
    retry_at: float = 0

    @property
    def due(self) -> float:
        return max(self.retry_at, min(fact.due for fact in self.facts.values()))


class Outbox:
    def __init__(self, stored: dict[str, Any] | None = None) -> None:
        stored = stored or {"notices": [], "told": {}, "left_out": 0, "free_at": 0}
        self.notices: dict[str, Notice] = {}
        for each in stored["notices"]:
            facts = {topic: Fact(**fact) for topic, fact in each["facts"].items()}
            self.notices[each["subject"]] = Notice(**each | {"facts": facts})
        self.left_out: int = stored["left_out"]
        """Notices for which there was no room. The next message counts them."""
        self._told: dict[str, dict[str, float]] = stored["told"]
        self._told_in_private: dict[str, dict[str, float]] = {}
        self._free_at: float = stored["free_at"]
        """When a whole burst may be sent again."""

    def for_the_disk(self) -> dict[str, Any]:
        notices = [asdict(each) for each in self.notices.values() if not each.private]
        counts = {"left_out": self.left_out, "free_at": self._free_at}
        return {"notices": notices, "told": self._told, **counts}

    def add(self, new: Notice, now: float) -> bool:
        """Whether any of it is news."""
        notice = self.notices.get(new.subject)
        facts = {
            topic: fact
            for topic, fact in new.facts.items()
            if self._is_news(new, topic, fact, now)
            if not (notice and topic in notice.facts and fact.kind in ("watch", "disconnected"))
        }
        if not facts:
            return False
        if notice is None:
            if len(self.notices) >= _MOST_NOTICES:
                self.left_out += not self.notices.pop(next(iter(self.notices))).private
            notice = self.notices[new.subject] = replace(new, facts={})
        notice.facts, notice.last_line = notice.facts | facts, new.last_line
        return True

    def withdraw(self, subject: str, *kinds: NotificationKind) -> bool:
        """These are over, so they are not sent, and would be news again."""
        for told in (self._told, self._told_in_private):
            if "disconnected" in kinds:
                told.pop(subject, None)
        if (notice := self.notices.get(subject)) is None:
            return False
        self._keep(notice, {t: fact for t, fact in notice.facts.items() if fact.kind not in kinds})
        return True

    def next_due(self) -> float:
        first = min(each.due for each in self.notices.values())
        return max(first, self._free_at - (_BURST - 1) * _BETWEEN_MESSAGES)

    def ready(self, now: float) -> list[list[Notice]]:
        """Copies of the notices of each message that is to go now."""
        if not self.notices or now < self.next_due():
            return []
        due = [replace(n) for n in self.notices.values() if n.tries or n.due <= now]
        allowed = _BURST - max(0, self._free_at - now) / _BETWEEN_MESSAGES
        return [due] if len(due) > allowed or self.left_out else [[each] for each in due]

    def sent(self, notices: list[Notice], left_out: int, now: float) -> None:
        self._free_at = max(self._free_at, now) + _BETWEEN_MESSAGES
        self.left_out -= left_out
        for sent in notices:
            told = self._told_in_private if sent.private else self._told
            told[sent.subject] = told.pop(sent.subject, {}) | dict.fromkeys(sent.facts, now)
            if len(told) > _MOST_TOLD:
                del told[next(iter(told))]
            if notice := self.notices.get(sent.subject):
                notice.tries, notice.retry_at = 0, 0
                later = {
                    topic: fact
                    for topic, fact in notice.facts.items()
                    if sent.facts.get(topic) != fact and self._is_news(notice, topic, fact, now)
                }
                self._keep(notice, later)

    def failed(self, notices: list[Notice], now: float) -> None:
        for notice in filter(None, (self.notices.get(each.subject) for each in notices)):
            notice.retry_at = now + min(2.0 ** min(notice.tries, 10), _LONGEST_PAUSE)
            notice.tries += 1
            if all(now > fact.due + _PATIENCE for fact in notice.facts.values()):
                self.left_out += not self.notices.pop(notice.subject).private

    def _keep(self, notice: Notice, facts: dict[str, Fact]) -> None:
        notice.facts = facts
        if not facts:
            del self.notices[notice.subject]

    def _is_news(self, notice: Notice, topic: str, fact: Fact, now: float) -> bool:
        told = (self._told_in_private if notice.private else self._told).get(notice.subject, {})
        if fact.kind in ("failed", "waiting"):
            return True
        if fact.kind == "disconnected":
            return topic not in told
        if any(now < time + _SAME_STORY for time in told.values()):
            return False
        if topic not in told or fact.kind == "finished":
            return True
        # A loss that has become NaN stays so, and says it on every line.
        is_once = fact.kind == "watch" and notice.command_id is not None
        return not is_once and now >= told[topic] + _REMINDER
