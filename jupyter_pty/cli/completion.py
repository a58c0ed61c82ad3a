"""Shell completion. cyclopts writes it for `jupyter-pty`, and we extend it to `jupyter`."""

import inspect
import os
from collections.abc import Callable, Iterable, Mapping
from typing import Annotated, Any, Literal, get_origin

import cyclopts

from jupyter_pty.cli.help import in_cli_terms
from jupyter_pty.cli.parsing import SHORT_OPTIONS, bare_type, positionals
from jupyter_pty.cli.subcommand import COMMON, GROUPS, Subcommand
from jupyter_pty.client import Client
from jupyter_pty.client.local import launcher
from jupyter_pty.ops.operation import Parameter
from jupyter_pty.state.paths import StateFolder
from jupyter_pty.system import ssh_config

_SHORT = {name: short for short, name in SHORT_OPTIONS.items()}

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
    """It parses no call: importing cyclopts takes longer than all the rest of one."""
    settings: dict[str, Any] = {"help_flags": [], "version_flags": [], "help_format": "markdown"}
    app = cyclopts.App(name="jupyter-pty", **settings)
    for name, about in GROUPS.items():
        app.command(cyclopts.App(name=name, help=about, **settings))
    for each in subcommands.values():
        group, _, name = each.name.rpartition(" ")
        about = in_cli_terms(each.description, each)
        (app[group] if group else app).command(_stand_in(each), name=name, help=about, **settings)
    return app


def _stand_in(subcommand: Subcommand) -> Callable[..., None]:
    """A function with the subcommand's signature, which is all that cyclopts looks at."""

    def function() -> None: ...

    parameters = [
        inspect.Parameter(
            name,
            inspect.Parameter.POSITIONAL_OR_KEYWORD
            if parameter in positionals(subcommand.parameters)
            else inspect.Parameter.KEYWORD_ONLY,
            default=parameter.default,
            annotation=_annotation(subcommand, parameter),
        )
        for name, parameter in {**subcommand.parameters, **COMMON}.items()
    ]
    vars(function)["__signature__"] = inspect.Signature(parameters)
    function.__annotations__ = {each.name: each.annotation for each in parameters}
    return function


def _annotation(subcommand: Subcommand, parameter: Parameter) -> Any:
    name, kind = parameter.name, bare_type(parameter.annotation)
    completers = {"terminal": _terminals, "mcp-config client": _mcp_clients}
    completers |= {"new-sandbox name": _ssh_hosts, "new-sandbox host": _ssh_hosts}
    settings = cyclopts.Parameter(
        help=in_cli_terms(parameter.help, subcommand),
        alias=_SHORT.get(name, ()),
        negative=None if kind is bool and parameter.default is not False else (),
        completer=completers.get(f"{subcommand.name} {name}") or completers.get(name),
    )
    return Annotated[str if get_origin(kind) in (list, dict) else kind, settings]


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
