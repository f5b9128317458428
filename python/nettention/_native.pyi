from collections.abc import Sequence
from typing import Any, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

from ._arrays import Arcs, Matrix, Positions, Weights
from ._options import FilePath
from ._progress import Progress

__all__ = [
    "CheckedMethod",
    "Column",
    "EdgeList",
    "FittedModel",
    "LoadedGraph",
    "Model",
    "ModelSteps",
    "Reading",
    "Table",
    "Vectors",
    "__version__",
    "add_neighbours",
    "classify",
    "edges_in_rows",
    "edges_part",
    "links",
    "methods",
    "part_graph",
    "part_key",
    "run_command",
    "table_part",
]

__version__: str

_Csr: TypeAlias = tuple[NDArray[np.uintp], Positions, Weights]
_Rows: TypeAlias = tuple[Matrix, Matrix]
_Options: TypeAlias = dict[str, Any]
_Notes: TypeAlias = list[tuple[bool, str, str]]
_Span: TypeAlias = tuple[int, int, int] | None

@final
class Column:
    @staticmethod
    def text(name: str, cells: Sequence[str]) -> Column: ...
    @staticmethod
    def numbers(name: str, numbers: NDArray[np.float64]) -> Column: ...
    @staticmethod
    def matrix(name: str, shape: tuple[int, int], rows: _Csr, features: list[str] | None) -> Column: ...

@final
class Table:
    def __new__(cls, columns: list[Column], separator: str | None = None) -> Table: ...
    def key(self, ids: list[str], options: _Options) -> int: ...
    def ends(self, options: _Options) -> tuple[int, int] | None: ...

@final
class Reading:
    def __new__(cls, keywords: _Options) -> Reading: ...
    def decisions(self) -> str: ...

@final
class EdgeList:
    def __new__(
        cls,
        ids: list[str],
        arcs: Arcs,
        columns: Table | None = None,
        directed: bool | None = None,
        kinds: list[str] = ...,
        is_revised: bool = False,
    ) -> EdgeList: ...

@final
class LoadedGraph:
    def __new__(
        cls,
        graph: list[FilePath] | list[Table] | EdgeList,
        node_tables: list[Table],
        reading: Reading,
        threads: int | None,
    ) -> LoadedGraph: ...
    def ids(self) -> list[str]: ...
    def unprefixed_ids(self) -> list[str] | None: ...
    def notes(self) -> _Notes: ...
    def arcs(self) -> Arcs: ...
    def summary(self) -> str: ...

@final
class CheckedMethod:
    def __new__(
        cls, method: str, dim: int, seed: int, threads: int | None, settings: str
    ) -> CheckedMethod: ...
    def fit(
        self, network: LoadedGraph, progress: Progress | None
    ) -> tuple[Matrix, FittedModel | None, str]: ...
    def check_saves_model(self) -> None: ...
    def evaluate(self, network: LoadedGraph, progress: Progress | None) -> str: ...

@final
class FittedModel:
    @staticmethod
    def load(path: FilePath) -> FittedModel: ...
    def save(self, path: FilePath) -> None: ...
    def training(self) -> str: ...
    def apply(self, network: LoadedGraph, threads: int | None, progress: Progress | None) -> Matrix: ...
    def read_options(self, reading: Reading) -> Reading: ...

@final
class ModelSteps:
    def __new__(cls, model: FittedModel, ids: list[str]) -> ModelSteps: ...
    def probes(self) -> list[tuple[str, str]]: ...
    def recognises(self, present: int, linked: int) -> bool: ...
    def rounds(self) -> int: ...
    def start(self, network: LoadedGraph, recognised: bool, threads: int | None) -> _Rows: ...
    def advance(
        self, round: int, rows: _Rows, sums: Matrix, strengths: Weights, threads: int | None
    ) -> Matrix: ...
    def finish(self, ids: list[str], rows: _Rows, path: FilePath, threads: int | None) -> None: ...

@final
class Vectors:
    def __new__(cls, ids: list[str], values: Matrix) -> Vectors: ...
    @staticmethod
    def read(path: FilePath) -> Vectors: ...
    def similar(self, id: str, top: int) -> list[tuple[str, float]]: ...
    def evaluate(self, network: LoadedGraph, seed: int, progress: Progress | None) -> str: ...

def Model(bytes: bytes) -> FittedModel: ...
def links(
    method: CheckedMethod,
    network: LoadedGraph,
    top: int,
    of: list[str],
    each: bool,
    progress: Progress | None,
) -> tuple[Arcs, str]: ...
def classify(
    method: CheckedMethod, network: LoadedGraph, progress: Progress | None
) -> tuple[list[str], list[int], list[bool], Matrix, str]: ...
def clusters(
    method: CheckedMethod,
    network: LoadedGraph,
    count: int | None,
    vectors: Vectors | None,
    model: FittedModel | None,
    progress: Progress | None,
) -> tuple[NDArray[np.uint32], NDArray[np.float32], str, str, str]: ...
def run_command(arguments: list[str]) -> int: ...
def methods() -> list[tuple[str, str, bool, str]]: ...
def edges_part(path: FilePath, span: _Span, options: _Options) -> tuple[LoadedGraph, str] | None: ...
def edges_in_rows(
    path: FilePath, skipped: int, bytes: bytes, options: _Options
) -> tuple[LoadedGraph, str]: ...
def part_key(path: FilePath, rows: Table, ids: list[str], options: _Options) -> int: ...
def part_graph(
    edges: EdgeList, node_tables: list[tuple[str, Table]], reading: Reading, threads: int | None
) -> LoadedGraph: ...
def table_part(
    path: FilePath, span: _Span, ids: list[str], options: _Options
) -> tuple[dict[str, list[str]], str, _Notes]: ...
def add_neighbours(sums: Matrix, arcs: Arcs, states: Matrix, threads: int | None) -> None: ...
