import pytest

from jupyter_pty.errors import PtyError
from jupyter_pty.term.keys import encode_keys, encode_text


@pytest.mark.parametrize(
    ("names", "sent"),
    [
        ("Enter return C-m", "\r"),
        ("Escape Esc C-[ ^[", "\x1b"),
        ("Backspace BSpace C-?", "\x7f"),
        ("C-c c-C ctrl+c Control-C ^C", "\x03"),
        ("C-Space C-@ ^2", "\0"),
        ("M-x alt+x", "\x1bx"),
        ("C-M-x M-C-x", "\x1b\x18"),
        ("M-Enter", "\x1b\r"),
        ("M--", "\x1b-"),
        ("S-Tab shift+tab BTab", "\x1b[Z"),
        ("Up UP ArrowUp up_arrow", "\x1b[A"),
        ("C-Left", "\x1b[1;5D"),
        ("C-S-End", "\x1b[1;6F"),
        ("PageDown PgDn NPage page_down", "\x1b[6~"),
        ("S-Delete S-DC", "\x1b[3;2~"),
        ("F1", "\x1bOP"),
        ("S-F4", "\x1b[1;2S"),
        ("F5", "\x1b[15~"),
        ("F12", "\x1b[24~"),
        ("G S-g", "G"),
        ("^", "^"),
        ("é", "é"),
    ],
)
def test_names(names, sent):
    for name in names.split():
        assert encode_keys([name], application_cursor=False) == sent.encode(), name


def test_application_cursor_changes_only_unmodified_cursor_keys():
    sent = encode_keys(["Up", "Home", "C-Up", "PageUp"], application_cursor=True)
    assert sent == b"\x1bOA\x1bOH\x1b[1;5A\x1b[5~"


@pytest.mark.parametrize("name", ["", "Entre", "C-", "F13", "C-é", ":wq", "Hyper-x"])
def test_an_unknown_key_is_named_with_the_valid_forms(name):
    with pytest.raises(PtyError, match="PageDown") as raised:
        encode_keys(["Enter", name], application_cursor=False)
    assert raised.value.code == "invalid"
    assert repr(name) in raised.value.message


def test_newlines_are_sent_as_returns():
    assert encode_text("é\tb\nc\r\nd\r", bracketed_paste=False) == "é\tb\rc\rd\r".encode()


def test_a_paste_cannot_end_itself():
    sent = encode_text("a\x1b[201~b\x1b[2\x1b[201~01~c\n", bracketed_paste=True)
    assert sent == b"\x1b[200~abc\r\x1b[201~"


def test_no_text_is_no_paste():
    assert encode_text("", bracketed_paste=True) == b""


def test_half_a_character_is_refused():
    with pytest.raises(PtyError, match="D83D"):
        encode_text("a\ud83d", bracketed_paste=False)
