"""The stdio transport's own reading and writing of pipes."""

import subprocess
import sys

ECHO = """
import asyncio
from jupyter_pty.mcp.pipes import standard_pipes

async def main():
    with standard_pipes() as (lines, output):
        async for line in lines:
            print("stray", flush=True)
            await output.write(f"<{line}>")

asyncio.run(main())
"""


def test_lines_of_any_length_pass_whole_and_stray_prints_stay_off_the_wire():
    lines = ["short", "", "日本" * 100_000, "no line end"]
    sent = b"\xff" + "\n".join(lines).encode()
    done = subprocess.run([sys.executable, "-c", ECHO], input=sent, capture_output=True)
    assert done.stdout.decode() == "<\ufffd" + "><".join(lines) + ">"
    assert done.stderr == b"stray\n" * len(lines)
