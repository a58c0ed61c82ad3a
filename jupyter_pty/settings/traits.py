"""Traits that take a value as people type it, such as `yes`, `2GB` or `10 min`."""

import math
import re
from collections.abc import Mapping
from typing import Any, NoReturn, TypeVar

from traitlets import TraitError, TraitType

Value = TypeVar("Value")

_QUANTITY = re.compile(r"((?:\d[\d_]*\.?\d*|\.\d+)(?:e[+-]?\d+)?) *([a-z]*)")
_NEVER = ("never", "off", "none", "inf", "infinity")
_SWITCH = dict.fromkeys(("yes", "y", "on", "true", "1"), True)
_SWITCH |= dict.fromkeys(("no", "n", "off", "false", "0"), False)
_BYTES = {"b": 1} | {
    prefix + ending: base**power
    for power, prefix in enumerate("kmgt", 1)
    for ending, base in (("", 1000), ("b", 1000), ("i", 1024), ("ib", 1024))
}
_SECONDS = {
    name: seconds
    for names, seconds in (
        ("ms", 0.001),
        ("s sec secs second seconds", 1),
        ("min mins minute minutes", 60),
        ("h hr hrs hour hours", 3600),
        ("d day days", 86_400),
        ("w week weeks", 7 * 86_400),
        ("mo month months", 30 * 86_400),
        ("y year years", 365 * 86_400),
    )
    for name in names.split()
}


class _Typed(TraitType[Value, Any]):
    expected: str

    def from_string(self, s: str) -> Any:
        return s

    def validate(self, obj: object, value: object) -> Value:
        # An env file hands on its quotes, and one from Windows its carriage returns.
        return self.parse(str(value).strip().strip("\"'").lower())

    def parse(self, text: str) -> Value:
        raise NotImplementedError

    def refuse(self) -> NoReturn:
        raise TraitError(f"{self.name} must be {self.expected}.")

    def amount(self, text: str, units: Mapping[str, float], least: float, most: float) -> float:
        """In the unit of a bare number, which `units` has under the empty name."""
        found = _QUANTITY.fullmatch(text)
        if found is None or found[2] not in units:
            self.refuse()
        amount = float(found[1].replace("_", "")) * units[found[2]] / units[""]
        return amount if least <= amount <= most else self.refuse()


class Switch(_Typed[bool]):
    expected = "yes or no"

    def parse(self, text: str) -> bool:
        return _SWITCH[text] if text in _SWITCH else self.refuse()


class Choice(_Typed[str | None]):
    def __init__(self, *choices: str, help: str) -> None:
        super().__init__(None, allow_none=True, help=help)
        self._choices, self.expected = choices, " or ".join(choices)

    def parse(self, text: str) -> str | None:
        return text if text in self._choices else None if text == "none" else self.refuse()


class Count(_Typed[int]):
    def __init__(self, default: int, *, least: int, most: int, help: str) -> None:
        super().__init__(default, help=help)
        self._bounds, self.expected = (least, most), f"a whole number from {least} to {most}"

    def parse(self, text: str) -> int:
        count = self.amount(text, {"": 1}, *self._bounds)
        return int(count) if count.is_integer() else self.refuse()


class Megabytes(_Typed[int]):
    expected = "a size of at least 1 MB: a number in MB, or one with its unit, as in 2GB"

    def parse(self, text: str) -> int:
        return round(self.amount(text, _BYTES | {"": 10**6}, 1, 10**12))


class Seconds(_Typed[float]):
    def __init__(self, default: float, *, least: float = 0, help: str) -> None:
        """Where 0 is allowed, it stands for never."""
        super().__init__(default, help=help)
        self._least = least
        self.expected = f"a number in seconds from {least} up, a time such as 10min, or never"

    def parse(self, text: str) -> float:
        if text in _NEVER:
            return math.inf if self._least else 0
        return self.amount(text, _SECONDS | {"": 1, "m": 60}, self._least, math.inf)


class Days(_Typed[float]):
    """`m` is no unit here: read as minutes, `3m` would erase three months of history."""

    expected = "a number in days up to a million, a time such as 12h or 2w, or never"

    def parse(self, text: str) -> float:
        return 0 if text in _NEVER else self.amount(text, _SECONDS | {"": 86_400}, 0, 10**6)
