"""Do an agent's tasks with jupyter-pty and its peers, and print the calls and tokens of each."""

import argparse
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from benchmarks.agents.contenders import CONTENDERS
from benchmarks.agents.driver import Driver
from benchmarks.agents.project import furnish, make_project
from benchmarks.agents.tasks import TASKS, Place
from benchmarks.agents.tokens import count_tokens
from benchmarks.figures import Missing, Setting
from benchmarks.remote import own_sshd
from benchmarks.rigs import clean_environment, need


class Cost(NamedTuple):
    calls: int
    tokens: int

    def __str__(self) -> str:
        return f"{self.calls} / {self.tokens:,}"


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.agents", description=__doc__)
    parser.add_argument("tasks", nargs="*", help=f"any of {', '.join(TASKS)}; default: all")
    parser.add_argument("--only", action="append", choices=CONTENDERS, help="default: all")
    parser.add_argument("--runs", type=int, default=1, help="of each; the cheapest counts")
    parser.add_argument("--show", action="store_true", help="print every call and reply")
    options = parser.parse_args()
    if unknown := [task for task in options.tasks if task not in TASKS]:
        parser.error(f"there is no task {unknown[0]!r}; the tasks are {', '.join(TASKS)}")
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    try:
        _compare(options.tasks or [*TASKS], options.only or [*CONTENDERS], options)
    except Missing as reason:
        raise SystemExit(f"The benchmark cannot run: {reason}.") from None


def _compare(tasks: list[str], names: list[str], options: argparse.Namespace) -> None:
    for program in ("git", "vim", "make", "curl"):
        need(program)
    _print_row("Calls / tokens", names)
    _print_row("---", ["---"] * len(names))
    costs: dict[str, list[Cost]] = {name: [] for name in names}
    tool_lists = {}
    for task in tasks:
        for name in names:
            runs = [_do(task, name, options.show) for _ in range(options.runs)]
            costs[name].append(min(map(_cost, runs)))
            tool_lists[name] = runs[0][0].tool_list
        _print_row(TASKS[task][0], [costs[name][-1] for name in names])
    _print_row("All", [Cost(*map(sum, zip(*costs[name], strict=True))) for name in names])
    _print_row("Tokens of the tool list", [f"{count_tokens([tool_lists[n]]):,}" for n in names])


def _do(task: str, contender: str, show: bool) -> list[Driver]:
    agents: list[Driver] = []
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="bench")))
        env = clean_environment(home) | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        project = make_project(home, env)
        if task == "ssh":
            _start_sshd(stack, home)
        start_agent = CONTENDERS[contender](stack, env, project)

        def another_agent() -> Driver:
            agents.append(start_agent())
            return agents[-1]

        try:
            TASKS[task][1](another_agent(), Place(project, another_agent))
        finally:
            for call in (call for agent in agents if show for call in agent.calls):
                print(f"{contender}> {call.written}\n{call.read[:3000]}\n")
    return agents


def _start_sshd(stack: ExitStack, home: Path) -> None:
    """On loopback, as the host `far` of the file `ssh`."""
    (far := home / "far").mkdir()
    furnish(far)
    options = stack.enter_context(own_sshd(Setting(far, [], 1)))
    (home / "ssh").write_text(
        f"Host far\nHostName 127.0.0.1\nPort {options[options.index('-p') + 1]}\n"
        f"IdentityFile {far}/key\nIdentityAgent none\nUserKnownHostsFile {far}/known\n"
    )


def _cost(agents: list[Driver]) -> Cost:
    calls = [call for agent in agents for call in agent.calls]
    return Cost(len(calls), count_tokens([text for c in calls for text in (c.written, c.read)]))


def _print_row(heading: str, cells: list[object]) -> None:
    print(f"| {' | '.join(map(str, [heading, *cells]))} |", flush=True)


main()
