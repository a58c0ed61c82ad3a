"""The one error that every interface reports."""

from collections.abc import Mapping
from typing import Any, Literal

from jupyter_pty.steps import Spelling, Step, advice, as_python

Code = Literal["invalid", "forbidden", "not_found", "busy", "conflict", "limit", "unavailable"]

HTTP_STATUS: dict[Code, int] = {
    "invalid": 400,
    "forbidden": 403,
    "not_found": 404,
    "busy": 409,
    "conflict": 409,
    "limit": 413,
    "unavailable": 503,
}


class PtyError(Exception):
    """A refused or failed operation. The message names the cause, and no operation."""

    def __init__(self, code: Code, message: str, *steps: Step, argument: str | None = None) -> None:
        super().__init__(code, message)
        self.code: Code = code
        self.message = message
        self.steps = list(steps)
        self.argument = argument
        """The one at fault, which the message names in single quotes."""
        self.spell: Spelling = as_python

    def __str__(self) -> str:
        return self.worded(self.spell)

    def worded(self, spell: Spelling) -> str:
        return "\n  ".join([self.message, *advice(self.steps, spell)])

    @property
    def status(self) -> int:
        return HTTP_STATUS.get(self.code, 500)

    def to_json(self) -> dict[str, Any]:
        details = {"steps": [vars(step) for step in self.steps], "argument": self.argument}
        given = {name: value for name, value in details.items() if value}
        return {"code": self.code, "message": self.message, **given}

    @staticmethod
    def from_json(body: Mapping[str, Any]) -> "PtyError":
        steps = [Step(**step) for step in body.get("steps", ())]
        return PtyError(body["code"], body["message"], *steps, argument=body.get("argument"))
