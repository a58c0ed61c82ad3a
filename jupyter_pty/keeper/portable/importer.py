"""The head of the one file that is sent to another machine. The rest is these modules' source."""

import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Dict, Optional


class Importer:
    def __init__(self, sources: Dict[str, str]) -> None:
        self._sources = sources
        sys.meta_path.insert(0, self)

    def find_spec(self, name: str, *_: object, **__: object) -> Optional[ModuleSpec]:
        if name not in self._sources:
            return None
        return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        exec(compile(self._sources[module.__name__], module.__name__, "exec"), vars(module))
