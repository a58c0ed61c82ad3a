"""Shell completion. cyclopts writes it for `jupyter-pty`, and we extend it to `jupyter`."""

import os
from collections.abc import Iterable, Mapping
from typing import Literal

import cyclopts

from jupyter_pty.cli.help import build_app
from jupyter_pty.cli.subcommand import Subcommand
from jupyter_pty.client import Client
from jupyter_pty.client.local import launcher
from jupyter_pty.state.paths import StateFolder
from jupyter_pty.system import ssh_config

# bash and zsh allow one completion for a program, so one that `jupyter` has already is left alone.
_FOR_JUPYTER = {
    "bash": """
_jupyter_pty_as_subcommand() {
  [[ ${COMP_WORDS[1]} == pty && $COMP_CWORD -gt 1 ]] || return
  COMP_WORDS=(jupyter-pty "${COMP_WORDS[@]:2}")
  COMP_CWORD=$((COMP_CWORD - 1))
  _jupyter_pty
}
complete -p jupyter >/dev/null 2>&1 || complete -o default -F _jupyter_pty_as_subcommand jupyter
""",
    "zsh": """
compdef _cyclopts_jupyter-pty jupyter-pty

_jupyter_pty_as_subcommand() {
  [[ $words[2] == pty ]] && (( CURRENT > 2 )) || { _default; return }
  words=(jupyter-pty "${(@)words[3,-1]}")
  (( CURRENT-- ))
  _normal
}
(( $+_comps[jupyter] )) || compdef _jupyter_pty_as_subcommand jupyter
""",
    "fish": """
function __jupyter_pty_as_subcommand
    set -l words (commandline -opc | string escape)
    complete -C "jupyter-pty $words[3..] $(commandline -ct)"
end
complete -c jupyter -f -n 'test "$(commandline -opc)[2]" = pty' -a '(__jupyter_pty_as_subcommand)'
""",
}


def script(shell: Literal["bash", "zsh", "fish"], subcommands: Mapping[str, Subcommand]) -> str:
    return _app(subcommands).generate_completion(shell=shell) + _FOR_JUPYTER[shell]


def complete(words: list[str], subcommands: Mapping[str, Subcommand]) -> None:
    """Answer the script, which calls back for the values that it cannot hold."""
    _app(subcommands)(["__complete", *words], result_action="return_value")


def _app(subcommands: Mapping[str, Subcommand]) -> cyclopts.App:
    completers = {"terminal": _terminals, "mcp-config client": _mcp_clients}
    completers |= {"new-sandbox name": _ssh_hosts, "new-sandbox host": _ssh_hosts}
    return build_app("jupyter-pty", subcommands.values(), completers)


def _terminals(context: object) -> Iterable[str]:
    url = os.environ.get("JUPYTER_PTY_URL") or None
    if url is None:
        # A press of Tab should not start a host.
        connection = launcher.try_connect(StateFolder.current())
        if connection is None:
            return []
        connection.close()
    with Client(url, os.environ.get("JUPYTER_PTY_TOKEN")) as client:
        return [terminal.name for terminal in client.list_terminals()]


def _ssh_hosts(context: object) -> Iterable[str]:
    if not (url := os.environ.get("JUPYTER_PTY_URL")):
        return ssh_config.hosts(os.path.expanduser("~"))
    with Client(url, os.environ.get("JUPYTER_PTY_TOKEN")) as client:
        return [host.name for host in client.list_ssh_hosts()]


def _mcp_clients(context: object) -> Iterable[str]:
    from jupyter_pty.mcp.configs import CLIENTS

    return list(CLIENTS)
