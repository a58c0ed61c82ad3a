"""The one error that every interface reports."""

from typing import Literal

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
    """A refused or failed operation. The message names the cause and says what to do next."""

    def __init__(self, code: Code, message: str) -> None:
        super().__init__(code, message)
        self.code: Code = code
        self.message = message

    def __str__(self) -> str:
        return self.message

    @property
    def status(self) -> int:
        return HTTP_STATUS.get(self.code, 500)

    def to_json(self) -> dict[str, str]:
        return {"code": self.code, "message": self.message}
