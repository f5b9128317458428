"""A method with its settings, in the manner of scikit-learn."""

import json
from os import PathLike
from typing import Any, Self, Unpack

import numpy as np
import pandas as pd

from . import _native
from ._input import Input
from ._options import FilePath, ReadOptions
from ._pipelines import PipelineStep
from ._progress import shown

_OWN = ("method", "dim", "seed", "threads", "progress")


class Embedder(PipelineStep):
    """Learns one vector per node.

    A graph is a NetworkX graph, a DataFrame or list of edges, an adjacency matrix, a PyTorch Geometric
    `Data` or `HeteroData`, a path, several paths or DataFrames, or the name of a data set. `ReadOptions`
    lists the keywords that go with it. `{"graph": graph, **keywords}` is both in one argument.

    Args:
        method: One of `methods()`.
        dim: The width of the vectors.
        seed: The same seed gives the same vectors, at any thread count.
        threads: One a core by default.
        progress: Whether to show progress and notes; by default only in a notebook or on a terminal.
        **settings: The method's own, such as `steps=100` or `preset="paper"`.

    Attributes:
        embedding_: The vectors of the graph that `fit` saw.
        summary_: What `fit` understood of that graph, as `inspect` returns it.
        training_: Every setting, what the method chose, and the loss curves.
    """

    # Pickles name the public module, which stays.
    __module__ = "nettention"

    embedding_: pd.DataFrame
    summary_: dict[str, Any]
    training_: dict[str, Any]
    _model: _native.FittedModel | None

    def __init__(
        self,
        method: str = "nettention",
        dim: int = 300,
        seed: int = 0,
        *,
        threads: int | None = None,
        progress: bool | None = None,
        **settings: Any,
    ) -> None:
        self.method = method
        self.dim = dim
        self.seed = seed
        self.threads = threads
        self.progress = progress
        self._settings = settings

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The arguments that would make this embedder again."""
        return {name: getattr(self, name) for name in _OWN} | self._settings

    def set_params(self, **params: Any) -> Self:
        """Changes arguments for the next `fit`, which checks them."""
        vars(self).update({name: value for name, value in params.items() if name in _OWN})
        self._settings = self._settings | {name: value for name, value in params.items() if name not in _OWN}
        return self

    def fit(self, graph: Any, y: Any = None, **options: Unpack[ReadOptions]) -> Self:
        """Learns the vectors and, if the method has one, a model. `y` is ignored, as labels always are."""
        if isinstance(y, str | PathLike) or getattr(y, "ndim", 1) == 2:
            raise TypeError("the second argument is scikit-learn's y, which is ignored; pass nodes=...")
        embedder = self._checked()
        with shown(self.progress) as progress:
            network = Input(graph, options, self.threads, progress)
            values, self._model, training = embedder.fit(network.native, progress)
        self.embedding_, self.summary_ = network.frame(values), network.summary
        self.training_ = json.loads(training)
        return self

    def fit_transform(self, graph: Any, y: Any = None, **options: Unpack[ReadOptions]) -> pd.DataFrame:
        """`fit`, then its vectors: one row per node, indexed by the caller's nodes in their order."""
        return self._as_asked(self.fit(graph, y, **options).embedding_)

    def transform(self, graph: Any, **options: Unpack[ReadOptions]) -> pd.DataFrame:
        """The vectors of a changed or different graph without training, as `nettention apply` gives them."""
        model = self._fitted_model()
        with shown(self.progress) as progress:
            network = Input(graph, options, self.threads, progress, model)
            return self._as_asked(network.frame(model.apply(network.native, self.threads, progress)))

    def save(self, path: FilePath) -> None:
        """Writes the model file that `nettention embed --model` would write."""
        self._fitted_model().save(path)

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """An embedder that can `transform`, from a file of `save` or of `nettention embed --model`."""
        model = _native.FittedModel.load(path)
        training = json.loads(model.training())
        embedder = cls(training["method"], training["dim"], training["seed"], **training["settings"])
        embedder._model, embedder.training_ = model, training
        return embedder

    def _checked(self) -> _native.CheckedMethod:
        settings = json.dumps(
            self._settings, default=lambda value: np.asarray(value).tolist(), allow_nan=False
        )
        return _native.CheckedMethod(self.method, self.dim, self.seed, self.threads, settings)

    def _fitted_model(self) -> _native.FittedModel:
        self._check_fitted()
        if self._model is None:
            Embedder(self.training_["method"], **self.training_["settings"])._checked().check_saves_model()
        assert self._model is not None
        return self._model

    def __repr__(self) -> str:
        defaults = Embedder().get_params()
        changed = (item for item in self.get_params().items() if item not in defaults.items())
        return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in changed)})"


Method = Embedder | str


def embedder_of(method: Method, seed: int | None = None) -> Embedder:
    """An unfitted embedder of this name, or with this one's arguments."""
    if not isinstance(method, Embedder | str):
        raise TypeError(
            f"a method is a name or an Embedder, not {type(method).__name__}; pass tables as nodes="
        )
    params = {"method": method} if isinstance(method, str) else method.get_params()
    return Embedder(**params | ({} if seed is None else {"seed": seed}))


def methods() -> pd.DataFrame:
    """One row per method: what it is, whether it saves a model, and its default settings."""
    rows = [(*row, json.loads(settings)) for *row, settings in _native.methods()]
    return pd.DataFrame(rows, columns=["method", "summary", "saves_model", "settings"]).set_index("method")


def embedder_and_model(
    method: Method | None, model: Embedder | FilePath | None, seed: int | None
) -> tuple[Embedder, _native.FittedModel | None]:
    """What to train, or else the model to apply. The embedder's seed, threads and progress always count."""
    embedder = embedder_of("nettention" if method is None else method, seed)
    if isinstance(model, Embedder):
        embedder.set_params(threads=model.threads, progress=model.progress)
    elif model is not None:
        model = Embedder.load(model)
    return embedder, None if model is None else model._fitted_model()
