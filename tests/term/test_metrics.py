"""Progress and metrics. bars.json is what real programs printed on a terminal of 100 by 24."""

import json
import math
import random
import re
from pathlib import Path

import pytest

from jupyter_pty.term.metrics.frames import FrameReader
from jupyter_pty.term.metrics.pairs import metrics_of
from jupyter_pty.term.metrics.progress import progress_of, reported_in
from jupyter_pty.term.metrics.table import MOST_NAMES, Table
from jupyter_pty.term.transcript import Transcript

BARS = json.loads((Path(__file__).parents[1] / "fixtures/bars.json").read_text())


def history_of(name):
    """Each progress that shows while the recording plays."""
    transcript, seen, output = Transcript(100, 24), [], b""
    for piece in re.split(r"(?=\r(?!\n))|(?<=\n)", BARS[name]["output"]):
        transcript.feed(piece.encode())
        output += piece.encode()
        if progress := progress_of(transcript.tail().splitlines(), output):
            seen.append(progress)
    return seen


def table_of(output, size=2**20, max_rows=10_000):
    transcript, reader, table = Transcript(100, 24), FrameReader(), Table(max_rows)
    for start in range(0, len(output), size):
        data = output[start : start + size]
        table.add(reader.read([(data, transcript.cursor_line, float(start))]))
        transcript.feed(data)
    table.add(reader.read([], is_end=True))
    return table


@pytest.mark.parametrize(
    ("name", "steps"),
    [
        *{"tqdm": 30, "tqdm-nested": 4, "rich": 10, "keras": 12}.items(),
        *{"lightning-rich": 8, "pytest": 4, "ninja": 5}.items(),
    ],
)
def test_progress_passes_through_every_step_and_never_goes_back(name, steps):
    seen = [round(each.fraction * steps, 6) for each in history_of(name)]
    assert seen == sorted(seen)
    assert set(seen) - {0} == set(range(1, steps + 1))


def test_pip_and_lightning_without_a_count_of_epochs():
    pip = history_of("pip")
    assert len({each.fraction for each in pip}) > 10 and pip[-1].fraction == 1
    assert any(each.eta == 1 for each in pip)
    assert {each.fraction for each in history_of("lightning")} == {0, 0.25, 0.5, 0.75, 1}


@pytest.mark.parametrize(
    ("text", "fraction", "eta"),
    [
        ("step 3/10 loss=0.5", 0.3, None),
        ("Step 1,500 of 3,000\nsaving", 0.5, None),
        ("Epoch 2/4, step 5/10", 0.375, None),
        ("epoch 2/4 loss=0.1", 0.5, None),
        ("Progress: 45%", 0.45, None),
        ("12.5% done, ETA 1:02:03", 0.125, 3723),
        ("Processing file 3/10", 0.3, None),
        ("Epoch 8/10 loss=0.1\nBest epoch: 3/10", 0.8, None),
        ("step 3/10 acc 93% 12:30:01", 0.3, None),
        ("step 3/10 ETA: 14:30:00 UTC", 0.3, None),
        ("Working ━━━━━╺━━━━━  45% 0:00:10", 0.45, 10),
        ("Working ━━━━━╺━━━━━  45% 0:00:05 0:00:10", 0.45, None),
        ("Epoch 0/0 ━━━━━╺━━━━━ 1/4 0:00:01 • 0:00:03 1it/s", 0.25, 3),
        ("[ 45%] Building C object a.o", 0.45, None),
        ("[1/8] a.o\nwarning\n[2/8] b.o\n[3/8] c.o", 0.375, None),
        ("10%\n20%\n30%", 0.3, None),
        ("Receiving objects:  45% (9/20)", 0.45, None),
        ("[##    ] 30%\n[###   ] 50%", 0.5, None),
        (" 10%|█   | 1/10 [00:01<00:09, 1it/s]\n 20%|██  | 2/10 [00:02<00:08, 1it/s]", 0.2, 8),
    ],
)
def test_progress_in_words(text, fraction, eta):
    assert progress_of(text.split("\n")) == (fraction, eta)


@pytest.mark.parametrize(
    "text",
    [
        BARS["coverage"]["output"],
        "Filesystem Size Used Avail Use% Mounted on\n/dev/sda1 50G 20G 30G 40% /",
        "3/10/2025 started\n[3/10/2025] started\n2025/3/10\nstep 3/10/2025",
        "accuracy: 93%\nCPU 45%\ntraining accuracy 93%\n0% packet loss\n3/10 tests failed",
        "|  0%   35C    P8    20W / 350W |    500MiB / 24576MiB |      7%      Default |",
        "Training accuracy: 45/50\nProcessing errors: 3/100\nTraining: 93.5% accuracy",
        "Mem [#####     ] 45%\n/dev/sda1 [=====.....] 45%\nCoverage: 85% complete",
        "[12/29] notes\n[12/30] notes\n[12/31] notes",
        "91.2%\n93.1%\n93.5%",
        "step 11/10\nstep 0/0\nProgress: 450%",
        "100%|████| 5/5 [00:01<00:00, 5it/s]\nnow training",
        "Downloading ━━━━━━━━━━ 70% 0:00:01\nCooking ━━━━━━━━━━ 10% 0:00:09",
    ],
)
def test_no_progress_in_other_text(text):
    assert progress_of(text.splitlines()) is None


