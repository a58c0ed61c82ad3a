"""The values of the terminals' secret variables, so that they can be hidden wherever they show.

A value is kept in memory alone. History has a salted digest of it, by which a later host still
knows it in old output.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from jupyter_pty.caller import Caller
from jupyter_pty.history.records import TerminalRecord
from jupyter_pty.secrets.hider import Hider
from jupyter_pty.secrets.values import Digest, Digests, Needle, needles_of

_MOST_NEEDLES = 1000
"""For one terminal, in which a script may set a new token every minute."""


@dataclass
class _Known:
    sandbox: str | None
    forgotten: list[Digest]
    """Those of an earlier host whose values this one has not met."""
    needles: dict[bytes, Needle] = field(default_factory=dict)
    values: dict[str, str] = field(default_factory=dict)


class KnownSecrets:
    def __init__(self) -> None:
        self._by_terminal: dict[str, _Known] = {}
        self._by_sandbox: dict[str | None, tuple[dict[bytes, Needle], Digests]] = {}

    def learn(self, record: TerminalRecord, env: Mapping[str, str]) -> None:
        """Note those of the variables that are secrets. The caller saves the record."""
        known = self._by_terminal.get(record.id)
        needles = needles_of(env)
        if known is None:
            if not needles and not record.secret_digests:
                return
            stored = [Digest(*each) for each in record.secret_digests]
            known = self._by_terminal[record.id] = _Known(record.sandbox, stored)
            self._by_sandbox.clear()
        for needle in needles:
            known.values[needle.name] = env[needle.name]
            if needle.text in known.needles:
                continue
            known.needles[needle.text] = needle
            if len(known.needles) > _MOST_NEEDLES:
                del known.needles[next(iter(known.needles))]
            if stored := [each for each in known.forgotten if each.matches(needle.text)]:
                known.forgotten.remove(stored[0])
            else:
                digests = [*record.secret_digests, list(Digest.of(needle))]
                record.secret_digests = digests[-_MOST_NEEDLES:]
            self._by_sandbox.clear()

    def learn_address(self, url: str) -> None:
        """A notifier's, which belongs to no terminal. Any part of it may be the secret one."""
        text = url.encode(errors="replace")
        known = self._by_terminal.setdefault("notifiers", _Known(None, []))
        known.needles[text] = Needle("notifier", text, 0, len(text))
        self._by_sandbox.clear()

    def forget(self, record: TerminalRecord) -> None:
        self._by_terminal.pop(record.id, None)
        self._by_sandbox.clear()

    def latest_value(self, terminal_id: str, name: str) -> str | None:
        known = self._by_terminal.get(terminal_id)
        return known.values.get(name) if known else None

    def hider(self, caller: Caller) -> Hider:
        """One terminal may print another's secret, or the caller's.

        A confined agent gets only its sandbox's, or a marker would confirm a guess at any other.
        """
        if caller.sandbox not in self._by_sandbox:
            known = [k for k in self._by_terminal.values() if caller.sandbox in (None, k.sandbox)]
            self._by_sandbox[caller.sandbox] = (
                {text: needle for each in known for text, needle in each.needles.items()},
                Digests(digest for each in known for digest in each.forgotten),
            )
        needles, digests = self._by_sandbox[caller.sandbox]
        own = needles_of(caller.env) if caller.sandbox is None else []
        return Hider([*needles.values(), *(n for n in own if n.text not in needles)], digests)

    def shown_to(self, caller: Caller, message: Any) -> Any:
        """A reply or a stream's message, as it may leave the host."""
        return message if caller.sees_secrets else self.hider(caller).within(message)
