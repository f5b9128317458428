"""The keywords that say how to read a graph."""

from collections.abc import Hashable, Mapping, Sequence
from os import PathLike
from typing import Any, Literal, TypedDict

FilePath = str | PathLike[str]


class ReadOptions(TypedDict, total=False):
    """The keywords of every call that takes a graph. Each is the command line's flag of that name."""

    nodes: Any
    """Attributes: a DataFrame, a matrix with one row per node, a path, or a list of those."""
    id: Hashable
    """The node table's key column, where that is not plain."""
    label: Hashable
    """A column to keep for scoring and out of training."""
    ignore: Sequence[Hashable]
    """Columns to leave out."""
    types: Mapping[Any, Literal["numeric", "categorical", "text", "date"]]
    """Types by column, where a guess is wrong."""
    source: Hashable
    target: Hashable
    weight: Hashable
    """The column or edge attribute that holds weights."""
    unweighted: bool
    encoding: str
    separator: str
    header: bool
    skip_rows: int
    decimal: Literal["point", "comma"]
    date_order: Literal["dmy", "mdy"]
    sheet: str
    data_dir: FilePath


def plain(options: Mapping[str, Any]) -> dict[str, Any]:
    """The options that are set, but for `nodes`, with every column name as text."""
    for key in options.keys() - ReadOptions.__annotations__.keys():
        raise TypeError(f"unexpected keyword {key!r}; there are {', '.join(ReadOptions.__annotations__)}")
    given = {key: value for key, value in options.items() if key != "nodes" and value is not None}
    for key in given.keys() & {"id", "label", "source", "target", "weight"}:
        given[key] = str(given[key])
    given["ignore"] = [str(name) for name in listed(given.get("ignore"))]
    given["types"] = [(str(name), kind) for name, kind in given.get("types", {}).items()]
    return given


def listed(names: Any) -> list[Any]:
    """Several names, one or none as a list."""
    if names is None:
        return []
    return [names] if isinstance(names, str | PathLike) or not hasattr(names, "__iter__") else list(names)
