"""Metrics, plots and times, through a real shell."""

import csv
import json
import math
import subprocess
import sys
import time
from datetime import datetime, timedelta
from xml.etree import ElementTree

import pytest

from jupyter_pty import Client, PtyError
from jupyter_pty.caller import Caller
from jupyter_pty.host.metrics import sweeps
from jupyter_pty.host.output.times import instant
from jupyter_pty.models import Metrics
from tests.support.hosts import eventually

BAR = r"printf '\r%s loss=%s' 10% 0.9 20% nan 30% -inf 40% 0.2; echo"


def cli(*words):
    return subprocess.check_output([sys.executable, "-m", "jupyter_pty", *words], text=True)


def test_rows_hold_overwritten_frames_and_stay_valid_in_json_and_csv(client, shell):
    first = shell.run(f"N=5; {BAR}").command_id
    second = shell.run("echo 'lr is 7, loss: 3e-4'").command_id
    rows = client.read_metrics(shell.name, command_id=first).rows
    assert str([row["loss"] for row in rows]) == "[0.9, nan, -inf, 0.2]"
    assert set(rows[0]) == {"time", "line", "loss"} and 0 <= time.time() - rows[0]["time"] < 600
    assert shell.transcript().splitlines()[rows[1]["line"] - 1].startswith("40% loss=0.2")

    client.kill_terminal(shell.name)
    whole = client.read_metrics(shell.name)
    assert whole.names == ["loss"]
    assert [row["command_id"] for row in whole] == [first] * 4 + [second]
    assert str(client.read_metrics(command_ids=[first, second])) == str(whole)
    assert (
        client.read_metrics(shell.name, pattern=r"lr is (?P<lr>\d+)", command_id=second)[0]["lr"]
        == 7
    )
    with pytest.raises(PtyError, match="named group"):
        client.read_metrics(shell.name, pattern="lr")

    as_json = json.loads(cli("metrics", shell.name, "--json"), parse_constant=pytest.fail)
    assert [row["loss"] for row in as_json["rows"]][1:3] == ["NaN", "-Infinity"]
    table = csv.DictReader(cli("metrics", shell.name, "--csv").splitlines())
    assert [row["loss"] for row in table] == ["0.9", "NaN", "-1e999", "0.2", "0.0003"]


def test_an_agent_reads_no_secret_as_a_number(client, shell):
    shell.start(env={"API_TOKEN": "8472619305184726"})
    shell.run("echo pin=$API_TOKEN loss=1")
    assert client.read_metrics(shell.name).names == ["pin", "loss"]
    with Client(caller=Caller.here("agent")) as agent:
        assert agent.read_metrics(shell.name).names == ["loss"]
        assert not agent.read_metrics(shell.name, pattern=r"pin=(?P<start>\d{4})")


def test_a_plot_has_the_latest_sweep_labelled_by_what_differs(client, shell, tmp_path):
    (tmp_path / "train.sh").write_text('for n in 1 2 3; do echo "step $n loss=$2"; done')
    shell.run("echo loss=5")
    for lr in ("0.1", "0.1", "nan"):
        shell.run(f"sh {tmp_path}/train.sh --lr {lr} --seed 1")
    shell.run(f"sh {tmp_path}/train.sh --lr 1 --seed 1 '<b>'")
    shell.run("ls")
    plot = client.plot_metrics(picture=True)
    assert (plot.metric, plot.axis, plot.curves[0].x) == ("loss", "step", [1, 2, 3])
    labels = ["--lr 0.1", "--lr nan", "--lr 1 '<b>'"]
    assert [curve.label for curve in plot.curves] == labels
    assert math.isnan(plot.curves[1].values[0])
    assert set(labels) < set(ElementTree.fromstring(plot.picture).itertext())
    assert "--lr nan\t!!!\tnan" in cli("plot", "loss")

    shell.run("seq -f loss=%g 20000; echo rare=3; seq -f loss=%g 20000")
    assert [curve.values for curve in client.plot_metrics("rare").curves] == [[3]]
    assert client.plot_metrics("absent").curves == []


def test_a_label_does_not_repeat_a_variable():
    commands = ["train 1 --wd=3", "train 2 --wd=4"]
    assert sweeps.labels(commands, [{"lr": "1"}, {"lr": "2"}]) == ["lr=1 --wd=3", "lr=2 --wd=4"]


