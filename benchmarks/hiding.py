"""What is hidden in text that holds no real secret: python benchmarks/hiding.py"""

import platform
import subprocess
import sysconfig
import time
from pathlib import Path

from jupyter_pty.secrets.hider import Hider

ROOT = Path(__file__).parents[1]


def report(title: str, paths: list[Path]) -> None:
    hider, size, count, seconds = Hider(), 0, 0, 0.0
    for path in paths:
        data = path.read_bytes()
        began = time.process_time()
        spans = hider.find(data)
        seconds += time.process_time() - began
        size, count = size + len(data), count + len(spans)
        for start, _, label in spans:
            line = data.count(b"\n", 0, start) + 1
            print(f"  {path}:{line}: {label}")
    print(f"{title}: {count} in {len(paths):,} files of {size / 1e6:.1f} MB, in {seconds:.2f} s")


def main() -> None:
    source = Path(sysconfig.get_path("stdlib")).rglob("*.py")
    title = f"The standard library of Python {platform.python_version()}"
    report(title, sorted(path for path in source if "site-packages" not in path.parts))
    listing = ["git", "ls-files", "constraints.txt", "*package-lock.json"]
    locks = subprocess.check_output(listing, cwd=ROOT, text=True).split()
    report("Lock files", [ROOT / name for name in locks])


if __name__ == "__main__":
    main()
