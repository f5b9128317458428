"""A dict of tables, or one table that the keywords treat as a database."""

from collections.abc import Mapping
from typing import Any

from .. import _tables
from .given import GivenGraph

ONE_TABLE = "table"


def is_database(graph: Any, options: Mapping[str, Any]) -> bool:
    if not _tables.is_frame(graph):
        return isinstance(graph, Mapping) and all(map(_tables.is_frame, graph.values()))
    columns = getattr(graph, "column_names", getattr(graph, "columns", []))
    is_about_column = "source" not in options and options.get("entity") in set(map(str, columns))
    return bool(options.get("key") or options.get("refer") or is_about_column)


def from_tables(data: Any) -> GivenGraph:
    given = data if isinstance(data, Mapping) else {ONE_TABLE: data}
    frames = {str(name): _tables.with_named_levels(_tables.as_frame(table)) for name, table in given.items()}
    return GivenGraph([(name, _tables.table(frame)) for name, frame in frames.items()], tables=frames)
