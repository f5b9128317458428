"""Suggested links."""

import json
from collections.abc import Hashable, Iterable, Mapping
from os import PathLike
from typing import Any, TypeAlias, Unpack

import pandas as pd

from . import _native, _options, _tables
from ._embedder import Embedder, Method, embedder_of
from ._input import Input
from ._notes import Wording, tell
from ._options import FilePath, ReadOptions
from ._progress import shown
from ._vectors import native_vectors

Ids: TypeAlias = pd.DataFrame | FilePath | Iterable[Any]

PLAINLY: dict[str, Any] = {"of": [], "trains": False, "each": False, "again": False, "why": False}
"""What the core is asked, where nothing else is."""
PLAINLY |= dict.fromkeys(["ask", "exclude", "only", "show", "saved", "vectors", "save", "report", "shard"])


def links(
    graph: Any,
    method: Method | None = None,
    *,
    top: int | None = None,
    of: Iterable[Any] | None = None,
    each: bool = False,
    ask: Ids | None = None,
    again: bool = False,
    exclude: Ids | None = None,
    only: Ids | None = None,
    why: bool = False,
    show: Hashable = None,
    model: Embedder | FilePath | None = None,
    vectors: pd.DataFrame | FilePath | None = None,
    save: FilePath | None = None,
    report: FilePath | None = None,
    seed: int | None = None,
    **options: Unpack[ReadOptions],
) -> pd.DataFrame:
    """The likeliest new edges, as `nettention links` finds them.

    Args:
        method: A name or an embedder, which is trained afresh and not changed. Without one, a plain graph
            trains the default, and a graph with direction, kinds, types, signs or times needs none.
        top: The number of pairs: 100, or 10 for each question of `ask`.
        of: A list of nodes. Only their pairs are suggested.
        each: Whether each node gets `top` pairs.
        ask: A list of sources, or a table or file with `source`, and perhaps `type` and `target`. A row with
            a target is scored, and any other gets its best targets.
        again: Lets targets that a source already has be suggested too.
        exclude: Targets that are never suggested: a list, or a table or file with `target`. A row with a
            `source` is for that one alone.
        only: The same for the only targets that may be suggested.
        why: Adds a short reason to each pair.
        show: A column of the node table to add for both ends, such as a name.
        model: A ranker's file from `save`, which trains nothing; or a fitted embedder or its file.
        vectors: To use instead of training any.
        save: Where to store the ranker.
        report: Where to write a page with the pairs and their reasons.
        seed: Chooses the held-out edges, in place of the embedder's own.

    Returns:
        The columns `source`, `target` and `score`, best first, then `type` and those of `show` and `why`.
        `attrs["recall"]` holds the check of each source's first ten on held-out edges, and
        `attrs["precision"]` that of a plain graph's best pairs; both are `None` if there are too few edges.
        `attrs["unknown_ids"]` lists those of `ask`.
    """
    if model is not None and vectors is not None:
        raise TypeError("give only one of model and vectors")
    if ask is not None and of is not None:
        raise TypeError("give only one of ask and of")
    embedder = embedder_of("nettention" if method is None else method, seed)
    checked, saved = embedder._checked(), None if model is None else _saved(model)
    with shown(embedder.progress) as progress:
        keep_table = show is not None or report is not None
        network = Input(graph, options, embedder.threads, progress, saved, keep_table=keep_table)
        sources = network.ids_of(_options.listed(of))
        if of is not None and not sources:
            raise ValueError("the list of nodes is empty; leave `of` out to search the whole graph")
        wanted = {
            "of": sources,
            "ask": _given(ask, "source", network, options),
            "exclude": _given(exclude, "target", network, options),
            "only": _given(only, "target", network, options),
            "trains": method is not None,
            "each": each,
            "again": again,
            "why": why,
            "show": None if show is None else str(show),
            "saved": saved,
            "vectors": None if vectors is None else native_vectors(vectors, network.ids_of),
            "save": save,
            "report": report,
        }
        count = top if top is not None else 100 if ask is None else 10
        found = _native.links(checked, network.native, count, PLAINLY | wanted, progress)
        tell(Wording.notes(found["notes"]), progress)
    return frame(found, network, why)


def _saved(model: Embedder | FilePath) -> _native.SavedLinks:
    if isinstance(model, Embedder):
        return _native.SavedLinks(model._fitted_model())
    return _native.SavedLinks.load(model)


def _given(
    ids: Ids | None, column: str, network: Input, options: Mapping[str, Any]
) -> _native.Table | tuple[FilePath, _native.Reading] | None:
    """A table or a file as it is, and a list as a table of this `column`."""
    if ids is None:
        return None
    if isinstance(ids, str | PathLike):
        return ids, _native.Reading({"encoding": options["encoding"]} if options.get("encoding") else {})
    table = ids.copy() if isinstance(ids, pd.DataFrame) else pd.DataFrame({column: list(ids)})
    for end in {"source", "target"}.intersection(table.columns):
        cells = zip(network.ids_of(table[end]), table[end].isna(), strict=True)
        table[end] = ["" if is_blank else id_ for id_, is_blank in cells]
    return _tables.table(table)


def frame(found: dict[str, Any], network: Input, why: bool) -> pd.DataFrame:
    *ends, scores = found["pairs"]
    columns = {
        name: network.given(end) if is_one_kind else network.nodes(network.ids[node] for node in end)
        for name, end, is_one_kind in zip(("source", "target"), ends, found["one_kind"], strict=True)
    }
    pairs = pd.DataFrame(
        columns | {"score": scores} | found["texts"] | ({"why": found["why"]} if why else {})
    )
    pairs.attrs["precision"], pairs.attrs["recall"] = json.loads(found["checks"])
    pairs.attrs["unknown_ids"] = found["unknown_ids"] or []
    return pairs
