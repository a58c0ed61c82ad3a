"""The tasks, each written once for all contenders. What it learns comes from the replies."""

import re
import subprocess
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from benchmarks.agents.driver import Driver, Key
from benchmarks.agents.project import BUILD_ERROR
from benchmarks.figures import check


@dataclass(frozen=True)
class Place:
    project: Path
    another_agent: Callable[[], Driver]

    def subjects(self) -> list[str]:
        log = subprocess.check_output(["git", "log", "--format=%s"], cwd=self.project, text=True)
        return log.splitlines()


def fix_a_test(agent: Driver, place: Place) -> None:
    failed = agent.run("pytest -q")
    check(failed.exit_code == 1 and "test_of_two" in failed.text, "the failure was not shown")
    check("len(values) + 1" in agent.run("cat stats.py").text, "the source was not shown")
    fixed = agent.run("sed -i 's/ + 1//' stats.py && pytest -q")
    check(fixed.exit_code == 0 and "2 passed" in fixed.text, "the test still fails")


def probe_a_server(agent: Driver, place: Place) -> None:
    port = re.findall(r"port (\d+)", agent.start_beside("python serve.py", "Listening"))[-1]
    check("healthy" in agent.run(f"curl -s 127.0.0.1:{port}/health").text, "no answer")
    check("Stopped" in agent.stop_beside().text, "the server did not stop")


def rebuild_on_change(agent: Driver, place: Place) -> None:
    check("6 bytes" in agent.start_beside("python watch.py", "Built"), "no first build")
    agent.run("echo world >> page.txt")
    check("12 bytes" in agent.wait_beside("Built"), "no second build")
    check("Stopped" in agent.stop_beside().text, "the watcher did not stop")


def debug_in_pdb(agent: Driver, place: Place) -> None:
    agent.open("python -m pdb stats.py", r"\(Pdb\)")
    agent.type("break 3", Key.Enter, awaited="Breakpoint 1")
    agent.type("continue", Key.Enter, awaited="-> return total")
    agent.type("p total, len(values)", Key.Enter, awaited=r"\(18, 3\)")
    check(agent.type("quit", Key.Enter, awaited=None).exit_code == 0, "pdb did not end")


def commit_in_vim(agent: Driver, place: Place) -> None:
    (place.project / "notes").write_text("c\n")
    agent.open("git commit -a", "Please enter the commit message")
    ended = agent.type("iRewrite the notes", Key.Escape, ":wq", Key.Enter, awaited=None)
    check((ended.exit_code, place.subjects()[0]) == (0, "Rewrite the notes"), "no commit")


def rebase(agent: Driver, place: Place) -> None:
    agent.open("git rebase -i HEAD~2", r"pick \w+ (# )?Mend a typo")
    agent.type("jcwsquash", Key.Escape, ":wq", Key.Enter, awaited="combination of 2 commits")
    ended = agent.type("cGAdd the notes", Key.Escape, ":wq", Key.Enter, awaited=None)
    check((ended.exit_code, place.subjects()) == (0, ["Add the notes", "Begin"]), "no rebase")


def answer_a_scaffolder(agent: Driver, place: Place) -> None:
    agent.open("python create.py", "Project name:")
    agent.type("shop", Key.Enter, awaited="React")
    agent.type(Key.Down, Key.Down, Key.Enter, awaited="JavaScript")
    check(agent.type(Key.Enter, awaited=None).exit_code == 0, "the scaffolder did not end")
    check((place.project / "shop.txt").read_text() == "React TypeScript", "the wrong choices")


def find_a_build_error(agent: Driver, place: Place) -> None:
    built = agent.run("make")
    check(built.exit_code == 2, "the build's failure was not shown")
    check(BUILD_ERROR in built.text or BUILD_ERROR in agent.search("error:"), "no error found")


def interrupt_a_hang(agent: Driver, place: Place) -> None:
    check("database lock" in agent.run_for("python migrate.py", 3), "no output")
    check("in take_lock" in agent.interrupt().text, "no traceback")


def work_over_ssh(agent: Driver, place: Place) -> None:
    agent.open("ssh -F ../ssh far", r"\$( |$)")
    check(agent.run_far("mkdir -p run && cd run").exit_code == 0, "no folder")
    job = agent.run_far("sleep 3; echo trained in $(basename $PWD) $((6 * 7)); (exit 3)")
    check(job.exit_code == 3 and "trained in run 42" in job.text, "the job's result was not shown")
    agent.log_out()


def look_round_at_once(agent: Driver, place: Place) -> None:
    facts = {
        "pwd": "/project",
        "ls": "stats.py",
        "git log --oneline": "Mend a typo",
        "wc -l stats.py": "7 stats.py",
    }
    for result, fact in zip(agent.run_at_once([*facts]), facts.values(), strict=True):
        check(result.exit_code == 0 and fact in result.text, f"{fact} was not shown")


def two_agents(agent: Driver, place: Place) -> None:
    other = place.another_agent()
    with ThreadPoolExecutor() as pool:
        slow = pool.submit(agent.run, "./check", cwd="api")
        while not ((place.project / "started").exists() or slow.done()):
            time.sleep(0.05)
        web = other.run("./check", cwd="web")
    check(web.exit_code == 0 and "web is clean" in web.text, "the second has the wrong result")
    api = slow.result()
    check(api.exit_code == 1 and "2 faults" in api.text, "the first has the wrong result")


TASKS = {
    "test": ("Fix a failing test", fix_a_test),
    "server": ("Start a server, probe it, stop it", probe_a_server),
    "watch": ("Await a watcher's next build", rebuild_on_change),
    "pdb": ("Debug in pdb", debug_in_pdb),
    "commit": ("Write a commit message in vim", commit_in_vim),
    "rebase": ("Squash in an interactive rebase", rebase),
    "menu": ("Answer a scaffolder's menus", answer_a_scaffolder),
    "build": ("Find one error in 5,000 lines", find_a_build_error),
    "hang": ("Interrupt a job that hangs", interrupt_a_hang),
    "ssh": ("Run a job in an ssh session", work_over_ssh),
    "parallel": ("Four commands at once", look_round_at_once),
    "two": ("Two agents in one folder", two_agents),
}
