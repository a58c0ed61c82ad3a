"""How panes are arranged: splits, whose leaves are stacks of tabs. A tree is never changed."""

from collections.abc import Callable, Iterator
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError, model_validator

from jupyter_pty.errors import PtyError
from jupyter_pty.models import Direction


class Tabs(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)
    type: Literal["tabs"] = "tabs"
    panes: list[str] = Field(min_length=1)
    current: int = Field(default=0, ge=0)

    @model_validator(mode="after")
    def _current_exists(self) -> Self:
        if self.current >= len(self.panes):
            raise ValueError("'current' must be the index of one of the panes")
        return self


class Split(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, defer_build=True)
    type: Literal["split"] = "split"
    direction: Literal["row", "column"]
    children: list["Node"] = Field(min_length=1)
    sizes: list[Annotated[float, Field(ge=0)]]

    @model_validator(mode="after")
    def _one_size_each(self) -> Self:
        if len(self.sizes) != len(self.children):
            raise ValueError("'sizes' must have one share for each child")
        return self


Node = Annotated[Tabs | Split, Field(discriminator="type")]
_NODE: TypeAdapter[Node] = TypeAdapter(Node, config=ConfigDict(defer_build=True))


def parse(tree: Any) -> Node:
    try:
        return _NODE.validate_python(tree)
    except ValidationError as error:
        fault = error.errors()[0]
        where = ".".join(map(str, fault["loc"]))[-80:]
        raise PtyError(
            "invalid", f"Bad 'tree' at {where!r}: {fault['msg']}.", argument="tree"
        ) from None


def pane_ids(node: Node | None) -> Iterator[str]:
    if isinstance(node, Tabs):
        yield from node.panes
    elif node is not None:
        for child in node.children:
            yield from pane_ids(child)


def with_pane(node: Node | None, pane: str, beside: str, direction: Direction) -> Node:
    """A pane that joins a row or column gets an equal share, to which all the others give."""
    new = Tabs(panes=[pane])
    axis: Literal["row", "column"] = "row" if direction in ("left", "right") else "column"

    def place(node: Node) -> Node:
        if beside not in pane_ids(node):
            return node
        if isinstance(node, Tabs):
            if direction == "tab":
                return Tabs(panes=[*node.panes, pane], current=len(node.panes))
            node = Split(direction=axis, children=[node], sizes=[1])
        children, sizes = list(node.children), _shares(node.sizes)
        index = next(index for index, child in enumerate(children) if beside in pane_ids(child))
        if direction != "tab" and node.direction == axis and isinstance(children[index], Tabs):
            index += direction in ("right", "below")
            sizes.insert(index, 1 / len(children))
            children.insert(index, new)
        else:
            children[index] = place(children[index])
        return Split(direction=node.direction, children=children, sizes=_shares(sizes))

    return place(node) if node else new


def without_pane(node: Node, pane: str) -> Node | None:
    def drop(tabs: Tabs) -> Node | None:
        panes = [each for each in tabs.panes if each != pane]
        current = tabs.current - (tabs.panes.index(pane) < tabs.current)
        return Tabs(panes=panes, current=min(current, len(panes) - 1)) if panes else None

    return _replace(node, pane, drop)


def with_current(node: Node, pane: str) -> Node | None:
    return _replace(node, pane, lambda tabs: Tabs(panes=tabs.panes, current=tabs.panes.index(pane)))


def _replace(node: Node, pane: str, change: Callable[[Tabs], Node | None]) -> Node | None:
    """Change the tabs that hold `pane`. No split is left with one child, or inside its like."""
    if isinstance(node, Tabs):
        return change(node) if pane in node.panes else node
    children: list[Node] = []
    sizes: list[float] = []
    for old, size in zip(node.children, node.sizes, strict=True):
        child = _replace(old, pane, change)
        if isinstance(child, Split) and child.direction == node.direction:
            children += child.children
            sizes += [size * share for share in _shares(child.sizes)]
        elif child is not None:
            children.append(child)
            sizes.append(size)
    if len(children) < 2:
        return next(iter(children), None)
    return Split(direction=node.direction, children=children, sizes=_shares(sizes))


def _shares(sizes: list[float]) -> list[float]:
    return [size / sum(sizes) if any(sizes) else 1 / len(sizes) for size in sizes]
