"""Sets of places in some bytes, each held as an integer in which bit n stands for byte n.

One operation on such integers takes a step at every place at once. So the sequences in a flood are
found at a cost for each byte, where a regex has a much higher one for each sequence.
"""

import numpy as np


class Places:
    def __init__(self, data: bytes) -> None:
        self._codes = np.frombuffer(data, np.uint8)
        self.all = (1 << len(data)) - 1
        self.escapes = self.of("\x1b")
        self.parameters = self.of("0", "?")
        self.openings = self.escapes & self.of("[") >> 1
        """The ESC of each CSI sequence."""

    def of(self, first: str, last: str = "") -> int:
        """Those of a byte, or of a range of bytes."""
        if last:
            found = self._codes - np.uint8(ord(first)) <= ord(last) - ord(first)
        else:
            found = self._codes == ord(first)
        return int.from_bytes(np.packbits(found, bitorder="little").tobytes(), "little")

    def finals(self, openings: int) -> int:
        """Where the parameters of these sequences end."""
        return past(openings << 2, self.parameters)

    def filled(self, places: int) -> bytes:
        """The bytes, with 0xFF at those places."""
        packed = np.frombuffer(places.to_bytes(len(self._codes) // 8 + 1, "little"), np.uint8)
        marked = np.unpackbits(packed, count=len(self._codes), bitorder="little")
        return (self._codes | -marked).tobytes()


def past(starts: int, run: int) -> int:
    """From each start, the first place that is not in `run`. No two may lead to the same."""
    return (starts + run) & ~run  # The carry travels to the end of the run.


def with_runs_before(ends: int, run: int) -> int:
    """The ends, and the places of `run` that lead up to them."""
    step = 1
    while more := (ends >> step) & run:
        ends |= more
        run &= run >> step  # Those from which it goes on for twice as long.
        step *= 2
    return ends


def has_run(places: int, length: int) -> bool:
    """Whether that many lie side by side. The length is a power of two."""
    while places and (length := length // 2):
        places &= places >> length
    return bool(places)
