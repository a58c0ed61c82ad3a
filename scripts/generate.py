"""Write what derives from the table of operations: the clients and the reference pages.

With `--check`, write nothing and fail if a file is out of date.
"""

import ast
import dataclasses
import inspect
import itertools
import subprocess
import sys
import textwrap
import types
import typing
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from jupyter_pty import models
from jupyter_pty.ops.operation import REQUIRED, Operation
from jupyter_pty.ops.table import OPERATIONS
from jupyter_pty.settings import PtySettings, variable_for

ROOT = Path(__file__).parent.parent
NOTICE = "Written by `make generate`: change the source, not this."
RESULTS = [each for each in vars(models).values() if dataclasses.is_dataclass(each)]
TYPESCRIPT_SCALARS: dict[Any, str] = {
    str: "string",
    int: "number",
    float: "number",
    bool: "boolean",
    type(None): "null",
    Any: "unknown",
}


def type_name(kind: Any) -> str:
    origin, parts = typing.get_origin(kind), typing.get_args(kind)
    if origin is typing.Annotated:
        return type_name(parts[0])
    if origin in (typing.Union, types.UnionType):
        return " | ".join(map(type_name, parts))
    if origin is typing.Literal:
        return f"Literal[{', '.join(map(repr, parts))}]"
    if origin is not None:
        return f"{origin.__name__}[{', '.join(map(type_name, parts))}]"
    return "None" if kind is type(None) else str(kind.__name__)


def method(operation: Operation, prefix: str, wait: str) -> str:
    signature = ["self"]
    for parameter in operation.parameters.values():
        if not parameter.positional and "*" not in signature:
            signature.append("*")
        default = "" if parameter.default is REQUIRED else f" = {parameter.default!r}"
        signature.append(f"{parameter.name}: {type_name(parameter.annotation)}{default}")
    arguments = "".join(f"{name}={name}, " for name in operation.parameters)
    result = f"models.{operation.result.__name__}"
    docstring = (inspect.getdoc(operation.function) or "").replace("\n\nArgs:", "\0")
    description, _, helps = docstring.partition("\0")
    paragraphs = [textwrap.fill(each, 89) for each in description.split("\n\n")]
    docstring = "\n\n".join(paragraphs) + (f"\n\nArgs:{helps}" if helps else "")
    return (
        f"{prefix}def {operation.name}({', '.join(signature)}, **unknown: Never) -> {result}:\n"
        + textwrap.indent(f'"""{docstring}\n"""\n', "    ")
        + f"    arguments = dict({arguments}**unknown)\n"
        + f"    return cast({result}, {wait}self.call({operation.name!r}, arguments))\n"
    )


def client_module(name: str, prefix: str, wait: str) -> str:
    methods = "\n".join(method(operation, prefix, wait) for operation in OPERATIONS.values())
    source = f'''"""{NOTICE}

A type checker refuses an `unknown` argument; at run time it is refused as at every interface.
"""

from collections.abc import Mapping
from typing import Any, Literal, Never, cast

from jupyter_pty import models


class {name}:
    {prefix}def call(self, operation: str, arguments: Mapping[str, Any]) -> Any:
        raise NotImplementedError

{textwrap.indent(methods, "    ")}'''
    formatter = [sys.executable, "-m", "ruff", "format", "--stdin-filename", "generated.py"]
    return subprocess.check_output(formatter, input=source, text=True, cwd=ROOT)


def typescript_type(kind: Any, names: Mapping[Any, str]) -> str:
    origin, parts = typing.get_origin(kind), typing.get_args(kind)
    if kind in names:
        return names[kind]
    if origin is typing.Annotated:
        return typescript_type(parts[0], names)
    if origin is typing.Literal:
        return " | ".join(map(repr, parts))
    inner = [typescript_type(part, names) for part in parts]
    if origin in (typing.Union, types.UnionType):
        return " | ".join(inner)
    if origin is list:
        return f"({inner[0]})[]" if " | " in inner[0] else f"{inner[0]}[]"
    if origin is dict:
        return f"Record<{', '.join(inner)}>"
    return str(kind.__name__) if kind in RESULTS else TYPESCRIPT_SCALARS[kind]


