"""Records as JSON."""

import json

import pydantic_core


def as_json(fields: dict[str, object]) -> str:
    """Each commit stores records, and this is ten times as fast as `json.dumps`."""
    try:
        return pydantic_core.to_json(fields, fallback=vars).decode()
    except ValueError:  # A file's name that is not UTF-8 has surrogates.
        return json.dumps(fields, default=vars)
