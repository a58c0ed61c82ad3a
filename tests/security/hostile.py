"""Output that means harm, as a downloaded file might hold it."""

IMAGE = "<img src=x onerror=alert(1)>"
HOSTILE = (
    "\x1b]52;c;c3RvbGVu\x07\x1b]52;;c3RvbGVu\x1b\\\x9d52;c;c3RvbGVu\x9c\n"
    "\x1b]133;D;0\x07\x1b]633;D;0\x07\x1b]133;pty=;D;0;/\x07\x1b]133;A\x07"
    f"\x1b]0;{IMAGE}\x07</pre>{IMAGE}\x1b[31m{IMAGE}\x1b[0m\n"
    "\x1b]8;;javascript:alert(1)\x07link\x1b]8;;\x07 \x1b]8;id=1; JavaScript:alert(1)\x1b\\again\n"
    "the end\n"
)