def typescript_module() -> str:
    choices = {
        kind: name
        for name, kind in vars(models).items()
        if typing.get_origin(kind) is typing.Literal
    }

    def interface(model: Any) -> str:
        bases = "".join(f" extends {base.__name__}" for base in model.__bases__ if base in RESULTS)
        fields = "".join(
            f"  {name}: {typescript_type(kind, choices)};\n"
            for name, kind in inspect.get_annotations(model).items()
        )
        return f"export interface {model.__name__}{bases} {{\n{fields}}}\n"

    def signature(operation: Operation) -> str:
        arguments = "".join(
            f"      {name}{'' if each.default is REQUIRED else '?'}: "
            f"{typescript_type(each.annotation, choices)};\n"
            for name, each in operation.parameters.items()
        )
        shape = f"{{\n{arguments}    }}" if arguments else "Record<string, never>"
        result = operation.result.__name__
        return f"  {operation.name}: {{\n    arguments: {shape};\n    result: {result};\n  }};\n"

    aliases = (
        f"export type {name} = {typescript_type(kind, {})};\n" for kind, name in choices.items()
    )
    routes = (f"  {op.name}: [{op.method!r}, {op.route!r}],\n" for op in OPERATIONS.values())
    return "\n".join(
        [
            f"// {NOTICE} docs/reference/operations.md explains each.\n",
            "".join(aliases),
            *map(interface, RESULTS),
            f"export interface Operations {{\n{''.join(map(signature, OPERATIONS.values()))}}}\n",
            f"export const ROUTES = {{\n{''.join(routes)}}} as const;\n",
        ]
    )


def table(header: list[str], rows: list[list[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    cells = ([cell.replace("|", "\\|") for cell in line] for line in lines)
    return "".join(f"| {' | '.join(line)} |\n" for line in cells)


def readable_type(kind: Any) -> str:
    name = type_name(kind).replace("Literal[", "").replace("']", "'").replace("', '", "' | '")
    return f"`{name}`"


def operation_section(operation: Operation) -> str:
    result = operation.result.__name__
    facts = (
        f"`{operation.method} {operation.route}` · `jupyter pty {operation.subcommand}` · "
        f"needs `{operation.effect}` · gives [{result}](#{result.lower()})"
        + (" · listed over MCP by default" if operation.listed else "")
    )
    rows = [
        [
            f"`{name}`",
            readable_type(parameter.annotation).replace(" | None", ""),
            {REQUIRED: "required", None: ""}.get(parameter.default, f"`{parameter.default!r}`"),
            parameter.help,
        ]
        for name, parameter in operation.parameters.items()
    ]
    arguments = "\n" + table(["Argument", "Type", "Default", ""], rows) if rows else ""
    return f"### {operation.name}\n\n{operation.description}\n\n{facts}\n{arguments}"


def model_section(model: Any) -> str:
    body = ast.parse(inspect.getsource(model)).body[0].body  # type: ignore[attr-defined]
    notes = {
        field.target.id: note.value.value
        for field, note in itertools.pairwise(body)
        if isinstance(field, ast.AnnAssign) and isinstance(note, ast.Expr)
    }
    rows = [
        [f"`{field.name}`", readable_type(field.type), notes.get(field.name, "")]
        for field in dataclasses.fields(model)
    ]
    return f"### {model.__name__}\n\n{model.__doc__}\n\n{table(['Field', 'Type', ''], rows)}"


def operations_page() -> str:
    return "\n".join(
        [
            f"<!-- {NOTICE} -->\n\n# Operations\n",
            "Operations and their arguments have the same names over MCP and REST, in Python, in\n"
            "the CLI and in `%pty`. [The guide](../guide/shells.md) has their common rules.\n",
            "## Calls\n",
            *map(operation_section, OPERATIONS.values()),
            "## Results\n",
            *map(model_section, RESULTS),
        ]
    )


def settings_page(page: str) -> str:
    """The page's own text stays; only the table between its two markers is written."""
    rows = [
        [
            f"`{name}`",
            f"`{variable_for(name)}`",
            f"`{trait.default_value}`" if trait.default_value else "",
            trait.help,
        ]
        for name, trait in PtySettings.class_traits(config=True).items()
    ]
    marker = f"<!-- {NOTICE} -->\n"
    before, _, after = page.split(marker)
    return marker.join([before, table(["Setting", "Variable", "Default", ""], rows), after])


def main() -> int:
    client, docs = ROOT / "jupyter_pty/client", ROOT / "docs/reference"
    files = {
        client / "generated_sync.py": client_module("Operations", "", ""),
        client / "generated_async.py": client_module("AsyncOperations", "async ", "await "),
        ROOT / "labextension/src/api/generated.ts": typescript_module(),
        docs / "operations.md": operations_page(),
        docs / "settings.md": settings_page((docs / "settings.md").read_text()),
    }
    stale = [path for path, text in files.items() if not path.exists() or path.read_text() != text]
    for path in stale:
        if "--check" in sys.argv:
            print(f"{path.relative_to(ROOT)} is out of date: run `make generate`.")
        else:
            path.write_text(files[path])
    return 1 if stale and "--check" in sys.argv else 0


if __name__ == "__main__":
    sys.exit(main())
