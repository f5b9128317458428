"""Databases: a path, an address, or a dict of tables."""

import json
import re
from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, Unpack

import pandas as pd

from . import _native, _tables
from ._graphs.databases import ONE_TABLE
from ._notes import Wording, tell
from ._options import FilePath, TableOptions, flags
from ._progress import Progress, shown

_FILE_KEYWORDS = "encoding", "separator", "header", "skip_rows", "decimal", "date_order", "sheet"
_WHOLE = re.compile(r"(0|-?[1-9][0-9]{0,17})(\.0)?")


class DatabaseOptions(TableOptions, total=False):
    """The keywords of every call that takes a database. Each is the command line's flag of that name."""

    schema: FilePath
    """A `schema.toml` to read tables in memory by, in place of all guesses."""


def _table(name: Any, frame: Any) -> tuple[str, _native.Table]:
    if not _tables.is_frame(frame):
        kind = type(frame).__name__
        raise TypeError(f"the table {name!r} is a {kind}, and no table of pandas, Polars or Arrow")
    return str(name), _tables.table(_tables.with_named_levels(_tables.as_frame(frame)))


def native_data(
    data: Any, options: Mapping[str, Any], ids: Sequence[str] = (), entities: Sequence[str] = ()
) -> _native.Data:
    """`data` and its `DatabaseOptions`, unread. `ids` and `entities` are columns that must hold ids."""
    for key in options.keys() - DatabaseOptions.__annotations__.keys():
        known = ", ".join(DatabaseOptions.__annotations__)
        raise TypeError(f"unexpected keyword {key!r}; there are {known}")
    corrections = {name: flags(name, options.get(name)) for name in ("key", "refer", "time", "ignore")}
    corrections |= {"ids": list(ids), "entities": list(entities)}
    reading = {key: options[key] for key in _FILE_KEYWORDS if options.get(key) is not None}
    if isinstance(data, str | PathLike):
        if options.get("schema") is not None:
            raise ValueError("a schema.toml names its own data, so give it in their place")
        return _native.Data(data, None, corrections, reading)
    if not isinstance(data, Mapping) and not _tables.is_frame(data):
        raise TypeError("a database is a path, an address, a table, or a dict of tables by name")
    frames = data if isinstance(data, Mapping) else {ONE_TABLE: data}
    tables = [_table(name, frame) for name, frame in frames.items()]
    return _native.Data(options.get("schema"), tables, corrections, reading)


def restored_ids(ids: Sequence[str], data: Any, columns: Sequence[tuple[str, str]]) -> "pd.Series[Any]":
    """`ids` as the caller's tables hold them in `columns`, so that they join. In files, 7 is a number."""
    frames = (
        data if isinstance(data, Mapping) else {} if isinstance(data, str | PathLike) else {ONE_TABLE: data}
    )
    frames, held = {str(name): frame for name, frame in frames.items()}, dict[str, Any]()
    for table, column in columns:
        if table in frames and not held.keys() >= set(ids):
            frame = _tables.with_named_levels(_tables.as_frame(frames[table])).rename(columns=str)
            cells = frame[column].dropna().drop_duplicates()
            held = dict(zip(map(str.strip, _tables.texts(cells)), cells.tolist(), strict=True)) | held
    if not held and all(_WHOLE.fullmatch(each) for each in ids):
        return pd.Series([int(each.removesuffix(".0")) for each in ids], dtype="int64")
    return pd.Series([held.get(each, each) for each in ids])


def opened(data: _native.Data, threads: int | None, progress: Progress | None) -> _native.Database:
    """Reads it, and tells what was understood."""
    database = data.open(threads, progress)
    tell(Wording.notes(database.notes()), progress)
    return database


class Schema:
    """The keys, references and times of a database. Printed, it is the diagram with each guess's evidence.

    Attributes:
        tables: Each table's `key`, `time`, `references` and `facts`, as `nettention schema --json` has them.
        implied: The same for the ids that have no table.
    """

    __module__ = "nettention"

    def __init__(self, database: _native.Database) -> None:
        outline = json.loads(database.outline())
        self.tables: dict[str, dict[str, Any]] = outline["tables"]
        self.implied: dict[str, dict[str, Any]] = outline["implied"]
        self._database = database

    def __repr__(self) -> str:
        return self._database.diagram()

    def save(self, path: FilePath) -> None:
        """Writes a `schema.toml`: give it in place of the data, or as `schema=` beside tables in memory."""
        self._database.save_schema(path)


def schema(data: Any, **options: Unpack[DatabaseOptions]) -> Schema:
    """Finds the keys, references and times of some tables, as `nettention schema` does.

    Args:
        data: A folder of tables, one table, a workbook, a SQLite file, a `postgres://` address or a
            `schema.toml`; or a dict of pandas, Polars or Arrow tables by name. One such table alone is
            called `table`.
    """
    with shown(None) as progress:
        return Schema(opened(native_data(data, options), None, progress))
