"""What to do next, as data. The host never spells a call: each interface words it as its own."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Step:
    """A call that the caller may want to make next."""

    label: str
    """What it does, in a few plain words that fit on a button."""
    operation: str
    arguments: dict[str, Any] = field(default_factory=dict)
    needs: str | None = None
    """One more argument, whose value only the caller knows."""


Spelling = Callable[[Step], str | None]
"""A step as one interface takes it, or None if that interface cannot."""


def as_python(step: Step) -> str:
    given = [f"{name}={value!r}" for name, value in step.arguments.items()]
    if step.needs:
        given.append(f"{step.needs}=...")
    return f"client.{step.operation}({', '.join(given)})"


def distinct(steps: Iterable[Step]) -> list[Step]:
    return list({as_python(step): step for step in steps}.values())


def advice(steps: Iterable[Step], spell: Spelling) -> list[str]:
    """A line for each step, such as `Stop it: jupyter pty signal -t build`."""
    return [f"{step.label}: {call}" for step in steps if (call := spell(step))]
