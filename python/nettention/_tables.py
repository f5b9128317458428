"""DataFrames and matrices as the Rust core's tables."""

from collections.abc import Iterable
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from . import _native
from ._arrays import Arcs

_EXACT_IN_FLOAT = 2**53
_LISTS = (list, tuple, set, frozenset, np.ndarray)


def text(value: Any) -> str:
    """A node or cell as a file would spell it. One blank makes pandas turn 7 into 7.0, which is still 7."""
    if isinstance(value, float | np.floating) and value.is_integer():
        return str(int(value))
    if isinstance(value, tuple):
        return f"({', '.join(map(text, value))})"
    return str(value)


def texts(cells: pd.Series) -> list[str]:
    """Cells as text, with blanks empty."""
    if pd.api.types.is_datetime64_any_dtype(cells):
        cells = cells.astype(str).where(cells.notna())
    if isinstance(cells.dtype, pd.StringDtype):
        return list(cells.to_numpy(dtype=object, na_value=""))
    return ["" if blank else text(cell) for cell, blank in zip(cells.tolist(), cells.isna(), strict=True)]


def table(frame: pd.DataFrame, separator: str | None = None) -> _native.Table:
    """The columns of `frame`. The `separator` of the file that it came from hints at its decimal mark."""
    return _native.Table([column(str(name), cells) for name, cells in frame.items()], separator)


def column(name: str, cells: pd.Series) -> _native.Column:
    """Numbers stay numbers, lists become matrix rows, and all else is text."""
    if cells.dtype == object:
        cells = cells.infer_objects()
    if cells.dtype.kind == "f" or (cells.dtype.kind in "iu" and not (cells.abs() > _EXACT_IN_FLOAT).any()):
        return _native.Column.numbers(name, cells.to_numpy(dtype=np.float64, na_value=np.nan))
    if cells.dtype == object and cells.notna().any() and all(map(_is_list, cells.dropna())):
        return _lists(name, [list(as_array(cell)) if _is_list(cell) else [] for cell in cells])
    return _native.Column.text(name, texts(cells))


def _is_list(cell: Any) -> bool:
    return isinstance(cell, _LISTS) or getattr(cell, "ndim", 0) == 1


def _lists(name: str, rows: list[list[Any]]) -> _native.Column:
    """Equally long lists of numbers are vectors; other lists name features, such as tags."""
    widths = {len(row) for row in rows if row}
    if len(widths) == 1 and all(isinstance(value, Real | np.bool_) for row in rows for value in row):
        blank = [0] * widths.pop()
        return matrix_column(name, np.array([row or blank for row in rows]))
    names = sorted({text(value) for row in rows for value in row})
    position = {name: position for position, name in enumerate(names)}
    features = [sorted({position[text(value)] for value in row}) for row in rows]
    starts = np.cumsum([0, *map(len, features)], dtype=np.uintp)
    columns = np.array([feature for row in features for feature in row], dtype=np.uint32)
    ones = np.ones(len(columns), dtype=np.float32)
    return _native.Column.matrix(name, (len(rows), len(names)), (starts, columns, ones), names)


def as_array(values: Any) -> Any:
    """A torch tensor as a NumPy array, and anything else as it is."""
    return values.detach().cpu().to_dense().numpy() if hasattr(values, "detach") else values


def entries(matrix: Any) -> Arcs:
    """The rows, columns and values of a dense or SciPy matrix's non-zero entries, row by row."""
    if hasattr(matrix, "tocsr"):
        # Summing repeats works in place, so it needs a copy.
        matrix = matrix.tocsr(copy=True)
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
        sparse = matrix.tocoo()
        rows, columns, values = sparse.row, sparse.col, sparse.data
    else:
        matrix = np.asarray(matrix)
        rows, columns = matrix.nonzero()
        values = matrix[rows, columns]
    return rows.astype(np.uint32), columns.astype(np.uint32), values.astype(np.float32)


def matrix_column(name: str, matrix: Any) -> _native.Column:
    """A raw matrix with one row per node."""
    matrix = matrix if hasattr(matrix, "tocsr") else np.asarray(as_array(matrix))
    if matrix.ndim == 1:
        matrix = matrix.reshape(-1, 1)
    if matrix.ndim != 2 or matrix.dtype.kind not in "biuf":
        raise TypeError("nodes must be a DataFrame, a path, or a matrix of numbers with one row per node")
    rows, columns, values = entries(matrix)
    starts = np.searchsorted(rows, np.arange(matrix.shape[0] + 1)).astype(np.uintp)
    return _native.Column.matrix(name, matrix.shape, (starts, columns, values), None)


def index(nodes: Iterable[Any]) -> pd.Index:
    """An index of these very objects: tuples stay whole, and 1 beside 2.5 stays an integer."""
    nodes = list(nodes)
    mixed = len(set(map(type, nodes))) > 1
    return pd.Index(nodes, dtype=object if mixed else None, tupleize_cols=False, name="id")
