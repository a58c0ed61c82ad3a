"""Output that is shown on a person's own terminal, or made into a page."""

from html.parser import HTMLParser

from tests.cli.person import Person
from tests.security.hostile import HOSTILE


class Markup(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.attributes = set(), set()
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attributes)


def test_the_cli_passes_on_no_clipboard_write_and_no_script_link(client, tmp_path):
    (tmp_path / "hostile").write_text(HOSTILE)
    words = ("run -t t 'cat hostile; (exit 3)'", "read -t t", "screen -t t --format ansi")
    ann = Person("; ".join(f'jupyter-pty {each}; echo "[$?]"' for each in words))
    try:
        ann.status()
    finally:
        ann.child.close(force=True)
    assert ann.received.count(b"the end") == 3 and b"[3]" in ann.received
    assert b"\x1b]52" not in ann.received and "\x9d".encode() not in ann.received
    assert b"script:" not in ann.received.lower()


def test_a_page_made_of_it_has_no_markup_of_its_own(client, tmp_path):
    (tmp_path / "hostile").write_text(HOSTILE)
    assert client.run_command("cat hostile; (exit 3)", "t").exit_code == 3
    client.export_terminal("t", "page.html")
    for page in (client.read_screen("t", format="html").text, (tmp_path / "page.html").read_text()):
        markup = Markup(page)
        assert "the end" in page
        assert not markup.tags & {"img", "a", "script"}
        assert not markup.attributes & {"onerror", "href", "src"}
