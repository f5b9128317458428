"""Forecasts, predictions, recommendations and groups from tables and networks.

>>> import nettention
>>> nettention.Embedder("smoothed", dim=32).fit_transform("cora").shape
(2708, 32)
"""

from importlib import import_module
from typing import TYPE_CHECKING

from ._native import __version__
from ._notes import ReadingWarning
from ._options import ReadOptions

if TYPE_CHECKING:
    from ._classify import classify
    from ._clusters import clusters
    from ._database import DatabaseOptions, Schema, schema
    from ._embedder import Embedder, methods
    from ._evaluate import evaluate, inspect
    from ._forecast import Forecaster, forecast
    from ._links import links
    from ._predict import PredictionWarning, Predictor, predict
    from ._report import report
    from ._similar import similar
else:
    # The `nettention` command starts here too, and should not wait for pandas.
    _HOMES = {
        "DatabaseOptions": "._database",
        "Embedder": "._embedder",
        "Forecaster": "._forecast",
        "PredictionWarning": "._predict",
        "Predictor": "._predict",
        "Schema": "._database",
        "classify": "._classify",
        "clusters": "._clusters",
        "evaluate": "._evaluate",
        "forecast": "._forecast",
        "inspect": "._evaluate",
        "links": "._links",
        "methods": "._embedder",
        "predict": "._predict",
        "schema": "._database",
        "report": "._report",
        "similar": "._similar",
    }

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_HOMES[name], __name__), name)

    def __dir__() -> list[str]:
        return __all__


__all__ = [
    "DatabaseOptions",
    "Embedder",
    "Forecaster",
    "PredictionWarning",
    "Predictor",
    "ReadOptions",
    "ReadingWarning",
    "Schema",
    "__version__",
    "classify",
    "clusters",
    "evaluate",
    "forecast",
    "inspect",
    "links",
    "methods",
    "predict",
    "report",
    "schema",
    "similar",
]
