"""DataFrames and lists with one edge a row."""

from typing import Any

import pandas as pd

from .. import _tables
from .._notes import Note
from .given import GivenGraph

_SAMPLE = 1000


def from_frames(frames: list[pd.DataFrame], options: dict[str, Any]) -> GivenGraph:
    notes: list[Note] = []
    frames = [_with_index(frame, options, notes) for frame in frames]
    return GivenGraph([_tables.table(frame) for frame in frames], edges=frames, notes=notes)


def from_tuples(edges: list[Any], options: dict[str, Any]) -> GivenGraph:
    frame = pd.DataFrame(
        [(*edge, 1)[:3] for edge in edges], columns=["source", "target", "weight"], dtype=object
    )
    are_triples = any(isinstance(third, str) for third in frame["weight"])
    return from_frames([headerless(frame) if are_triples else frame], options)


def headerless(frame: pd.DataFrame) -> pd.DataFrame:
    """Columns that are named by their position from 1, like those of a file without a header."""
    return frame.set_axis([str(at + 1) for at in range(frame.shape[1])], axis="columns")


def _with_index(frame: pd.DataFrame, options: dict[str, Any], notes: list[Note]) -> pd.DataFrame:
    """An index may hold the ends, as `groupby`, `stack` and `set_index` leave them."""
    index, lacks_ends = frame.index, sum(dtype.kind != "f" for dtype in frame.dtypes) < 2
    if index.nlevels == 1 and not lacks_ends:
        return _with_last_column(frame, options)
    if index.nlevels > 1 and all(name is None for name in index.names):
        if index.nlevels == 2 and lacks_ends:
            frame = frame.rename_axis(["source", "target"])
        elif "source" not in options:
            text = "the levels of the edges' index have no names, and are not read; rename_axis names them"
            notes.append(Note(True, text))
    return _tables.with_named_levels(frame)


def _with_last_column(frame: pd.DataFrame, options: dict[str, Any]) -> pd.DataFrame:
    """A named index beside columns that could be the ends. Its numbers must not pass for weights."""
    name = frame.index.name
    if name is None or name in frame:
        return frame
    wider = frame.copy(deep=False)
    wider[name] = frame.index
    if frame.index.dtype.kind not in "iuf" or str(name) in options.values():
        return wider
    ends = _tables.table(wider.head(_SAMPLE)).ends(options)
    return wider if ends is None or frame.shape[1] in ends else frame
