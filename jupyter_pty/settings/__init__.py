"""The host's settings: from `jupyter_pty_config` on Jupyter's config path, then the environment."""

import os
from collections.abc import Iterator

from jupyter_core.paths import jupyter_config_path
from traitlets import TraitError, Unicode
from traitlets.config import Config, Configurable
from traitlets.config.loader import ConfigFileNotFound, JSONFileConfigLoader, PyFileConfigLoader

from jupyter_pty.errors import PtyError
from jupyter_pty.settings.traits import Choice, Count, Days, Megabytes, Seconds, Switch


class PtySettings(Configurable):
    engine = Choice(
        "ghostty",
        "pyte",
        help="The screen engine: `ghostty` or `pyte`. Unset, it is ghostty wherever that loads.",
    ).tag(config=True)
    shell = Unicode(
        "", help="The shell of a new terminal. Unset, it is the creator's `$SHELL`, or else bash."
    ).tag(config=True)
    cols = Count(120, least=2, most=1000, help="The width of a new terminal.").tag(config=True)
    rows = Count(40, least=1, most=1000, help="The height of a new terminal.").tag(config=True)
    idle_exit = Seconds(
        600,
        least=0.1,
        help="Seconds with no live terminal and no client after which host and keeper exit.",
    ).tag(config=True)
    idle_close = Seconds(
        0,
        help="Seconds after which an idle terminal is ended; its history stays. Never one with a "
        "command, a background job, a viewer, a connection, or a watch for it or its workspace. "
        "Unset, none is.",
    ).tag(config=True)
    stalled_after = Seconds(
        300,
        help="Seconds with no output and no use of a CPU or GPU after which a job is `stalled`.",
    ).tag(config=True)
    max_terminals = Count(
        500,
        least=1,
        most=1_000_000,
        help="How many terminals may run at once. To start one more, the host closes the longest "
        "idle shell that an agent, a notebook or `run` made; its history stays.",
    ).tag(config=True)
    debug = Switch(
        False,
        help="Whether to log each call and each start and end of a terminal to `debug.log`, which "
        "rotates. It holds no arguments, input or output.",
    ).tag(config=True)
    history_mb = Megabytes(
        2000, help="The size in MB past which the oldest history is pruned."
    ).tag(config=True)
    history_days = Days(
        0, help="The age in days past which history is pruned. Unset, it has no such limit."
    ).tag(config=True)
    import_mb = Megabytes(
        10_000, help="The most that one import may hold, in MB, once unpacked."
    ).tag(config=True)
    inspector_url = Unicode(
        "",
        help="An OpenAI-compatible endpoint for the inspector, such as "
        "`http://localhost:11434/v1`. Unset, the inspector sends nothing anywhere.",
    ).tag(config=True)
    inspector_model = Unicode("", help="The model to ask there.").tag(config=True)
    inspector_key = Unicode("", help="That endpoint's API key, if it needs one.").tag(config=True)
    inspector_timeout = Seconds(
        60, least=0.1, help="Seconds of silence from that endpoint after which a question fails."
    ).tag(config=True)
    stock_terminals = Switch(
        True,
        help="Whether Jupyter's own terminals are recorded and outlive the "
        "server. The Jupyter server reads it, at its start, from its own configuration too.",
    ).tag(config=True)


def variable_for(setting: str) -> str:
    return f"JUPYTER_PTY_{setting.upper()}"


def load_settings(server_config: Config | None = None) -> PtySettings:
    try:
        config = Config()
        for _, more in config_files():
            config.merge(more)
        config.merge(server_config or Config())
        settings = PtySettings(config=config)
    except Exception as error:  # A config file in Python can raise anything.
        raise PtyError("invalid", f"Mend jupyter_pty_config: {error}") from error
    for name, trait in PtySettings.class_traits(config=True).items():
        if text := os.environ.get(variable_for(name)):
            try:
                setattr(settings, name, trait.from_string(text))
            except TraitError as error:
                raise PtyError(
                    "invalid", f"Mend or unset {variable_for(name)}={text}: {error}"
                ) from error
    return settings


def config_files() -> Iterator[tuple[str, Config]]:
    """Each file's path and what it sets. A later one wins."""
    for folder in reversed(jupyter_config_path()):
        for loader in (
            PyFileConfigLoader("jupyter_pty_config.py", folder),
            JSONFileConfigLoader("jupyter_pty_config.json", folder),
        ):
            try:
                config = loader.load_config()
            except ConfigFileNotFound:
                continue
            yield loader.full_filename, config
