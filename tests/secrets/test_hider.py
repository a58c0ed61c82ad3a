"""What is hidden in a text, and what is left as it is."""

import itertools
import json
import re
import shlex
import string
import sysconfig
import textwrap
import uuid
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jupyter_pty.secrets import is_secret
from jupyter_pty.secrets.hider import Hider, edited
from jupyter_pty.secrets.values import Digest, Digests, needles_of
from tests.support.made_up import GITHUB, KEY, KEY_ROWS, PASSWORD, URL, VALUE, leaked, signs

ROOT = Path(__file__).parents[2]
HEX = "0123456789abcdef"


def knowing(**env):
    return Hider(needles_of(env))


@pytest.mark.parametrize(
    ("lead", "secret", "label"),
    [
        ("", GITHUB, "GitHub token"),
        ("x=", "github_pat_" + signs(22) + "_" + signs(59), "GitHub token"),
        ("${T:-", "hf_" + signs(34), "Hugging Face token"),
        ("\\n", "sk-ant-api03-" + signs(90), "Anthropic key"),
        ("'", "sk-proj-" + signs(120), "API key"),
        ("", "AKIA" + signs(16, string.ascii_uppercase), "AWS key"),
        ("aws_secret_access_key = ", signs(40), "AWS key"),
        ("", "xoxb-12345-" + signs(30), "Slack token"),
        ("", f"eyJ{signs(20)}.eyJ{signs(50)}.{signs(43)}", "JWT"),
        ("> Authorization: Bearer ", signs(40), "authorization"),
        ("http://localhost:8888/lab?token=", signs(48, HEX), "URL token"),
        ("https://hooks.slack.com/services/", f"T0/B0/{signs(24)}", "webhook"),
    ],
)
def test_tokens_of_known_shapes(lead, secret, label):
    assert Hider().text(f"{lead}{secret} ok\n") == f"{lead}[hidden: {label}] ok\n"


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("https://user:pw@host", "https://user:[hidden: URL password]@host"),
        ("https://a@b.org:pw@host", "https://a@b.org:[hidden: URL password]@host"),
        ("redis://:p@ss#1@host:6379/0", "redis://:[hidden: URL password]@host:6379/0"),
        (f"https://{VALUE}@host/x", "https://[hidden: URL login]@host/x"),
        (f"https://{VALUE}:x-oauth-basic@host", "https://[hidden: URL login]@host"),
    ],
)
def test_logins_in_urls(url, shown):
    assert Hider().text(url) == shown == Hider().text(shown)


@pytest.mark.parametrize(
    "text",
    [
        KEY,
        json.dumps({"private_key": KEY}),
        "\n".join(f"id_rsa:{n}:{row}" for n, row in enumerate(KEY.split("\n"))),
        "\n".join(KEY.split("\n")[:10]) + "\n$ ls\n",
        "$ tail key\n" + "\n".join(KEY.split("\n")[-10:]),
    ],
    ids=["pem", "json", "grep", "head", "tail"],
)
def test_private_keys_keep_their_lines(text):
    hidden = Hider().text(text)
    assert not leaked(hidden)
    assert "[hidden: private key]" in hidden
    assert hidden.count("\n") == text.count("\n")
    assert hidden.count("$ ") == text.count("$ ")


def test_ordinary_text_is_unchanged():
    env = {"MAX_TOKENS": "512", "SORT_KEY": "created_at", "DB_PASSWORD": "postgres", "PASS": "1"}
    texts = [
        f"{signs(64, HEX)} {uuid.UUID(int=7**45)} sha512-{signs(86)}== MAX_TOKENS=512 created_at",
        "postgresql://db:5432/x ssh://git@host/x https://ada@host https://[::1]:80/@x",
        'f"https://{user}:{password}@{host}" https://u:${TOKEN}@h https://u:%s@h',
        "http://localhost:8000\nada@host:~$ hf_hub_download task-" + signs(40),
        "the models are in ~/hf_cache\ndata\nmodels\nnotebooks\nscripts\nsources\nweights\n",
        "ASIA" + signs(56, string.ascii_uppercase),
        f'BEGIN = "{KEY[:27]}"\ndef load_pem_private_key(): ...\nEND = "{KEY[-25:]}"',
        KEY.replace("PRIVATE", "PUBLIC"),
    ]
    locks = [ROOT / "constraints.txt", *ROOT.glob("labextension/package-lock.json")]
    source = Path(sysconfig.get_path("stdlib")).glob("*.py")
    for text in texts + [path.read_text(errors="replace") for path in (*locks, *source)]:
        assert knowing(**env).text(text) == text


def test_a_value_is_found_as_programs_quote_it():
    value = 'it\'s\\a "long" $ecret'
    forms = [value, repr(value), json.dumps(value), "'" + value.replace("'", "'\\''") + "'"]
    for form in forms:
        assert knowing(MY_SECRET=value).text(form).strip("'\"") == "[hidden: MY_SECRET]"
    assert shlex.split(forms[-1]) == [value]


def test_a_short_or_stock_value_is_hidden_only_after_its_name():
    hider = knowing(DB_PASSWORD="postgres", PIN_SECRET="1234")
    assert hider.text('postgres 1234 DB_PASSWORD=postgres PIN_SECRET="1234"') == (
        'postgres 1234 DB_PASSWORD=[hidden: DB_PASSWORD] PIN_SECRET="[hidden: PIN_SECRET]"'
    )


