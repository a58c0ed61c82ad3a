"""How a process of our own asks glibc for memory."""

import contextlib

_TRIM_THRESHOLD, _MMAP_THRESHOLD, _ARENA_MAX = -1, -3, -8


def use_one_heap() -> None:
    """Each thread would keep a heap as large as its largest job. Only one runs Python at a time.

    The heap also keeps what a batch of output needs, since fresh pages are slow to get.
    """
    with contextlib.suppress(ImportError, OSError, AttributeError, TypeError):
        import ctypes  # Some builds of Python lack it.

        set_option = ctypes.CDLL(None).mallopt
        set_option(_ARENA_MAX, 1)
        set_option(_MMAP_THRESHOLD, 2**21)
        set_option(_TRIM_THRESHOLD, 2**22)


def give_back() -> None:
    """What a flood has freed stays in the heap, between the few things that outlived it."""
    with contextlib.suppress(ImportError, OSError, AttributeError, TypeError):
        import ctypes

        ctypes.CDLL(None).malloc_trim(0)