def test_a_watch_fires_once_on_a_frame_that_was_drawn_over(client, shell):
    watch = client.add_watch(r"loss=nan\b", shell.name, regex=True)
    shell.run(BAR)
    shell.run(r"printf '\rloss=%s' nan nan nan; echo")
    shell.run(r"printf 'a\nloss=nan\n\033[2Ab\nloss=0.5\n'")
    shell.run(r"printf '\033[?1049h\rloss=nan\r\033[?1049l\rloss=nano\r'")
    events = [each for each in client.list_events(kind="watch") if each.watch == watch.id]
    events = [each for each in events if each.action == "matched"]
    assert [each.text for each in events] == ["20% loss=nan", "loss=nan", "loss=nan"]
    lines = shell.transcript().splitlines()
    assert [lines[each.line - 1][:8] for each in events] == ["40% loss", "loss=nan", "loss=0.5"]


def test_a_job_in_the_background_is_watched_read_and_waited_for(client, shell, tmp_path):
    wait = "until [ -e {0}/{1} ]; do sleep 0.02; done".format
    (tmp_path / "job").write_text(f"{wait(tmp_path, 'go')}; {BAR}; {wait(tmp_path, 'end')}")
    shell.run("PS1='nan> '")
    client.add_watch("nan", shell.name)
    job = shell.run(f"sh {tmp_path}/job &").command_id
    assert client.wait_for_jobs([shell.name], timeout=0.2).pending == [job]
    for cols in (70, 60, 50):
        client.resize_terminal(shell.name, cols=cols, rows=20)
    (tmp_path / "go").touch()

    def matches():
        return [each.text for each in client.list_events(kind="watch") if each.action == "matched"]

    eventually(matches)
    assert matches() == ["20% loss=nan"]
    (tmp_path / "end").touch()
    assert not client.wait_for_jobs([shell.name], timeout=20).timed_out


def test_a_background_job_has_its_metrics_and_a_picture_has_no_private_run(client, shell):
    job = shell.run("(sleep 0.1; echo Epoch: 1 Loss: 0.5; sleep 99) &").command_id
    eventually(lambda: client.read_metrics(command_id=job).names == ["Epoch", "Loss"])
    client.create_terminal("unrecorded", record=False)
    client.run_command("echo Loss: 9", "unrecorded")

    def drawn(**how):
        return [curve.values for curve in client.plot_metrics(**how).curves]

    assert drawn(picture=True) == [[0.5]]
    assert drawn() == drawn(picture=True, terminal="unrecorded") == [[9]]


def test_rows_as_a_data_frame():
    pytest.importorskip("pandas")
    rows = [{"time": 86400.5, "line": 2, "loss": -math.inf}, {"time": 86401, "line": 3, "lr": 0.1}]
    frame = Metrics(rows=rows, names=["loss", "lr"], total_rows=2, more_names=False).to_pandas()
    assert list(frame.columns) == ["time", "line", "loss", "lr"]
    assert frame.time[0].isoformat() == "1970-01-02T00:00:00.500000+00:00"
    assert str(frame.loss.tolist()) == "[-inf, nan]"


def test_a_watch_added_under_a_full_screen_program_sees_none_of_it(client, shell, gate):
    shell.run(rf"printf '\033[?1049h'; {gate.command}; printf '\rnan\r\033[?1049l'", timeout=0)
    eventually(lambda: client.read_screen(shell.name).alternate)
    client.add_watch("nan", shell.name)
    gate.open()
    shell.wait(until="finished")
    assert sum(watch.matches for watch in client.list_watches(shell.name)) == 0


def test_reading_with_times_and_from_a_time(client, shell, gate):
    running = shell.run(f"echo early; {gate.command}; echo late; seq 100", timeout=0)
    shell.wait("^early", regex=True)
    between = time.time()
    gate.open()
    shell.wait(until="finished")
    read = client.read_output(command_id=running.command_id, times=True)
    assert len(read.times) == 102 and read.times[0] < between + 0.001 < read.times[1] + 0.002
    later = client.read_output(shell.name, since_time=read.times[1], head=1)
    assert later.text == "late\n"
    assert client.read_output(shell.name, since_time=between + 600).text == ""
    clock = f"{datetime.fromtimestamp(read.times[1]):%Y-%m-%d %H:%M:%S}"
    assert f"\n{clock} late\n" in cli("read", shell.name, "--since-time", "10m", "--times")
    assert cli("search", "^late", "--regex", "--times").startswith(f"{clock} {shell.name}:")


def test_a_time_of_day_is_the_latest_one():
    now = datetime.now()
    for text, hour, minute in [
        ("3 am", 3, 0),
        ("12am", 0, 0),
        ("3:15PM", 15, 15),
        ("23:59", 23, 59),
    ]:
        at = datetime.fromtimestamp(instant(text))
        assert (at.hour, at.minute) == (hour, minute)
        assert now - timedelta(hours=25) < at <= datetime.now()
    assert instant("2026-03-01T03:00Z") == 1772334000
    for text in ("soon", "25:00", "13pm"):
        with pytest.raises(PtyError, match="is no time"):
            instant(text)
