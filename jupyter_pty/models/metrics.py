"""The numbers that commands printed."""

import math
from typing import Literal

Number = float | Literal["NaN", "Infinity", "-Infinity"]
"""JSON has no NaN or infinity, so those are words, which `float` reads."""


def as_number(value: float) -> Number:
    if math.isfinite(value):
        return value
    return "NaN" if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"
