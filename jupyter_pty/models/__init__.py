"""What operations return, at every interface. Times are in seconds; instants count from 1970.

These are plain dataclasses so that a client starts without importing a validation library.
"""

# ruff: noqa: F403
from jupyter_pty.models.checkpoints import *
from jupyter_pty.models.events import *
from jupyter_pty.models.health import *
from jupyter_pty.models.jobs import *
from jupyter_pty.models.listing import *
from jupyter_pty.models.metrics import *
from jupyter_pty.models.notifiers import *
from jupyter_pty.models.output import *
from jupyter_pty.models.panes import *
from jupyter_pty.models.sandboxes import *
from jupyter_pty.models.terminals import *
from jupyter_pty.models.tokens import *
from jupyter_pty.models.transfer import *
from jupyter_pty.models.watches import *
from jupyter_pty.models.workspaces import *
