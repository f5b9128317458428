"""Matrices that wait on a worker's own disk, so that its memory holds only the shard at hand."""

import mmap
import tempfile
import weakref
from dataclasses import dataclass
from typing import Any

import dask
import numpy as np
from distributed import get_worker

from .._arrays import Matrix, Positions


class Parked:
    """A matrix in a nameless file. If Dask needs it on another worker, its values travel."""

    def __init__(self, values: Matrix, folder: str | None = None) -> None:
        self._shape = values.shape
        self._file = tempfile.TemporaryFile(dir=folder or get_worker().local_directory)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._file.write(np.ascontiguousarray(values).reshape(-1).data)
        self._file.flush()

    def open(self) -> Matrix:
        """The values, which count as memory only while the result is alive."""
        if 0 in self._shape:
            return np.empty(self._shape, np.float32)
        mapped = mmap.mmap(self._file.fileno(), 0, access=mmap.ACCESS_READ)
        return np.frombuffer(mapped, np.float32).reshape(self._shape)

    def __reduce__(self) -> tuple[Any, ...]:
        return _arrived, (self.open(),)


def _arrived(values: Matrix) -> Parked:
    # This runs outside any task, where Dask does not tell the worker.
    return Parked(values, dask.config.get("temporary-directory", None) or tempfile.gettempdir())


@dataclass(frozen=True, eq=False, repr=False)
class Excerpt:
    """Some rows of a matrix, which are copied out of it only if Dask sends them to another worker."""

    matrix: Parked | Matrix
    rows: Positions

    def open(self) -> Matrix:
        """The matrix that `rows` points into."""
        return self.matrix.open() if isinstance(self.matrix, Parked) else self.matrix

    def __reduce__(self) -> tuple[Any, ...]:
        return _received, (self.open().take(self.rows, axis=0),)


def _received(rows: Matrix) -> Excerpt:
    # Received bytes can start anywhere, and Rust reads only aligned floats.
    return Excerpt(np.require(rows, requirements="A"), np.arange(len(rows), dtype=np.uint32))
