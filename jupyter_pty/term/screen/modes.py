"""The terminal's modes. They are kept apart from the grid, so asking for one costs nothing."""

_ALTERNATE = frozenset({47, 1047, 1049})
_MOUSE_EVENTS = frozenset({9, 1000, 1002, 1003})
_MOUSE_FORMATS = frozenset({1006, 1016})
_ORIGIN, _WRAP, _REVERSE_WRAP, _SAVE_CURSOR, _KEYPAD, _SYNCHRONIZED = 6, 7, 45, 1048, 66, 2026
_DEFAULT = frozenset({_WRAP, 25})

_FOR_GRID = _ALTERNATE | {_ORIGIN, _WRAP, _REVERSE_WRAP, _SAVE_CURSOR}
_RESTORED = _DEFAULT | _MOUSE_EVENTS | _MOUSE_FORMATS | {1, 5, 12, _REVERSE_WRAP, 2004}
# Modes that xterm.js lacks stay unknown, or the screen would part ways with its viewers.
_KNOWN = _FOR_GRID | _RESTORED | {_KEYPAD, _SYNCHRONIZED}
_KNOWN_ANSI = frozenset({4, 20})  # insert, and line feed as new line

# A soft reset spelled out, since libghostty lacks it. This much of it sends the cursor home.
_SOFT_RESET = "\x1b[0m\x1b(B\x1b)B\x0f\x1b[4l\x1b[?6l\x1b[?7h\x1b[?45l\x1b[r\x1b7"


class Modes:
    """Each method that changes modes returns what the grid must be told."""

    def __init__(self) -> None:
        self.private = set(_DEFAULT)
        self.ansi: set[int] = set()
        self.cursor_shape = 0

    @property
    def alternate(self) -> bool:
        return not self.private.isdisjoint(_ALTERNATE)

    def set_private(self, number: int, on: bool) -> str:
        if number not in _KNOWN:
            return ""
        # As in xterm.js, nothing is left of that screen. So all drawn on it can be skipped.
        wipe = "\x1b[H\x1b[2J" * (number == 1049 and self.alternate and not on)
        for choices in (_ALTERNATE, _MOUSE_EVENTS, _MOUSE_FORMATS):
            if number in choices:
                self.private -= choices
        (self.private.add if on else self.private.discard)(number)
        return f"{wipe}\x1b[?{number}{'h' if on else 'l'}" if number in _FOR_GRID else ""

    def set_ansi(self, number: int, on: bool) -> str:
        if number not in _KNOWN_ANSI:
            return ""
        (self.ansi.add if on else self.ansi.discard)(number)
        return f"\x1b[{number}{'h' if on else 'l'}"

    def set_keypad(self, on: bool) -> str:
        return self.set_private(_KEYPAD, on)

    def soft_reset(self) -> str:
        self.private -= {1, _ORIGIN, _REVERSE_WRAP, _KEYPAD, 2004}
        self.private |= _DEFAULT
        self.ansi.discard(4)
        self.cursor_shape = 0
        return _SOFT_RESET

    def report(self, number: int, *, private: bool) -> int:
        """A mode's state as DECRQM words it: 0 unknown, 1 set, 2 reset."""
        known, on = (_KNOWN, self.private) if private else (_KNOWN_ANSI, self.ansi)
        return 0 if number not in known else 1 if number in on else 2

    def sequences(self) -> str:
        """What brings a reset terminal to these modes, bar the origin and the alternate screen."""
        changed = sorted((self.private ^ _DEFAULT) & _RESTORED)
        parts = [f"\x1b[?{number}{'h' if number in self.private else 'l'}" for number in changed]
        parts += [f"\x1b[{number}h" for number in sorted(self.ansi)]
        if _KEYPAD in self.private:
            parts.append("\x1b=")
        if self.cursor_shape:
            parts.append(f"\x1b[{self.cursor_shape} q")
        return "".join(parts)
