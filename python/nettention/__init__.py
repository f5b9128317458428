"""One vector per node of an attributed network.

>>> import nettention
>>> nettention.Embedder("smoothed", dim=32).fit_transform("cora").shape
(2708, 32)
"""

from importlib import import_module
from typing import TYPE_CHECKING

from ._native import __version__
from ._options import ReadOptions

if TYPE_CHECKING:
    from ._answers import classify, evaluate, inspect, links, methods, similar
    from ._embedder import Embedder
else:
    # The `nettention` command starts here too, and should not wait for pandas.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module("._embedder" if name == "Embedder" else "._answers", __name__), name)

    def __dir__() -> list[str]:
        return __all__


__all__ = [
    "Embedder",
    "ReadOptions",
    "__version__",
    "classify",
    "evaluate",
    "inspect",
    "links",
    "methods",
    "similar",
]
