"""DataFrames and matrices as the Rust core's tables."""

from collections.abc import Iterable
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from . import _native
from ._arrays import Arcs

_EXACT_IN_FLOAT = 2**53
_WIDE_INTEGERS = {"int64": pd.Int64Dtype(), "uint64": pd.UInt64Dtype()}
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


def is_frame(value: Any) -> bool:
    """Whether it is a pandas DataFrame or Series, or turns into one, as a table of Arrow or Polars does."""
    return isinstance(value, pd.DataFrame | pd.Series) or hasattr(value, "to_pandas")


def as_frame(value: Any, unnamed: Any = 0) -> pd.DataFrame:
    """`unnamed` names the column of a Series that has no name."""
    if type(value).__module__.partition(".")[0] in ("polars", "pyarrow"):
        # Beside a null, pandas would make floats of 64-bit ids, and round them.
        value = value.to_pandas(types_mapper=lambda kind: _WIDE_INTEGERS.get(str(kind)))
    value = value if isinstance(value, pd.DataFrame | pd.Series) else value.to_pandas()
    return (
        value
        if isinstance(value, pd.DataFrame)
        else value.to_frame(unnamed if value.name is None else value.name)
    )


def with_named_levels(frame: pd.DataFrame) -> pd.DataFrame:
    """The levels of the index as leading columns, where they have a name that no column has."""
    levels = [at for at, name in enumerate(frame.index.names) if name is not None and name not in frame]
    return frame.reset_index(levels, allow_duplicates=True) if levels else frame


def table(frame: pd.DataFrame, separator: str | None = None, label: str | None = None) -> _native.Table:
    """The columns of `frame`. The `separator` of the file that it came from hints at its decimal mark."""
    columns = [column(str(name), cells, str(name) == label) for name, cells in frame.items()]
    return _native.Table(columns, separator)


def column(name: str, cells: pd.Series, is_label: bool) -> _native.Column:
    """Numbers stay numbers, lists become matrix rows, and all else is text."""
    # Every kind of Arrow list has a `value_field`. `dtype.type` fails on some in pandas 2.1.
    if isinstance(cells.dtype, pd.ArrowDtype) and hasattr(cells.dtype.pyarrow_dtype, "value_field"):
        cells = pd.Series(cells.tolist(), dtype=object)
    if cells.dtype == object and not any(map(_is_wide, cells)):
        cells = cells.infer_objects()
    if cells.dtype.kind == "f" or (cells.dtype.kind in "iu" and not (cells.abs() > _EXACT_IN_FLOAT).any()):
        return _native.Column.numbers(name, cells.to_numpy(dtype=np.float64, na_value=np.nan))
    if cells.dtype == object and cells.notna().any() and all(map(_is_list, cells.dropna())):
        rows = [list(as_array(cell)) if _is_list(cell) else [] for cell in cells]
        return _vectors(name, rows) if _are_vectors(rows) and not is_label else _tags(name, rows)
    return _native.Column.text(name, texts(cells))


def _is_wide(cell: Any) -> bool:
    return isinstance(cell, int | np.integer) and abs(int(cell)) > _EXACT_IN_FLOAT


def _is_list(cell: Any) -> bool:
    return isinstance(cell, _LISTS) or getattr(cell, "ndim", 0) == 1


def _are_vectors(rows: list[list[Any]]) -> bool:
    """Equally long lists of numbers are vectors; other lists name features, such as tags."""
    is_even = len({len(row) for row in rows if row}) == 1
    return is_even and all(isinstance(value, Real | np.bool_ | None) for row in rows for value in row)


def _vectors(name: str, rows: list[list[Any]]) -> _native.Column:
    blank = [0] * max(map(len, rows))
    return matrix_column(name, np.array([row or blank for row in rows], dtype=np.float64))


def _tags(name: str, rows: list[list[Any]]) -> _native.Column:
    rows = [[value for value in row if value is not None] for row in rows]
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


def is_sparse(matrix: Any) -> bool:
    """Whether it is a sparse matrix of SciPy, torch or torch_sparse."""
    return (
        hasattr(matrix, "tocsr") or hasattr(matrix, "coo") or "sparse" in str(getattr(matrix, "layout", ""))
    )


def entries(matrix: Any) -> Arcs:
    """The rows, columns and values of a matrix's entries, row by row. A sparse one is never made dense."""
    if not is_sparse(matrix):
        matrix = np.asarray(as_array(matrix))
        rows, columns = matrix.nonzero()[:2]
        values = matrix[rows, columns]
    elif hasattr(matrix, "tocsr"):
        # Summing repeats works in place, so it needs a copy.
        matrix = matrix.tocsr(copy=True)
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
        sparse = matrix.tocoo()
        rows, columns, values = sparse.row, sparse.col, sparse.data
    elif hasattr(matrix, "coo"):
        rows, columns, values = map(as_array, matrix.coo())
        values = np.ones(len(rows)) if values is None else values
    else:
        sparse = matrix.detach().to_sparse_coo().coalesce()
        (rows, columns), values = as_array(sparse.indices()), as_array(sparse.values())
    if values.size != len(rows):
        raise ValueError(f"an entry of a matrix is one number, and these have the shape {values.shape[1:]}")
    return rows.astype(np.uint32), columns.astype(np.uint32), values.ravel().astype(np.float32)


def matrix_column(name: str, matrix: Any) -> _native.Column:
    """A raw matrix with one row per node."""
    matrix = matrix if is_sparse(matrix) else np.asarray(as_array(matrix))
    if matrix.ndim == 1:
        matrix = matrix.reshape(-1, 1)
    if matrix.ndim != 2 or not (is_sparse(matrix) or matrix.dtype.kind in "biuf"):
        raise TypeError("nodes must be a DataFrame, a path, or a matrix of numbers with one row per node")
    rows, columns, values = entries(matrix)
    starts = np.searchsorted(rows, np.arange(matrix.shape[0] + 1)).astype(np.uintp)
    return _native.Column.matrix(name, tuple(matrix.shape), (starts, columns, values), None)


def index(nodes: Iterable[Any]) -> pd.Index:
    """An index of these very objects: tuples stay whole, and 1 beside 2.5 stays an integer."""
    nodes = list(nodes)
    mixed = len(set(map(type, nodes))) > 1
    return pd.Index(nodes, dtype=object if mixed else None, tupleize_cols=False, name="id")
