"""A label that is a column of a table or of an edge list, and its guesses as a DataFrame."""

import json
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from os import PathLike
from typing import Any, Self

import pandas as pd

from . import _graphs, _native, _node_tables, _options, _prediction, _tables
from ._notes import Wording, tell
from ._progress import Progress


@dataclass
class RowInput:
    native: _native.Rows
    frame: pd.DataFrame | None
    """The caller's table, unless it is a file."""

    @classmethod
    def read(
        cls,
        data: Any,
        keywords: Mapping[str, Any],
        saved: _native.FittedRowPredictor | None,
        threads: int | None,
        progress: Progress | None,
    ) -> Self | None:
        """`None` where the label is one of nodes."""
        options, nodes = _options.plain(keywords), _options.node_tables(keywords)
        in_memory = [each for each in nodes if not isinstance(each, str | PathLike)]
        is_of_nodes = any(
            options.get("label") in [*map(str, getattr(each, "columns", ()))] for each in in_memory
        )
        has_rows = isinstance(data, str | PathLike | Mapping | list) or _tables.is_frame(data)
        if not has_rows or (saved is None and (is_of_nodes or "label" not in options)):
            return None
        given = _graphs.convert(data, options)
        options["nodes"] = [path for path in nodes if isinstance(path, str | PathLike)]
        tables = [
            table.native for each in in_memory for table in _node_tables.converted(each, given, options)
        ]
        native = _native.Rows.read(given.native, tables, _native.Reading(options), saved, threads, progress)
        if native is None:
            return None
        tell(Wording.notes(native.notes()) + given.notes, progress)
        own = (
            {str(name): table for name, table in data.items()}.get(native.table())
            if isinstance(data, Mapping)
            else data
        )
        return cls(native, _tables.as_frame(own) if _tables.is_frame(own) else None)

    def ids_of(self, rows: Iterable[Any]) -> list[str]:
        return [*map(_tables.text, rows)]

    def table(self, found: dict[str, Any], show: Hashable) -> pd.DataFrame:
        """The columns that `nettention predict` writes, the label first, under the caller's index."""
        about, ids = json.loads(found["summary"]), self.native.ids(None if show is None else str(show))
        labels, named = _prediction.columns(found, about["kind"])
        ids["row"] = ids["row"].astype(int)
        index = pd.Index(ids["row"] - 1)
        if self.frame is not None:
            own = self.frame.iloc[index].rename(columns=str)
            index = own.index
            ids |= {name: own[name].array for name in ids.keys() & own.columns if name != "row"}
        named = {"label" if about["label"] in named else about["label"]: labels} | named
        named |= {f"shown {name}" if name in named else name: cells for name, cells in ids.items()}
        frame = pd.DataFrame(named, index=index)
        frame.attrs = {key: value for key, value in about.items() if key not in ("label", "guessed")}
        return frame
