"""An indexed search, page by page, finds what matching each line by itself finds."""

import asyncio
import tempfile
from contextlib import closing
from pathlib import Path

import re2
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from jupyter_pty.history import History, Pattern, blocks
from tests.history.samples import search

WORDS = [
    "kiss",
    "KISS",
    "\N{KELVIN SIGN}iſs",
    "école",
    "ÉCOLE",
    "οδος",
    "ΟΔΟΣ",
    "训练",
    "a.b|",
    " ",
]
SYNTAX = [".", r"\w", r"\s", r"\b", "[^k]", "[|(s]", "^", "$", r"\A", r"\z", r"\x6b", "(?i)"]

words = st.sampled_from(WORDS)
lines = st.lists(words, max_size=4).map("".join)
literals = st.builds(lambda text, cut: text[cut:] or text, lines.filter(bool), st.integers(0, 3))
regexes = st.recursive(
    words.map(re2.escape) | words.map(r"\Q{}\E".format) | st.sampled_from(SYNTAX),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(["{}{}", "{}|{}", "({})?{}", "({}|{})", "(?i:{}){}", "(?:{}){{2}}{}"]),
        inner | st.builds("{}{}".format, words.map(re2.escape), st.sampled_from("?*+")),
        inner,
    ),
    max_leaves=5,
)
queries = st.tuples(
    st.tuples(literals, st.just(False)) | st.tuples(regexes, st.just(True)),
    st.booleans(),
    st.fixed_dictionaries(
        {
            "limit": st.sampled_from([1, 7, 1000]),
            "deadline": st.sampled_from([0, 60]),
            "terminal_id": st.sampled_from([None, None, "a"]),
            "after_time": st.sampled_from([None, None, 3]),
        }
    ),
)
appends = st.tuples(
    st.sampled_from("abc"), st.lists(lines, min_size=1, max_size=12), st.integers(0, 1)
)


async def fill(history, appends, tails):
    """Every line as its time, terminal, number and text."""
    rows, counts, time = [], dict.fromkeys("abc", 0), 0

    def note(terminal_id, lines):
        for line in lines:
            counts[terminal_id] += 1
            rows.append((time, terminal_id, counts[terminal_id], line))
        return "".join(f"{line}\n" for line in lines)

    for terminal_id, lines, pause in appends:
        time += pause
        history.append_lines(terminal_id, note(terminal_id, lines).encode(), time)
        await history.flush()
    for terminal_id, lines in zip("abc", tails, strict=False):
        history.set_tail(terminal_id, note(terminal_id, lines), time)
    return sorted(rows, reverse=True)


async def check(history, appends, tails, queries):
    rows = await fill(history, appends, tails)
    for (query, regex), ignore_case, options in queries:
        plain = re2.compile("(?i)" * ignore_case + (query if regex else re2.escape(query)))
        expected = [
            row
            for row in rows
            if plain.search(row[3])
            and options["terminal_id"] in (None, row[1])
            and row[0] >= (options["after_time"] or 0)
        ]
        pattern = Pattern(query, regex=regex, ignore_case=ignore_case)
        seen, pages = [], [None]
        while pages[-1] or len(pages) == 1:
            hits, page = await search(history, pattern, page=pages[-1], **options)
            assert len(hits) <= options["limit"]
            assert page is None or page not in pages
            seen += [(hit.time, hit.terminal_id, hit.line, hit.text) for hit in hits]
            pages.append(page)
        assert seen == expected


@settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=30,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
@given(
    st.lists(appends, min_size=8, max_size=20),
    st.lists(st.lists(lines, max_size=3), max_size=3),
    st.lists(queries, min_size=6, max_size=6),
)
def test_an_indexed_search_equals_a_plain_scan(small_blocks, monkeypatch, appends, tails, queries):
    # With two or three lines to a block, the index has much to rule out.
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 32)
    with tempfile.TemporaryDirectory() as folder, closing(History(Path(folder, "h"))) as history:
        asyncio.run(check(history, appends, tails, queries))
