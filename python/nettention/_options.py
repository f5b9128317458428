"""The keywords that say how to read a graph."""

from collections.abc import Hashable, Mapping, Sequence
from os import PathLike
from typing import Any, Literal, TypedDict

FilePath = str | PathLike[str]


class TableOptions(TypedDict, total=False):
    """The keywords that graphs and databases share: how to read files, and corrections of a schema."""

    key: str | Sequence[str] | Mapping[str, str | Sequence[str] | None]
    """A database's keys: `"lines.order_id+line"`, a list of such, or `{"lines": ["order_id", "line"]}`."""
    refer: str | Sequence[str] | Mapping[str, str | None]
    """Its references: `"orders.buyer=customers"`, a list of such, or `{"orders.buyer": "customers"}`."""
    time: Hashable | Sequence[str] | Mapping[str, str | None]
    """The column or edge attribute that holds times, or `"none"`. In a database `"orders.placed"` or
    `"products=none"`, a list of such, or `{"orders": "placed"}`."""
    ignore: str | Sequence[Hashable]
    """Columns, or a database's tables, to leave out."""
    encoding: str
    separator: str
    header: bool
    skip_rows: int
    decimal: Literal["point", "comma"]
    date_order: Literal["dmy", "mdy"]
    sheet: str


class ReadOptions(TableOptions, total=False):
    """The keywords of every call that takes a graph. Each is the command line's flag of that name."""

    nodes: Any
    """Attributes: a DataFrame, a matrix with one row per node, a path, or a list of those. Beside a
    `HeteroData` or a two-mode matrix, also a dict of a DataFrame or matrix by kind of node."""
    id: Hashable
    """The node table's key column, where that is not plain."""
    label: Hashable
    """A column to keep for scoring and out of training."""
    types: Mapping[Any, Literal["numeric", "categorical", "text", "date"]]
    """Types by column, where a guess is wrong."""
    text_model: FilePath
    """A sentence-transformers model for the text columns: a folder, or a name to download."""
    at: Any
    """A date or another time. All that is dated then or later is left out."""
    source: Hashable
    target: Hashable
    weight: Hashable
    """The column or edge attribute that holds weights."""
    unweighted: bool
    directed: bool
    """Whether direction is kept; by default only where the graph or its format states it."""
    two_mode: bool
    """Whether sources and targets are different things, even where their ids are equal."""
    edge_type: Hashable
    """The column or edge attribute that holds types, or `"none"`."""
    signed: bool
    """Reads a negative weight as an edge between foes."""
    repeats: Literal["max", "sum", "count"]
    """The weight of a pair that several rows join."""
    layout: Literal["edges", "adjacency-list", "matrix"]
    count_from: Literal[0, 1]
    """The number of a matrix's first row in the node tables."""
    data_dir: FilePath


def unpacked(graph: Any, keywords: Mapping[str, Any]) -> tuple[Any, Mapping[str, Any]]:
    """`{"graph": graph, **keywords}` carries keywords through code that passes only one argument."""
    if not (isinstance(graph, dict) and "graph" in graph):
        return graph, keywords
    return graph["graph"], {key: value for key, value in graph.items() if key != "graph"} | dict(keywords)


def plain(options: Mapping[str, Any]) -> dict[str, Any]:
    """The options that are set, but for `nodes`, with every column name as text."""
    for key in options.keys() - ReadOptions.__annotations__.keys() - {"label_name", "entity"}:
        raise TypeError(f"unexpected keyword {key!r}; there are {', '.join(ReadOptions.__annotations__)}")
    given = {key: value for key, value in options.items() if key != "nodes" and value is not None}
    for key in given.keys() & {"id", "label", "source", "target", "weight", "edge_type", "at"}:
        given[key] = str(given[key])
    for key in given.keys() & {"key", "refer", "time"}:
        given[key] = flags(key, given[key])
    if len(given.get("time", [])) == 1:
        [given["time"]] = given["time"]
    given["ignore"] = [str(name) for name in listed(given.get("ignore"))]
    given["types"] = [(str(name), kind) for name, kind in given.get("types", {}).items()]
    return given


def flags(name: str, given: Any) -> list[str]:
    """A correction of a schema as the values of its flag."""
    if not isinstance(given, Mapping):
        return [str(each) for each in listed(given)]
    joint = "=" if name == "refer" else "."
    return [
        f"{owner}=none" if value is None else f"{owner}{joint}{'+'.join(map(str, listed(value)))}"
        for owner, value in given.items()
    ]


def node_tables(keywords: Mapping[str, Any]) -> list[Any]:
    """`nodes=` as a list. Unlike `listed`, it keeps a table or a matrix whole."""
    nodes = keywords.get("nodes")
    return list(nodes) if isinstance(nodes, list | tuple) else [] if nodes is None else [nodes]


def listed(names: Any) -> list[Any]:
    """Several names, one or none as a list."""
    if names is None:
        return []
    return [names] if isinstance(names, str | PathLike) or not hasattr(names, "__iter__") else list(names)
