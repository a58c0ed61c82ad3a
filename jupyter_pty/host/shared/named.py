"""A few records that go by their names, and are stored together as one document."""

from typing import Generic, Protocol, TypeVar

from jupyter_pty.errors import PtyError
from jupyter_pty.history import History
from jupyter_pty.host.shared.journal import Journal
from jupyter_pty.models import names
from jupyter_pty.steps import Step


class _HasName(Protocol):
    name: str


Record = TypeVar("Record", bound=_HasName)


class Named(Generic[Record]):
    def __init__(
        self, singular: str, plural: str, record: type[Record], history: History, journal: Journal
    ) -> None:
        self._singular, self._plural = singular, plural
        self._history, self._journal = history, journal
        stored = history.load_document(plural) or []
        self.by_name: dict[str, Record] = {each["name"]: record(**each) for each in stored}

    def in_order(self) -> list[Record]:
        return [self.by_name[name] for name in sorted(self.by_name)]

    def find(self, name: str) -> Record:
        if name not in self.by_name:
            raise PtyError(
                "not_found",
                f"There is no {self._singular} {name[:100]!r}.",
                Step(f"List the {self._plural}", f"list_{self._plural}"),
            )
        return self.by_name[name]

    def check_free(self, name: str) -> None:
        names.check_name(name)
        if name in self.by_name:
            raise PtyError(
                "conflict",
                f"There is already a {self._singular} {name!r}. "
                "Use it, remove it, or choose another name.",
            )

    def save(self, record: Record) -> None:
        self.by_name[record.name] = record
        self._store()

    def remove(self, name: str) -> None:
        del self.by_name[name]
        self._store()

    def _store(self) -> None:
        self._history.save_document(self._plural, [*map(vars, self.by_name.values())])
        self._journal.touch(self._plural)
