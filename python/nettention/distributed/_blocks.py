"""A shard's edges to the nodes of one other shard."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from .._arrays import Arcs, no_arcs

# The column `way` of an arc: whether the edge leaves its first node or reaches it. It is 0 without direction.
OUT, IN = 1, -1


@dataclass(frozen=True, eq=False, repr=False)
class Block:
    neighbours: pa.Array
    """The distinct ids at the far ends, which the arcs' columns point into."""
    ties: Arcs
    """The undirected view, in row order."""
    details: pd.DataFrame | None
    """Each arc's `row`, `column`, `weight`, `way` and `type`, unless the ties tell it all."""
    repeats: str

    @classmethod
    def of(cls, far: pa.Array, arcs: Arcs, more: dict[str, Any], repeats: str) -> "Block":
        """`more` holds the `way` and `type` of each arc, where edges have those."""
        rows, columns, weights = arcs
        used, positions = np.unique(columns, return_inverse=True)
        columns, is_tie, details = positions.astype(np.uint32), weights > 0, None
        if more or not is_tie.all():
            details = pd.DataFrame(
                {"row": rows, "column": columns, "weight": weights, "way": 0, "type": ""} | more
            )
        return cls(
            far.take(used),
            _merged((rows[is_tie], columns[is_tie], weights[is_tie]), repeats),
            details,
            repeats,
        )

    def along(self, relation: dict[str, Any]) -> Arcs:
        """The arcs of one of a model's relations, with positive weights."""
        if self.details is None:
            return self.ties if relation["types"] is None and not relation["negative"] else no_arcs()
        arcs, against = self.details, {"out": IN, "in": OUT}.get(relation["way"])
        arcs = arcs[((arcs["weight"] < 0) == relation["negative"]) & (arcs["way"] != against)]
        if relation["types"] is not None:
            arcs = arcs[arcs["type"].isin(relation["types"])]
        return _merged(
            (arcs["row"].to_numpy(), arcs["column"].to_numpy(), arcs["weight"].abs().to_numpy()), self.repeats
        )

    def edges(self) -> pd.DataFrame:
        """The columns of `details`, which a plain graph has too."""
        rows, columns, weights = self.ties
        plain = {"row": rows, "column": columns, "weight": weights, "way": 0, "type": ""}
        return pd.DataFrame(plain) if self.details is None else self.details


def _merged(arcs: Arcs, repeats: str) -> Arcs:
    """One arc for each pair, as the core merges them."""
    rows, columns, weights = arcs
    pairs, copies = np.unique(rows.astype(np.uint64) << 32 | columns, return_inverse=True)
    merged = np.zeros(len(pairs), np.float32)
    (np.maximum if repeats == "max" else np.add).at(merged, copies, weights)
    return (pairs >> 32).astype(np.uint32), pairs.astype(np.uint32), merged
