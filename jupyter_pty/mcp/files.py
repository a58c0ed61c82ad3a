"""Replies about exports, imports and recordings."""

import json
from collections.abc import Mapping
from typing import Any

from jupyter_pty.mcp.text import Reply, call, clipped, counted, one_line
from jupyter_pty.models import Exported, ImportReview, Recording


def exported_reply(exported: Exported) -> Reply:
    written = f"{exported.format}, {exported.bytes:,} bytes"
    status = f"Exported {exported.terminal} to {clipped(exported.path, 1000)} ({written})"
    return Reply(status, "", notice(exported.notice))


def review_reply(review: ImportReview) -> Reply:
    rows = []
    for profile in review.profiles:
        starts = {"in": profile.cwd, "shell": profile.shell, "program": profile.program}
        facts = [f"{word} {one_line(value)}" for word, value in starts.items() if value]
        rows.append(f"{profile.kind} {one_line(profile.name)}: {', '.join(facts)}")
        rows += [f"  ${one_line(name)}={one_line(value)}" for name, value in profile.env.items()]
        rows += [f"  at start: `{one_line(each)}`" for each in profile.startup_commands]
    return Reply(
        f"The profiles with which {review.terminal} could start",
        "\n".join(rows),
        notice(review.notice),
    )


def recording_reply(recording: Recording, arguments: Mapping[str, Any]) -> Reply:
    began = recording.frames[0].time if recording.frames else 0
    rows = [
        f"{frame.time - began:.3f} "
        + (f"resized to {frame.size}" if frame.size else json.dumps(frame.text, ensure_ascii=False))
        for frame in recording.frames
    ]
    notes = ["For plain text, use read_output. For a page that fits, give max_bytes=4000"]
    if recording.next_offset is not None:
        same = {"terminal": recording.terminal, "command_id": arguments.get("command_id")}
        notes.append(f"Next page: {call('read_recording', **same, offset=recording.next_offset)}")
    status = f"{counted(len(rows), 'frame')} of {recording.terminal}, each after so many seconds"
    return Reply(status, "\n".join(rows), tuple(notes))


def notice(text: str) -> tuple[str, ...]:
    return (clipped(text, 1000),) if text else ()
