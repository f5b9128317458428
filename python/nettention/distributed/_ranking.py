"""A saved ranker, for one shard of the sources. Its signals need all edges, so each worker reads them."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from .. import _links, _native
from .._embedder import Embedder
from .._input import Input
from . import _output


def rank(
    shard: int,
    shards: int,
    inputs: tuple[Path, dict[str, Any]],
    model: Path,
    asked: tuple[int, bool],
    threads: int | None,
    out: Path,
) -> int:
    """Writes the best targets of the shard's sources, and counts them."""
    (top, why), saved = asked, _native.SavedLinks.load(model)
    network = Input(*inputs, threads, None, saved)
    wanted = _links.PLAINLY | {"saved": saved, "why": why, "shard": (shard, shards)}
    found = _native.links(Embedder(threads=threads)._checked(), network.native, top, wanted, None)
    pairs = _links.frame(found, network, why)
    texts = {
        name: pa.array(pairs[name].astype(str).tolist(), pa.string()) for name in pairs if name != "score"
    }
    table = pa.table(texts | {"score": pairs["score"].to_numpy()}).select(list(pairs))
    pq.write_table(table, _output.part(out, shard))
    return len(table)
