"""The words other than `run`, help and completion."""

from jupyter_pty.ops.table import OPERATIONS
from tests.notebook.kernels import LIVE


def test_a_bare_word_shows_a_table_and_an_assigned_one_gives_its_result(kernel):
    kernel.run("%pty new '<b>old'\n%pty run true")
    cell = kernel.run("%pty list")
    assert [line.split()[0] for line in cell.text.splitlines()] == [
        "NAME",
        "<b>old",
        kernel.terminal,
    ]
    assert "&lt;b&gt;old" in cell.data["text/html"]
    assert kernel.run("terminals = %pty list").outputs == []
    assert kernel.value("terminals[0].name") == "<b>old"


def test_search_highlights_its_hits(kernel):
    kernel.run("%pty run printf 'a <i>%s z\\n' needle")
    html = kernel.run("%pty search -i '<I>NEEDLE'").data["text/html"]
    assert 'font-weight:bold">&lt;i&gt;needle</span> z' in html


def test_a_later_cell_answers_a_question(kernel):
    kernel.run("%pty run --timeout 0.5 read -p 'Go? ' a; echo got $a", stdin=False)
    kernel.run("%pty wait --until waiting_input")
    kernel.run("%pty send yes\nr = %pty wait --until finished")
    assert kernel.value("r.full_output()") == "Go? yes\ngot yes\n"


def test_open_shows_a_whole_terminal(kernel, client):
    client.run_command("echo $((6 * 7))", "other")
    cell = kernel.run("%pty open other")
    payload = cell.data[LIVE]
    assert (payload["terminal"], payload["command_id"]) == (client.list_terminals()[0].id, None)
    assert "\n42\n" in cell.text


def test_open_gives_a_widget_where_there_is_no_extension(vs_code):
    assert "application/vnd.jupyter.widget-view+json" in vs_code.run("%pty open").data


def test_a_checkpoint_leaves_its_screen_and_can_be_compared_and_restored(kernel):
    kernel.run(r"%pty run printf '\e[31m%s\e[0m\n' red")
    html = kernel.run("%pty checkpoint first --note '<all well>'").data["text/html"]
    assert ">red</span>" in html and "checkpoint first" in html and "&lt;all well&gt;" in html
    kernel.run("%pty run export K=7")
    assert "+ K=7" in kernel.run("%pty diff first").text
    restored = " ".join(kernel.run("%pty restore first").text.split())
    assert restored.startswith("Started ") and "not rolled back" in restored
    assert len(restored) < 300


def test_what_changes_something_says_so_in_a_line_or_two(kernel):
    lines = "new t --env K=hush,status t,copy t,configure t --pinned,resize t --cols 90,restart t,"
    lines += "start -t t sleep 99,recording t,watch x --label w,remove-watch w,post-event x,kill t"
    for line in lines.split(","):
        text = kernel.run(f"%pty {line}").text
        assert 0 < len(text.splitlines()) <= 3 and "hush" not in text and "None" not in text, text


def test_an_error_gives_the_magic_to_type(kernel):
    kernel.run("%pty run -t t --timeout 0 sleep 99")
    error = kernel.fail("%pty run -t t true").error
    (shown,) = error["traceback"]
    assert "client." not in shown + error["evalue"]
    kernel.run(shown.partition("Stop it: ")[2].splitlines()[0])
    kernel.run("%pty wait -t t\n%pty run -t t true")
    assert "Bad --limit" in kernel.fail("%pty search x --limit 0").error["evalue"]


def test_help_names_every_word(kernel):
    reply = kernel.reply(kernel.start("%pty?").id)
    page = reply["payload"][0]["data"]["text/plain"]
    for operation in OPERATIONS.values():
        assert f" {operation.subcommand} " in page
        assert kernel.run(f"%pty help {operation.subcommand}").text.startswith(
            f"%pty {operation.subcommand}"
        )
    assert "--ignore-case" in kernel.run("%pty search --help").text


def test_other_lines_that_end_in_a_question_mark_still_ask_for_help(kernel):
    reply = kernel.reply(kernel.start("len?").id)
    assert "number of items" in reply["payload"][0]["data"]["text/plain"]


def test_completion(kernel, client):
    client.create_terminal("train-big")
    client.add_checkpoint("epoch one", "train-big")
    kernel.run("learning_rate = 1")
    (kernel.folder / "unusual.txt").touch()
    for typed, completed in {
        "%pty sea": "%pty search",
        "x = 1\nr = %pty remove-c": "x = 1\nr = %pty remove-checkpoint",
        "%pty run --back": "%pty run --background",
        "%pty run --no-check -t train-": "%pty run --no-check -t train-big",
        "%%pty -t tr": "%%pty -t train-big",
        "%pty run --var learn": "%pty run --var learning_rate",
        "%pty run cat unus": "%pty run cat unusual.txt",
        "%pty open ": "%pty open train-big",
        "%pty search x --ign": "%pty search x --ignore-case",
        "%pty screen --format h": "%pty screen --format html",
        "%pty diff -t train-big e": "%pty diff -t train-big 'epoch one'",
    }.items():
        assert kernel.complete(typed) == [completed]
