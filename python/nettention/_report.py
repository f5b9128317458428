"""One page about a network."""

import html
from collections.abc import Hashable
from os import PathLike
from pathlib import Path
from typing import Any, Unpack

from . import _native
from ._embedder import Embedder, Method, embedder_and_model
from ._input import Input
from ._options import FilePath, ReadOptions
from ._progress import shown


class Page(str):
    """The text of an HTML file, which a notebook shows as the page."""

    def __repr__(self) -> str:
        return f"<nettention page of {len(self):,} characters>"

    def _repr_html_(self) -> str:
        frame = 'sandbox="allow-scripts allow-downloads" style="width: 100%; height: 800px; border: 0"'
        return f'<iframe {frame} srcdoc="{html.escape(self)}"></iframe>'


def report(
    graph: Any,
    method: Method | None = None,
    *,
    out: FilePath | None = None,
    title: str | None = None,
    show: Hashable = None,
    scores: bool = True,
    model: Embedder | FilePath | None = None,
    seed: int | None = None,
    **options: Unpack[ReadOptions],
) -> Page:
    """Draws the page that `nettention report` writes: a summary, a map, groups, guesses and scores.

    Args:
        method: A name or an embedder, which is trained afresh and not changed.
        out: Where to write the page.
        title: Its heading; by default the graph's file name.
        show: The column that names the nodes, or a column of the edges to show beside each link.
        scores: Whether to score the vectors and learn the label, which takes longer than the rest.
        model: A fitted embedder or its file, to use instead of training.
        seed: In place of the method's own, or of 0.

    Returns:
        The page's HTML, as a string that a notebook shows as the page.
    """
    if method is not None and model is not None:
        raise TypeError("give only one of method and model")
    embedder, fitted = embedder_and_model(method, model, seed)
    checked = embedder._checked()
    if title is None:
        title = Path(graph).name if isinstance(graph, str | PathLike) else "Network"
    with shown(embedder.progress) as progress:
        network = Input(graph, options, embedder.threads, progress, fitted, keep_table=True, keep_edges=True)
        column = None if show is None else str(show)
        wanted = {"out": out, "title": title, "show": column, "scores": scores, "model": fitted}
        return Page(_native.report(checked, network.native, wanted, progress))
