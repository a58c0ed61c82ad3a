"""`python -m jupyter_pty` is `jupyter pty`."""

import sys

from jupyter_pty.cli import main

if __name__ == "__main__":
    sys.exit(main())
