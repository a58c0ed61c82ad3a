"""The ids that a client makes for itself, so that it can repeat a `run_command`.

A caller's own id means something only within one terminal. These are unique everywhere.
"""

import os

_PREFIX = "auto-"


def new_request_id() -> str:
    return _PREFIX + os.urandom(12).hex()


def is_unique(request_id: object) -> bool:
    return isinstance(request_id, str) and request_id.startswith(_PREFIX)
