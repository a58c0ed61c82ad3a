"""Files to import, and what to compare a terminal by."""

import gzip
import json
from pathlib import Path

import pytest

from jupyter_pty import PtyError

VERSION_1 = Path(__file__).parents[1] / "fixtures/bundle-v1.pty.gz"


def json_lines(*values):
    return "".join(json.dumps(value) + "\n" for value in values).encode()


def cast(*events, version=2, **header):
    size = {"width": 20, "height": 4} if version == 2 else {"term": {"cols": 20, "rows": 4}}
    return json_lines({"version": version, **size, **header}, *events)


def bundle(*records, lines=0, size=0, terminal=None, **header):
    start = {"format": "jupyter-pty-bundle", "version": 1, "created": 1e9, **header}
    end = {"type": "end", "lines": lines, "bytes": size, "cols": 20, "rows": 4}
    end |= {"last_activity": 1e9, "records": len(records)}
    return json_lines(start | {"terminal": {"name": "made", **(terminal or {})}}, *records, end)


def records_of(path):
    return [json.loads(line) for line in gzip.decompress(Path(path).read_bytes()).splitlines()]


def imported(client, content, name="file"):
    Path(name).write_bytes(content)
    return client.import_terminal(name)


def refusal(call, *arguments, **options):
    with pytest.raises(PtyError) as refused:
        call(*arguments, **options)
    return refused.value


def text_of(client, terminal):
    return client.read_output(terminal, since=0, max_chars=10**8).text


def contents(client, terminal):
    """All that a copy must share with its original."""

    def anonymous(result):
        return {
            name: value for name, value in vars(result).items() if name not in ("id", "terminal")
        }

    commands = client.list_commands(terminal, limit=1000)
    recording = client.read_recording(terminal, max_bytes=2**22)
    checkpoints = client.list_checkpoints(terminal)
    return {
        "transcript": text_of(client, terminal),
        "recording": (recording.frames, recording.markers, recording.end),
        "commands": [anonymous(each) for each in commands],
        "outputs": [
            client.read_output(command_id=each.id, raw=raw).text
            for each in commands
            for raw in (False, True)
        ],
        "checkpoints": [anonymous(each) for each in checkpoints],
        "since": [
            [command.command for command in client.diff_checkpoints(each.id).commands]
            for each in checkpoints
        ],
    }