def test_progress_reported_by_escape_sequence():
    assert reported_in(b"\x1b]9;4;1;10\x07\x1b]9;4;1;40\x1b\\").fraction == 0.4
    assert reported_in(b"\x1b]9;4;1;40\x07\x1b]9;4;0;0\x07") is None
    assert reported_in(b"\x1b]9;4;3;0\x07") is None


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (
            "step 3/10 loss=0.3 lr: 3e-4 acc = 93.5%",
            {"step": 3, "loss": 0.3, "lr": 3e-4, "acc": 93.5},
        ),
        ('{"a":1,"val":{"top5": -2.5},"b":Infinity}', {"a": 1, "val.top5": -2.5, "b": math.inf}),
        ("{'loss': tensor(0.5), 'lr': '1e-05', 'time': 2}", {"loss": 0.5, "lr": 1e-5, "time_": 2}),
        ("train loss: 0.2, val loss: 0.3.", {"train loss": 0.2, "val loss": 0.3}),
        ("step:10/100 train/loss:3.2 took=1.5s", {"step": 10, "train/loss": 3.2, "took": 1.5}),
        ("train:  45%|██ | 9/20 [00:01<00:02, 6.1it/s, loss=-inf]", {"loss": -math.inf}),
        ("at: 12:30:01 date: 2025-01-02 v=1.2.3 n: 1,234 id=3f2a mem: 3 GB level=info", {}),
        ("a.py:12: error at localhost:8080/?page=2 --lr=0.1 name=nancy", {}),
        ("Epoch 1/3", {}),
        ("INFO: 5 files, KeyError: 3, a/b.txt: 12, http://a/b;x=1#y=2 on localhost:8080.", {}),
        ("t=12 ms n: 1.2 M Date: 12 Jan 2024 loss=0,35", {}),
        ("Error: 0.12 w=3 h=4 min: 1", {"Error": 0.12, "w": 3, "h": 4, "min": 1}),
        ("Top-1 acc: 93.1 Top-5 acc: 99", {"Top-1 acc": 93.1, "Top-5 acc": 99}),
    ],
)
def test_metrics_of_a_line(line, expected):
    assert metrics_of(line) == expected


@pytest.mark.parametrize("size", [7, 2**20])
def test_overwritten_frames_count_however_the_output_is_split(size):
    def column(program, name):
        rows = table_of(BARS[program]["output"].encode(), size).rows()
        return [(line, values[name]) for _, line, values in rows if name in values]

    losses = {str(value) for _, value in column("tqdm", "loss")}
    assert losses == {"nan" if n == 18 else str(round(1 / n, 3)) for n in range(1, 31)}
    assert {line for line, _ in column("keras", "val_loss")} == {2, 4, 6}
    assert len(column("keras", "mae")) >= 12
    for program in ("lightning", "lightning-rich"):
        assert len(set(column(program, "train_loss"))) == 8


def test_a_full_screen_program_has_no_frames():
    output = b"a=1\r\n\x1b[?1049hb=2\r\nb=3\r\n\x1b[?1049lc=4"
    for size in (3, 100):
        assert [row[1:] for row in table_of(output, size).rows()] == [(1, {"a": 1}), (2, {"c": 4})]


def test_a_table_agrees_with_its_lines_and_thinning_keeps_the_spikes():
    chance = random.Random(0)
    lines = [f"top{n % 3}={chance.random()} loss={chance.uniform(1, 2):.3f}" for n in range(5000)]
    lines[7:9] = "Top-1 acc: 1 Top-5 acc: 2", "Top-2 acc: 1 Top-3 acc: 2"
    lines[1234], lines[2345], lines[3456] = "loss=99", "loss=nan", "loss=-7"
    output = "\r\n".join(lines).encode()
    assert str([row[2] for row in table_of(output).rows()]) == str([*map(metrics_of, lines)])
    thinned = table_of(output, 10_000, max_rows=100)
    kept = [line for _, line, _ in thinned.rows()]
    assert 30 < len(kept) <= 100 and thinned.total_rows == 5000
    assert {1, 1235, 2346, 3457, 5000} <= set(kept)


def test_names_are_bounded():
    table = table_of(b"".join(b"name%d=1\r\n" % n for n in range(1000)))
    assert len(table.names) == MOST_NAMES and table.has_more_names
