"""Rows on their way from some tasks to the shards, and the join by key that is made of that."""

from __future__ import annotations

import uuid
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from ._cluster import Cluster


@dataclass(frozen=True)
class Exchange:
    """A folder with one Arrow file for each sender, in which each shard has one batch."""

    folder: Path
    shards: int

    @classmethod
    def new(cls, scratch: Path, shards: int) -> Exchange:
        folder = scratch / uuid.uuid4().hex
        folder.mkdir()
        return cls(folder, shards)

    def send(self, sender: int, rows: pa.Table, hashes: NDArray[Any]) -> None:
        """Sends each row to the remainder of its hash. A task that is repeated replaces its file whole."""
        shards = (hashes.astype(np.uint64) % np.uint64(self.shards)).astype(np.int32)
        order = np.argsort(shards, kind="stable")
        starts = np.searchsorted(shards[order], np.arange(self.shards + 1))
        unfinished = self.folder / uuid.uuid4().hex
        with pa.ipc.new_file(str(unfinished), rows.schema) as file:
            for shard in range(self.shards):
                own = rows.take(order[starts[shard] : starts[shard + 1]])
                file.write_batch(
                    pa.record_batch([cells.combine_chunks() for cells in own.columns], schema=rows.schema)
                )
        unfinished.replace(self.folder / f"{sender:09}.arrow")

    def received(self, shard: int) -> pa.Table:
        files = (pa.ipc.open_file(pa.memory_map(str(path))) for path in sorted(self.folder.glob("*.arrow")))
        return stacked(pa.Table.from_batches([file.get_batch(shard)]) for file in files)


def stacked(tables: Iterable[pa.Table]) -> pa.Table:
    """One part may hold whole numbers where another has fractions, or nothing."""
    return pa.concat_tables(list(tables), promote_options="permissive")


def on_shards(cluster: Cluster, shards: int, task: Callable[..., Any], *arguments: Any) -> list[Any]:
    """The results of `task(shard, *arguments)`."""
    return cluster.gather([cluster.submit(shard, task, shard, *arguments) for shard in range(shards)])


def follow(
    cluster: Cluster, held: list[Exchange], by: str, staged: Exchange, key: str
) -> tuple[Exchange, int]:
    """Gets each shard the `staged` rows whose hash in `key` its `held` rows have in `by`, and counts them."""
    asks, found = (Exchange.new(staged.folder.parent, staged.shards) for _ in range(2))
    on_shards(cluster, staged.shards, _ask, held, by, asks)
    return found, sum(on_shards(cluster, staged.shards, _serve, asks, staged, key, found))


def _ask(shard: int, held: list[Exchange], by: str, asks: Exchange) -> None:
    hashes = pd.unique(np.concatenate([rows.received(shard)[by].to_numpy() for rows in held]))
    asks.send(shard, pa.table({"hash": hashes, "asker": np.full(len(hashes), shard)}), hashes)


def _serve(shard: int, asks: Exchange, staged: Exchange, key: str, found: Exchange) -> int:
    rows = staged.received(shard)
    own = pd.DataFrame({"hash": rows[key].to_numpy(), "place": np.arange(len(rows))})
    pairs = own.merge(asks.received(shard).to_pandas(), on="hash")
    found.send(shard, rows.take(pairs["place"].to_numpy()), pairs["asker"].to_numpy())
    return len(pairs)
