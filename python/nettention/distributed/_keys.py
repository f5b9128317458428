"""Finding the key of a node table, and sorting its rows by shard."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from .. import _native, _tables
from ._cluster import Cluster
from ._layout import Layout
from ._parts import INDEX, Part
from ._staging import NODE, SHARD, Staged, file_column, is_among, keep_notes, scatter, strings

# How many rows of a table, and how many of the graph's ids, settle which column is the key.
_KEY_ROWS = 20_000
_KEY_IDS = 100_000


@dataclass(frozen=True)
class _Key:
    """How the rows of a table name their nodes."""

    column: str
    drops_fraction: bool
    """Whether 7.0 stands for the node 7."""
    prefix: str = ""
    """`KIND:`, if the cells lack it."""

    def ids(self, rows: pd.DataFrame) -> pd.Series:
        ids = _native.part_ids(_tables.texts(rows[self.column]), self.prefix, self.drops_fraction)
        return pd.Series(ids, index=rows.index, dtype="string[pyarrow]")


def stage(
    cluster: Cluster,
    source: Path,
    parts: list[Part],
    folder: Path,
    layout: Layout,
    options: dict[str, Any],
    arcs: Staged,
) -> Staged:
    """Every row goes to the shard of its key, which is chosen as the command line chooses it."""

    def on_shards(task: Callable[..., list[str]], argument: Any) -> list[str]:
        found = [cluster.submit(shard, task, arcs, shard, argument) for shard in range(layout.shards)]
        return [id_ for ids in cluster.gather(found) for id_ in ids]

    if not parts:
        raise ValueError(f"{source}: the table has no rows")
    known = on_shards(_first_ids, _KEY_IDS // layout.shards + 1)
    sample = cluster.submit(0, _sample, parts[0], list(dict.fromkeys(map(layout.given, known))), options)
    known = list(
        dict.fromkeys(known + on_shards(_ids_among, cluster.submit(0, _cells, sample, layout.kinds)))
    )
    [(rows, separator)] = cluster.gather([sample])
    key = _key(source, rows, known, layout.kinds, options)
    rows = rows if key.column == INDEX else rows.drop(columns=INDEX, errors="ignore")
    empty = rows.iloc[:0].rename(columns={key.column: NODE})
    given = list(dict.fromkeys(map(layout.given, known[:1000])))
    fixed = {"key": key, "names": list(rows), "known": given, "layout": layout, "options": options}
    return scatter(cluster, Staged(source, folder, empty, separator), _keyed_rows, parts, **fixed)


def _first_ids(arcs: Staged, shard: int, most: int) -> list[str]:
    ids = strings([])
    for file in arcs.files(shard):
        if len(ids) < most:
            ids = pa.chunked_array([ids, *file_column(file, NODE, ids.type).chunks]).unique()
    return list(ids[:most].to_pylist())


def _ids_among(arcs: Staged, shard: int, wanted: pa.Array) -> list[str]:
    ids = arcs.nodes(shard)
    return list(ids.filter(is_among(ids, wanted)).to_pylist())


def _sample(part: Part, known: list[str], options: dict[str, Any]) -> tuple[pd.DataFrame, str | None]:
    rows, separator, _ = part.table(known, options)
    return rows.iloc[:: len(rows) // _KEY_ROWS + 1].copy(), separator


def _cells(sample: tuple[pd.DataFrame, str | None], kinds: list[str]) -> pa.Array:
    rows, prefixes = sample[0], ["", *(f"{kind}:" for kind in kinds)]
    keys = (_Key(name, whole, prefix) for name in rows for whole in (False, True) for prefix in prefixes)
    return strings(list({id_ for key in keys for id_ in key.ids(rows)}))


def _key(
    source: Path, rows: pd.DataFrame, known: list[str], kinds: list[str], options: dict[str, Any]
) -> _Key:
    names, asked = [name.lower() for name in rows], options.get("id", "id").lower()
    if asked == "index" and INDEX in rows and asked not in names:
        options = options | {"id": INDEX}
    elif "id" in options and asked not in names and "id" not in names:
        raise ValueError(
            f'{source}: there is no key column "{options["id"]}"; the columns are {", ".join(rows)}'
        )
    # Any frame has an index from 0, but another one was put there, and is a column like the others.
    if INDEX in rows and len(rows) and rows[INDEX].iloc[0] != 0 and "id" not in options:
        rows = rows.rename(columns={INDEX: NODE})
    column, prefix, drops_fraction = _native.part_key(source, _tables.table(rows), known, kinds, options)
    return _Key(INDEX if column == NODE else column, drops_fraction, prefix)


def _keyed_rows(
    part: Part,
    notes: Path,
    key: _Key,
    names: list[str],
    known: list[str],
    layout: Layout,
    options: dict[str, Any],
) -> pd.DataFrame:
    rows, _, told = part.table(known, options)
    keep_notes(notes, told)
    if set(rows) - ({INDEX} - set(names)) != set(names):
        raise ValueError(
            f"{part.file.path}: its columns are {', '.join(rows)}, and the first's are {', '.join(names)}"
        )
    rows = rows[names].assign(**{key.column: key.ids(rows)}).rename(columns={key.column: NODE})
    rows = rows[rows[NODE] != ""]
    return rows.assign(**{SHARD: layout.shards_of(rows[NODE].tolist())})
