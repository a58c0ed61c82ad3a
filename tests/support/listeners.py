"""Programs that listen to the tty: builds that only take keys, and a menu that does ask."""

import re
import shlex
import sys

_KEYS = "import os, select, subprocess, sys, threading, time, tty; tty.setcbreak(0)"
_LISTEN = "threading.Thread(target=os.read, args=(0, 1), daemon=True).start()"
_BEGIN, _END = "printf 'building ... '", "echo trained; exit 3"


def python(*lines):
    return shlex.join([sys.executable, "-c", "\n".join(lines)])


def _python_build(*lines):
    begin = "print('building ... ', end='', flush=True)"
    return python(_KEYS, begin, *lines, "print('trained'); os._exit(3)")


def _node_build(work):
    listen = "process.stdin.setRawMode(true).resume(); process.stdout.write('building ... ')"
    end = "const end = () => { console.log('trained'); process.exit(3) }"
    return shlex.join(["node", "-e", f"{listen}; {end}; {work}"])


def _script(shell, text):
    return shlex.join([shell, "-c", f"{_BEGIN}; {text}; {_END}"])


# Each prints `building ... trained` and ends with 3, having left its cursor as a prompt would.
BUILDS = {
    "a loop that polls": _python_build("select.select([0], [], [], 0.7)"),
    "a thread, beside a child": _python_build(_LISTEN, "subprocess.run(['sleep', '0.7'])"),
    "a thread, beside a timer": _python_build(_LISTEN, "threading.Event().wait(0.7)"),
    "the main thread, beside a worker": _python_build(
        "end = lambda: (time.sleep(0.7), print('trained'), os._exit(3))",
        "threading.Thread(target=end).start(); os.read(0, 1)",
    ),
    "a pipe from a child": _python_build(
        "child = subprocess.Popen(['sleep', '0.7'], stdout=subprocess.PIPE)",
        "select.select([0, child.stdout], [], [])",
    ),
    "node, with a timer": _node_build("setTimeout(end, 700)"),
    "node, with a child": _node_build("child_process.exec('sleep 0.7', end)"),
    "read -t": _script("bash", "read -t 0.7 -n1"),
    "read -t, by an alarm": _script("bash4.4", "for i in 1 2 3 4; do read -t 0.4 -n1; done"),
    "a timed tty": _script("sh", "stty -icanon min 0 time 7; head -c1; stty icanon"),
    "a subshell": _script("sh", "head -c1 </dev/tty & sleep 0.7; kill $!"),
}


def slower(name):
    """One of the builds, taking long enough for a client that looks only now and then."""
    return re.sub(r"(?<= )0\.7\b", "1.5", BUILDS[name])


def full_screen_build(seconds):
    return _python_build(
        r"print('\033[?1049h', end='', flush=True)",
        f"select.select([0], [], [], {seconds})",
        r"print('\033[?1049l', end='')",
    )


# As `npm create vite` does, it redraws only what changes, and folds a question once it is answered.
MENU = python(
    _KEYS,
    r"""
def ask(question, choices):
    at = 0
    print(f"\033[?25l? {question}")
    while True:
        for index, choice in enumerate(choices):
            print("\033[K" + ("> " if index == at else "  ") + choice)
        key = os.read(0, 3)
        print(f"\033[{len(choices)}A", end="")
        if key == b"\n":
            print(f"\033[A\033[J{question}: {choices[at]}\033[?25h")
            return
        at += 1

ask("Framework", ["Vanilla", "Vue", "React"])
ask("Variant", ["TypeScript", "JavaScript"])
os.system("stty sane")
""",
)
