"""A few records that go by their names, and are stored together as one document."""

import dataclasses
from collections.abc import Callable
from typing import Generic, Protocol, TypeVar

from jupyter_pty.errors import PtyError
from jupyter_pty.history import History
from jupyter_pty.host.shared.journal import Journal
from jupyter_pty.models import names


class _HasName(Protocol):
    name: str


Record = TypeVar("Record", bound=_HasName)


@dataclasses.dataclass(frozen=True)
class Kind(Generic[Record]):
    singular: str
    plural: str
    record: Callable[..., Record]


class Named(Generic[Record]):
    def __init__(self, kind: Kind[Record], history: History, journal: Journal) -> None:
        self._kind, self._history, self._journal = kind, history, journal
        stored = history.load_document(kind.plural) or []
        self.by_name: dict[str, Record] = {each["name"]: kind.record(**each) for each in stored}

    def in_order(self) -> list[Record]:
        return [self.by_name[name] for name in sorted(self.by_name)]

    def find(self, name: str) -> Record:
        if name not in self.by_name:
            raise PtyError(
                "not_found",
                f"There is no {self._kind.singular} {name[:100]!r}. "
                f"list_{self._kind.plural} shows them, and create_{self._kind.singular} adds one.",
            )
        return self.by_name[name]

    def check_free(self, name: str) -> None:
        names.check_name(name)
        if name in self.by_name:
            raise PtyError(
                "conflict",
                f"There is already a {self._kind.singular} {name!r}. "
                "Use it, remove it, or choose another name.",
            )

    def save(self, record: Record) -> None:
        self.by_name[record.name] = record
        self._store()

    def remove(self, name: str) -> None:
        del self.by_name[name]
        self._store()

    def _store(self) -> None:
        self._history.save_document(self._kind.plural, [*map(vars, self.by_name.values())])
        self._journal.touch(self._kind.plural)
