"""Any column filled in, and a predictor in the manner of scikit-learn."""

import json
import warnings
from collections.abc import Hashable, Iterable, Mapping
from os import PathLike
from typing import Any, Literal, Self, Unpack

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import _native, _options, _prediction
from ._input import Input
from ._notes import callers_level
from ._options import FilePath, ReadOptions
from ._pipelines import Estimator
from ._progress import printable, shown
from ._rows import RowInput

Kind = Literal["class", "number", "tags"]

# The column that holds `y`, under a name that no table has.
_Y = "given label"


class PredictionWarning(UserWarning):
    """A column was filled in, but its score or its guesses may mislead."""

    __module__ = "nettention"


class Predictor(Estimator):
    """Learns a partly filled column of a graph's nodes, and fills it in there or in another graph.

    It takes the graphs and the keywords that `Embedder` takes. Known labels are kept as they are, and are
    evidence for their neighbours. `label=` may also be a column of the edges, or `"TABLE.COLUMN"` of a
    database; the result then has the rows of that table.

    Args:
        kind: What the column holds; by default its values tell.
        quick: Trains no network and fewer trees.
        seed: The same seed gives the same guesses, at any thread count.
        threads: One a core by default.
        progress: Whether to show progress and notes; by default only in a notebook or on a terminal.

    Attributes:
        prediction_: What `predict_table` gives for the graph that `fit` saw.
        classes_: The classes or tags, in the order of `predict_proba`'s columns.
        score_: The estimate, from hidden labels, beside the commonest label and the table alone.
        reasons_: What the guesses rest on and which way each works, the most important first.
    """

    # Pickles name the public module, which stays.
    __module__ = "nettention"

    prediction_: pd.DataFrame
    classes_: NDArray[Any]
    score_: dict[str, Any]
    reasons_: pd.DataFrame
    _fitted: _native.FittedPredictor | _native.FittedRowPredictor
    _about: dict[str, Any]

    def __init__(
        self,
        kind: Kind | None = None,
        *,
        quick: bool = False,
        seed: int = 0,
        threads: int | None = None,
        progress: bool | None = None,
    ) -> None:
        self.kind = kind
        self.quick = quick
        self.seed = seed
        self.threads = threads
        self.progress = progress

    def fit(
        self,
        graph: Any,
        y: Any = None,
        *,
        show: Hashable = None,
        why: bool = False,
        of: Hashable = None,
        trust: str | Iterable[str] = (),
        report: FilePath | None = None,
        **options: Unpack[ReadOptions],
    ) -> Self:
        """Learns the column `label=`, or else `y`.

        Args:
            y: A Series or dict of labels by node, or one label for each node in the order of `Embedder`'s
                rows. `None` and NaN are blanks.
            show: A column of the node table to copy into `prediction_`.
            why: Adds each row's three main reasons.
            of: A node whose whole account goes into `attrs["account"]`.
            trust: Columns to keep although they seem to give the label away.
            report: Where to write a page with the guesses.
        """
        if self.kind not in (None, "class", "number", "tags"):
            raise ValueError(f"kind = {self.kind!r}: the kinds are class, number and tags")
        self._check_seed()
        graph, keywords = self._with_labels(graph, y, options)
        trusted = [trust] if isinstance(trust, str) else list(trust)
        asked = {"kind": self.kind, "quick": bool(self.quick), "seed": int(self.seed), "trust": trusted}
        with shown(self.progress) as progress:
            if rows := RowInput.read(graph, keywords, None, self.threads, progress):
                wanted = self._wanted(rows, asked, why, of, show, report)
                of_rows, found = _native.FittedRowPredictor.fit(rows.native, wanted, progress)
                self._keep(of_rows)
                self.prediction_ = rows.table(_warned(found), show)
                return self
            network = Input(graph, keywords, self.threads, progress, keep_table=True, keep_edges=True)
            names, wanted = _names(network, show), self._wanted(network, asked, why, of, show, report)
            fitted, found = _native.FittedPredictor.fit(network.native, wanted, progress)
        self._keep(fitted)
        self.prediction_ = _prediction.table(network, _warned(found), names)
        return self

    def fit_predict(self, graph: Any, y: Any = None, **options: Any) -> pd.Series:
        """`fit`, then each node's label or guess."""
        return self.fit(graph, y, **options).predict()

    def predict_table(
        self,
        graph: Any = None,
        y: Any = None,
        *,
        show: Hashable = None,
        why: bool = False,
        of: Hashable = None,
        allow_drift: bool = False,
        report: FilePath | None = None,
        **options: Unpack[ReadOptions],
    ) -> pd.DataFrame:
        """The columns of `nettention predict --model` for a changed or different graph, without training.

        Its known labels are `y`, or those in `label=` or in the column that was learned. It may have none.
        Without a graph, this is `prediction_`. `allow_drift` goes on although a column that mattered is now
        blank or in other units; the other keywords are those of `fit`.
        """
        self._check_fitted()
        if graph is None:
            is_asked = why or options or any(given is not None for given in (y, show, of, report))
            if is_asked or not hasattr(self, "prediction_"):
                raise TypeError("a graph is needed, except for the very guesses that fit made")
            return self.prediction_
        graph, keywords = self._with_labels(graph, y, options)
        asked = {"allow_drift": bool(allow_drift)}
        with shown(self.progress) as progress:
            if isinstance(self._fitted, _native.FittedRowPredictor):
                rows = (
                    RowInput.read(graph, keywords, self._fitted, self.threads, progress)
                    if y is None
                    else None
                )
                if rows is None:
                    raise TypeError("the predictor learned a column of a table, so it needs tables, and no y")
                found = self._fitted.apply(
                    rows.native, self._wanted(rows, asked, why, of, show, report), progress
                )
                return rows.table(_warned(found), show)
            network = Input(graph, keywords, self.threads, progress, self._fitted, keep_table=True)
            wanted = self._wanted(network, asked, why, of, show, report)
            names, found = _names(network, show), self._fitted.apply(network.native, wanted, progress)
        return _prediction.table(network, _warned(found), names)

    def predict(self, graph: Any = None, y: Any = None, **options: Any) -> pd.Series:
        """The first column of `predict_table`: each node's label or guess."""
        return self.predict_table(graph, y, **options).iloc[:, 0]

    def predict_proba(self, graph: Any = None, y: Any = None, **options: Any) -> pd.DataFrame:
        """Each node's probability of each of `classes_`."""
        self._check_fitted()
        if self._about["kind"] == "number":
            raise ValueError("a number has no probabilities; predict_table gives its interval")
        table = self.predict_table(graph, y, **options)[[f"p({name})" for name in self._about["names"]]]
        return table.set_axis(list(self.classes_), axis="columns")

    def save(self, path: FilePath) -> None:
        """Writes the file that `nettention predict --save` would write."""
        self._check_fitted()
        self._fitted.save(path)

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """A predictor for other graphs, from a file of `save` or of `nettention predict --save`."""
        predictor = cls()
        predictor._keep(_native.FittedRowPredictor.load(path) or _native.FittedPredictor.load(path))
        return predictor.set_params(**{name: predictor._about[name] for name in ("kind", "quick", "seed")})

    def _wanted(
        self,
        network: Input | RowInput,
        asked: dict[str, Any],
        why: bool,
        of: Hashable,
        show: Hashable,
        report: Any,
    ) -> dict[str, Any]:
        asked = asked | {"why": bool(why), "of": None if of is None else network.ids_of([of])[0]}
        shown = None if show is None else str(show)
        return {"options": json.dumps(asked), "show": shown, "report": report, "threads": self.threads}

    def _keep(self, fitted: _native.FittedPredictor | _native.FittedRowPredictor) -> None:
        self._fitted, self._about = fitted, json.loads(fitted.about())
        self.classes_ = np.array(_prediction.classes_of(self._about["names"], self._about["kind"]))
        self.score_ = self._about["score"]
        self.reasons_ = pd.DataFrame(self._about["reasons"], columns=["topic", "direction", "effect"])

    def _with_labels(self, graph: Any, y: Any, options: Mapping[str, Any]) -> tuple[Any, Mapping[str, Any]]:
        """`y` as one more node table. The core leaves out any other column of its name."""
        graph, options = _options.unpacked(graph, options)
        if y is None:
            return graph, options
        if isinstance(y, str | PathLike) or getattr(y, "ndim", 1) != 1 or options.get("label") is not None:
            raise TypeError("y holds one label for each node; for a table, pass nodes= and label= instead")
        if not isinstance(y, pd.Series | Mapping):
            with warnings.catch_warnings(action="ignore"):
                network = Input(graph, options, self.threads)
            order = network.nodes(network.ids[row] for row in network.rows())
            if len(y) != len(order):
                raise ValueError(f"{len(y)} labels do not match {len(order)} nodes")
            y = pd.Series(y if isinstance(y, pd.Categorical) else list(y), order)
        y, tables = pd.Series(y), _options.node_tables(options)
        table = pd.DataFrame({options.get("id") or "id": y.index.to_flat_index(), _Y: y.array})
        name = None if y.name is None else str(y.name)
        return graph, {**options, "nodes": [*tables, table], "label": _Y, "label_name": name}


def _warned(found: dict[str, Any]) -> dict[str, Any]:
    for caution in found["cautions"]:
        warnings.warn(printable(caution), PredictionWarning, stacklevel=callers_level())
    return found


def _names(network: Input, column: Hashable) -> tuple[str, list[str]] | None:
    return None if column is None else network.native.shown(str(column))


def predict(
    graph: Any,
    *,
    kind: Kind | None = None,
    quick: bool = False,
    seed: int = 0,
    show: Hashable = None,
    why: bool = False,
    of: Hashable = None,
    trust: str | Iterable[str] = (),
    report: FilePath | None = None,
    threads: int | None = None,
    progress: bool | None = None,
    **options: Unpack[ReadOptions],
) -> pd.DataFrame:
    """Fills in the blanks of the column `label=`, as `nettention predict` does. See `Predictor`.

    Returns:
        The command's columns, with one row for each node of the labelled kind. `attrs` holds the `score`,
        the `reasons` and the rest of the command's JSON.
    """
    predictor = Predictor(kind, quick=quick, seed=seed, threads=threads, progress=progress)
    return predictor.fit(graph, show=show, why=why, of=of, trust=trust, report=report, **options).prediction_
