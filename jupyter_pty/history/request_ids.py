"""Telling without a query that a request id is new, as nearly all are."""

from collections.abc import Iterable

_BYTES = 8192


class RequestFilter:
    """A Bloom filter: it may claim an id that it was never given, and never forgets one."""

    def __init__(self) -> None:
        self._bits = bytearray(_BYTES)
        self.is_complete = False
        """It has been given the ids that earlier hosts stored."""

    def update(self, request_ids: Iterable[str]) -> None:
        for request_id in request_ids:
            for place, bit in _bits_of(request_id):
                self._bits[place] |= bit

    def __contains__(self, request_id: str) -> bool:
        return all(self._bits[place] & bit for place, bit in _bits_of(request_id))


def _bits_of(request_id: str) -> list[tuple[int, int]]:
    code = hash(request_id)
    return [((part >> 3) % _BYTES, 1 << (part & 7)) for part in (code, code >> 24)]
