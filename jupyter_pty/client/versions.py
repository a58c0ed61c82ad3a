"""What to tell someone whose call was not understood by a host or server of another version."""

import re

from jupyter_pty.version import __version__

# Not `pip install -U`: in a registry the name finds nothing, or a stranger's package.
_UPGRADE = "upgrade jupyter-pty from the clone, git URL or wheel that it came from"


def about_host(version: str) -> str:
    if version == __version__:
        return ""
    both = f" The host is version {version} and this client {__version__}:"
    if _is_newer(version):  # A restart from here would bring the older code to a newer history.
        return f"{both} for this client, {_UPGRADE}."
    return f"{both} `jupyter pty host restart` replaces the host and stops no job."


def about_server(version: str) -> str:
    if version == __version__:
        return ""
    both = f" The server has jupyter-pty {version[:40]} and this client {__version__}:"
    if _is_newer(version):
        return f"{both} for this client, {_UPGRADE}."
    return f"{both} there, {_UPGRADE}, run `jupyter pty host restart`, and restart Jupyter."


def _is_newer(version: str) -> bool:
    theirs, ours = (
        [*map(int, re.findall(r"\d{1,9}", each)[:3])] for each in (version, __version__)
    )
    return theirs > ours
