"""Where each far keeper is. It is stored, so that a host finds them again after a reboot."""

from dataclasses import dataclass, field

from jupyter_pty.history import History

_DOCUMENT = "far_keepers"


@dataclass(kw_only=True)
class Address:
    name: str
    sandbox: str
    """The sandbox's id."""
    machine: str = ""
    folder: str = ""
    process: list[int] | None = None
    """Its pid and start time there. None before it has been reached."""
    job: str | None = None
    """Slurm's id for it."""
    released: list[str] = field(default_factory=list)
    """The terminals that it has yet to be told to end and forget."""


class Addresses:
    def __init__(self, history: History) -> None:
        self._history = history
        self.all = [Address(**each) for each in history.load_document(_DOCUMENT) or ()]

    def save(self, address: Address) -> None:
        self.all = [each for each in self.all if each is not address] + [address]
        self._store()

    def remove(self, address: Address) -> None:
        self.all = [each for each in self.all if each is not address]
        self._store()

    def _store(self) -> None:
        self._history.save_document(_DOCUMENT, [*map(vars, self.all)])
