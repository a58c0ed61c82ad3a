"""Steps as a model can take them: a call of a listed tool, or a command to ask the user for."""

from collections.abc import Iterable

from jupyter_pty.errors import PtyError
from jupyter_pty.mcp.text import call, clipped
from jupyter_pty.mcp.tools import ToolSet
from jupyter_pty.models import Refusal
from jupyter_pty.ops.spelling import as_subcommand
from jupyter_pty.ops.table import OPERATIONS
from jupyter_pty.steps import Step, advice

_LONGEST_ERROR = 2000


def tool_advice(steps: Iterable[Step], tools: ToolSet = "default") -> list[str]:
    """A step whose tool is not listed is left out."""

    def spell(step: Step) -> str | None:
        operation = OPERATIONS[step.operation]
        if not operation.for_agents:
            return f"ask the user to run `{as_subcommand(step)}`"
        if not (operation.listed or tools == "all"):
            return None
        return call(step.operation, **step.arguments, **({step.needs: "…"} if step.needs else {}))

    return advice(steps, spell)


def explain(error: PtyError | Refusal, tools: ToolSet = "default") -> str:
    cause = f"{error.code}: {clipped(error.message, _LONGEST_ERROR)}"
    return "\n".join([cause, *(f"[{line}]" for line in tool_advice(error.steps, tools))])