def test_of_an_address_only_the_secret_part_is_hidden():
    hider = knowing(INDEX=URL, ALERT_WEBHOOK=f"https://example.org/{VALUE}")
    assert hider.text(f"{URL} {PASSWORD} https://example.org/{VALUE} https://example.org/") == (
        "https://ada:[hidden: INDEX]@example.org/simple [hidden: INDEX] "
        "https://example.org/[hidden: ALERT_WEBHOOK] https://example.org/"
    )


def test_a_variables_name_wins_over_a_shapes():
    assert knowing(GH_TOKEN=GITHUB).text(GITHUB) == "[hidden: GH_TOKEN]"


@pytest.mark.parametrize("width", [20, 27, 38])
def test_wrapped_by_a_program(width):
    rows = [*textwrap.wrap(f"{VALUE}={GITHUB}", width), "next"]
    hidden = knowing(A_TOKEN=VALUE).text("\n".join(rows))
    assert not leaked(hidden, size=4)
    assert hidden.endswith("\nnext")
    boxed = "\n".join(f"│ {row} │" for row in textwrap.wrap(VALUE, width))
    assert not leaked(knowing(A_TOKEN=VALUE).text(boxed), size=4)


def test_pieces_beside_a_cut():
    text = f"{VALUE[:20]}… …{VALUE[9:]} '{VALUE[:12]}...{VALUE[-12:]}' {GITHUB[:30]}… {URL[:24]}…"
    assert not leaked(knowing(A_TOKEN=VALUE).text(text), size=4)


def test_a_screen_wraps_anything_and_may_begin_inside_a_secret():
    rows = [VALUE[10:], *re.findall(".{1,30}", f"pip-index={URL} sk-proj-{signs(80)}"), "$ "]
    hidden = knowing(A_TOKEN=VALUE).screen("\n".join(rows))
    assert not leaked(hidden, [VALUE, PASSWORD, signs(80)], size=5)
    assert hidden.endswith("\n$ ")


@given(st.sampled_from([VALUE, GITHUB, URL, KEY]), st.data())
def test_coloured_and_split_anywhere(secret, data):
    raw = f"a {secret} z".replace("\n", "\r\n")
    places = st.lists(st.integers(0, len(raw)), max_size=8)
    for at in sorted(data.draw(places), reverse=True):
        raw = raw[:at] + "\x1b[31m" + raw[at:]
    borders = [0, *sorted(data.draw(places)), len(raw)]
    pieces = [raw[a:b].encode() for a, b in itertools.pairwise(borders)]
    forgotten = Digests(map(Digest.of, needles_of({"A_TOKEN": VALUE})))
    for hider in (knowing(A_TOKEN=VALUE), Hider((), forgotten)):
        hidden = b"".join(map(edited, pieces, hider.edits(b"", pieces, b""))).decode()
        assert hidden.count("\x1b[31m") == raw.count("\x1b[31m")
        assert re.sub(r"\x1b\[31m|\r", "", hidden) == hider.text(f"a {secret} z")
        assert not leaked(hidden, [VALUE, GITHUB, PASSWORD, *KEY_ROWS], size=6)


@pytest.mark.parametrize(
    "variable",
    [
        *("HF_TOKEN=x", "GITHUBTOKEN=x", "WANDB_API_KEY=x", "OPENAI_KEY=x", "PGPASSWORD=1234"),
        *("API_TOKENS=a,b", "COSMOS_PRIMARY_KEY=x", f"AWS_SECRET_ACCESS_KEY=/{VALUE}/a"),
        *("PIP_EXTRA_INDEX_URL=https://a/ https://t0k3n@host", "DB=postgres://a:b@host"),
        *("ALERT_WEBHOOK=https://host/x", f"NOTIFY=https://hooks.slack.com/services/{VALUE}"),
        *(f"GH={GITHUB}", f"DEPLOY={KEY}", f"KEY={VALUE}", "SSHPASS=x", "DB_PW=x"),
    ],
    ids=lambda variable: variable.partition("=")[0],
)
def test_secret_variables(variable):
    assert is_secret(*variable.split("=", 1))


@pytest.mark.parametrize(
    "variable",
    [
        *("MAX_TOKENS=512", "MAX_NEW_TOKENS=9", "SORT_KEY=name", "PRIMARY_KEY=id", "KEY=name"),
        *("TOKENIZERS_PARALLELISM=x", "EOS_TOKEN=</s>", "HF_TOKEN_PATH=/x", "USE_TOKEN=true"),
        *("GOOGLE_APPLICATION_CREDENTIALS=/srv/a/b.json", "SSH_KEY=~/.ssh/id", "HF_TOKEN="),
        *("REMOTE=ssh://git@host/x", "SSH_AUTH_SOCK=/tmp/x", "PWD=/", "WEBHOOK_PORT=80"),
        *("TOKEN_URL=https://host/oauth/token", "KEY_COLUMN=customer_id", "SECRET_ARN=arn:aws:x"),
        *("HF_HUB_DISABLE_IMPLICIT_TOKEN=1", "GOOGLE_APPLICATION_CREDENTIALS=keys/b.json"),
        "PROMPT_COMMAND=history -a; pwd=$(pwd)",
    ],
)
def test_other_variables(variable):
    assert not is_secret(*variable.split("=", 1))


@pytest.mark.parametrize(
    "template",
    [
        "host=db user=ada password={}",
        "Driver=x;Server=db;Uid=ada;Pwd={};",
        "AccountName=ada;AccountKey={};EndpointSuffix=core.windows.net",
        "-Xmx1g -Ddb.password={}",
    ],
)
def test_a_connection_strings_password_is_hidden_whole_and_alone(template):
    value = template.format(VALUE)
    assert knowing(DB=value).text(f"DB={value}, or {VALUE}") == "DB=[hidden: DB], or [hidden: DB]"
