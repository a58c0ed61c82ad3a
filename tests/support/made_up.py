"""Secrets for tests. They are made here, so that the repository holds nothing of their shape."""

import random
import string
import textwrap


def signs(count, alphabet=string.ascii_letters + string.digits, seed=0):
    return "".join(random.Random(f"{seed}-{count}").choices(alphabet, k=count))


VALUE = signs(33)
"""Of no known shape: only the variable that holds it makes it a secret."""
GITHUB = "ghp_" + signs(36)
PASSWORD = signs(14)
URL = f"https://ada:{PASSWORD}@example.org/simple"
KEY_ROWS = textwrap.wrap(signs(1620, string.ascii_letters + string.digits + "+/"), 64)
KEY = "\n".join([f"-----BEGIN {'PRIVATE'} KEY-----", *KEY_ROWS, f"-----END {'PRIVATE'} KEY-----"])
ALL = [VALUE, GITHUB, PASSWORD, "".join(KEY_ROWS)]


def leaked(text, secrets=ALL, size=8):
    """The pieces of secrets that a text holds."""
    pieces = (each[at : at + size] for each in secrets for at in range(len(each) - size + 1))
    return [piece for piece in pieces if piece in text]
