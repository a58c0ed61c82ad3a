"""`config`: each setting, with its value and where that comes from."""

import dataclasses
import os
import re
from collections.abc import Sequence

from jupyter_pty import secrets
from jupyter_pty.models import Listing
from jupyter_pty.settings import PtySettings, config_files, load_settings, variable_for


@dataclasses.dataclass(kw_only=True)
class Setting:
    name: str
    value: str | float | bool | None
    source: str
    """`default`, a variable's name or a file's path."""


@dataclasses.dataclass(kw_only=True)
class Settings(Listing[Setting]):
    settings: list[Setting]

    def _items(self) -> Sequence[Setting]:
        return self.settings


def current_settings() -> Settings:
    values = load_settings()
    sources = {name: path for path, config in config_files() for name in config.PtySettings}
    return Settings(
        settings=[
            Setting(
                name=name,
                value=_shown(name, getattr(values, name)),
                source=variable_for(name)
                if os.environ.get(variable_for(name))
                else sources.get(name, "default"),
            )
            for name in sorted(PtySettings.class_traits(config=True))
        ]
    )


def _shown(name: str, value: str | float | bool | None) -> str | float | bool | None:
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if not (isinstance(value, str) and value):
        return value
    if "://" in value:  # Some endpoints take their key as the user or in the query.
        return re.sub(r"(?<=://)[^/]*(?=@)|(?<=\?).+", secrets.MASK, value)
    return secrets.MASK if secrets.is_secret(name, value) else value
