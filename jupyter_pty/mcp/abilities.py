"""What a client has declared that it can show to its person."""

from dataclasses import dataclass
from typing import Any

APP_TYPE = "text/html;profile=mcp-app"


@dataclass(frozen=True)
class Abilities:
    opens_links: bool = False
    """URL elicitation."""
    shows_apps: bool = False
    """MCP Apps."""

    @classmethod
    def declared(cls, capabilities: Any) -> "Abilities":
        opens_links = shows_apps = False
        match capabilities:
            case {"elicitation": {"url": dict()}}:
                opens_links = True
        match capabilities:
            case {"extensions": {"io.modelcontextprotocol/ui": {"mimeTypes": list(types)}}}:
                shows_apps = APP_TYPE in types
        return cls(opens_links, shows_apps)

    @classmethod
    def of_session(cls, session_id: str) -> "Abilities":
        letters = session_id.partition(":")[2]
        return cls("l" in letters, "a" in letters)

    @property
    def suffix(self) -> str:
        """For a session's id. Over HTTP nothing else remembers the handshake."""
        letters = "l" * self.opens_links + "a" * self.shows_apps
        return letters and f":{letters}"
