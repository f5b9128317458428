"""Matrices that wait on a worker's own disk, so that its memory holds only the shard at hand."""

import mmap
import tempfile
import weakref
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import dask
import numpy as np
from distributed import get_worker

from .._arrays import Matrix, Positions

_WINDOW = 8192


def windows(rows: int) -> list[slice]:
    """Runs of rows that take little memory; at least one."""
    return [slice(first, first + _WINDOW) for first in range(0, max(rows, 1), _WINDOW)]


class Parked:
    """A matrix in a nameless file. If Dask needs it on another worker, its values travel."""

    def __init__(self, blocks: Iterable[Matrix], folder: str | None = None) -> None:
        self._file = tempfile.TemporaryFile(dir=folder or get_worker().local_directory)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._shape = 0, 0
        for block in blocks:
            self._file.write(np.ascontiguousarray(block).reshape(-1).data)
            self._shape = self._shape[0] + len(block), block.shape[1]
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
    return Parked([values], dask.config.get("temporary-directory", None) or tempfile.gettempdir())


@dataclass(frozen=True, eq=False, repr=False)
class Excerpt:
    """The rows that some shards need, which are copied out only if Dask sends them to another worker."""

    matrix: Parked | Matrix
    rows: list[Positions]
    """For each of those shards."""

    def open(self) -> Matrix:
        """The matrix that `rows` points into."""
        return self.matrix.open() if isinstance(self.matrix, Parked) else self.matrix

    def __reduce__(self) -> tuple[Any, ...]:
        wanted = np.zeros(len(self.open()), bool)
        wanted[np.concatenate(self.rows)] = True
        rows, places = np.flatnonzero(wanted), np.cumsum(wanted, dtype=np.uint32)
        values = np.empty((len(rows), self.open().shape[1]), np.float32)
        for window in windows(len(rows)):
            # Any other mode would go through a second buffer.
            self.open().take(rows[window], axis=0, out=values[window], mode="clip")
        return _received, (values, [places[own] - 1 for own in self.rows])


def _received(values: Matrix, rows: list[Positions]) -> Excerpt:
    # Received bytes can start anywhere, and Rust reads only aligned floats.
    return Excerpt(np.require(values, requirements="A"), rows)
