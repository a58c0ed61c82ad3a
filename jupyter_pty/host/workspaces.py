"""Workspaces."""

from dataclasses import dataclass, field

from jupyter_pty.errors import PtyError
from jupyter_pty.host.services import Services


@dataclass(kw_only=True)
class WorkspaceRecord:
    name: str
    env: dict[str, str] = field(default_factory=dict)
    cwd: str | None = None
    shell: str | None = None
    startup_commands: list[str] = field(default_factory=list)
    sandbox: str | None = None


class Workspaces:
    def __init__(self, services: Services) -> None:
        self._services = services
        stored = services.history.load_document("workspaces") or []
        self.by_name = {each["name"]: WorkspaceRecord(**each) for each in stored}

    def find(self, name: str) -> WorkspaceRecord:
        if name not in self.by_name:
            raise PtyError("not_found", f"There is no workspace {name[:100]!r}.")
        return self.by_name[name]

    def save(self, record: WorkspaceRecord) -> None:
        self.by_name[record.name] = record
        self._services.history.save_document("workspaces", [*map(vars, self.by_name.values())])
        self._services.journal.touch("workspaces")
