"""What all parts of a job agree on: how edges are read, and which shard a node is in."""

import json
import unicodedata
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Layout:
    """Within the job, ids are `KIND:ID` wherever there are kinds of node."""

    shards: int
    decided: dict[str, Any]
    """The core's decisions. There are none for a plain graph."""

    @classmethod
    def of(cls, shards: int, decisions: str) -> "Layout":
        return cls(shards, json.loads(decisions) or {})

    @property
    def kinds(self) -> list[str]:
        return list(self.decided.get("kinds", []))

    @property
    def repeats(self) -> str:
        return str(self.decided.get("repeats", "max"))

    def details(self) -> list[str]:
        """The columns that arcs have beside their ends and weight."""
        return [name for name, key in [("way", "directed"), ("type", "has_types")] if self.decided.get(key)]

    def with_prefixes(self) -> str:
        """The decisions under which the core gives the job's ids."""
        return json.dumps(self.decided | {"is_prefixed": True} if self.kinds else self.decided or None)

    def given(self, id_: str) -> str:
        """An id without its kind."""
        return min((id_.removeprefix(f"{kind}:") for kind in self.kinds), key=len, default=id_)

    def final(self, id_: str) -> str:
        """The id as one process would write it."""
        return id_ if self.decided.get("is_prefixed") else self.given(id_)

    def spellings(self, id_: str) -> list[str]:
        """The job's ids for which one of the model's may stand."""
        return [id_] if self.decided.get("is_prefixed") else [f"{kind}:{id_}" for kind in self.kinds] or [id_]

    def shards_of(self, ids: Iterable[str]) -> NDArray[np.uint32]:
        """The CRC-32 of each id with composed accents. Its kind is left out, so that equal ids meet."""
        composed = (
            unicodedata.normalize("NFC", id_) for id_ in (map(self.given, ids) if self.kinds else ids)
        )
        return np.fromiter((zlib.crc32(id_.encode()) % self.shards for id_ in composed), np.uint32)
