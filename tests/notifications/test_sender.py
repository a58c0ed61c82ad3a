"""A job's text stays text in each service."""

import email
import re

import pytest
from apprise.plugins import discord, slack, telegram

from jupyter_pty.host.notifications.sender import answers
from tests.support.webhooks import Mailbox, Webhook

TEXT = "<!channel> <@123> @everyone ```\n*bold* [a](http://b) <b>c</b> &amp;"


def send(url):
    service, problem = answers(url, [("failed", "a_b_ failed", TEXT, "http://lab/?pty=t")])
    assert problem is None
    return service


@pytest.fixture
def hook(monkeypatch):
    with Webhook() as hook:
        monkeypatch.setattr(slack.NotifySlack, "webhook_url", hook.url)
        monkeypatch.setattr(discord.NotifyDiscord, "notify_url", hook.url)
        monkeypatch.setattr(telegram.NotifyTelegram, "notify_url", f"{hook.url}/")
        yield hook


def is_one_block(text):
    return text.count("```") == 2 and text.endswith("\n```\nhttp://lab/?pty=t")


def test_chats_get_no_mention_and_no_markup(hook):
    assert send("slack://T1234/B1234/abcdefgh?format=markdown") == "Slack"
    assert send(f"discord://{'1' * 18}/{'a' * 64}?format=markdown") == "Discord"
    assert send("tgram://123456789:abcdefg_hijklmnop/100?format=markdown") == "Telegram"
    to_slack, to_discord, to_telegram = hook.received
    texts = to_slack["attachments"][0]["text"], to_discord["content"], to_telegram["text"]
    assert not any(re.search(r"@\w", text) for text in texts)
    assert is_one_block(texts[0]) and "<" not in texts[0] and "&amp;amp;" in texts[0]
    assert is_one_block(texts[1]) and texts[1].startswith("a\\_b\\_ failed\r\n```\n")
    assert to_telegram["parse_mode"] == "HTML" and "&lt;b&gt;c&lt;/b&gt;" in texts[2]


def test_ntfy_mail_and_a_webhook_get_it_exactly(hook):
    assert send(f"ntfy://127.0.0.1:{hook.port}/topic?mode=private&format=markdown") == "ntfy"
    assert send(f"{hook.url}?key=1&format=x") == "JSON"
    assert [each["message"] for each in hook.received] == [f"{TEXT}\nhttp://lab/?pty=t"] * 2
    assert "X-Markdown" not in hook.received[0]["headers"]
    assert f"/{hook.SECRET}?key=1&format=x" in hook.paths
    with Mailbox() as box:
        send(f"mailto://127.0.0.1:{box.port}?from=a@example.org&to=b@example.org&format=html")
    mail = email.message_from_bytes(box.received[0])
    assert mail.get_content_type() == "text/plain"
    assert TEXT in mail.get_payload(decode=True).decode().replace("\r\n", "\n")
