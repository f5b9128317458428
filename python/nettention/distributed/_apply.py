"""Any saved file, on a cluster."""

from __future__ import annotations

from pathlib import Path
from typing import Any, Unpack

from .. import _native, _options, _tables
from .._notes import Wording, tell
from .._options import FilePath, ReadOptions
from .._progress import shown
from . import _databases, _job, _output, _ranking
from ._cluster import connected
from ._cuts import Core
from ._exchange import on_shards

# What each kind of file takes, beside the arguments of all.
_TAKES = {"forecaster": {"at", "why"}, "row predictor": {"why"}, "ranker": {"top", "why"}}
_OF_TABLES = {"forecaster", "row predictor"}
_TOP = 10


def apply(
    data: FilePath,
    *,
    model: FilePath,
    out: FilePath,
    top: int | None = None,
    why: bool = False,
    shards: int = _job.SHARDS,
    allow_drift: bool = False,
    address: str | None = None,
    threads: int | None = None,
    progress: bool | None = None,
    **options: Unpack[ReadOptions],
) -> Path:
    """Applies a saved file, writes its answers to the folder `out` as Parquet, and returns the folder.

    The other arguments are those of `embed`.

    Args:
        data: For a forecaster or a predictor of rows, a folder with a Parquet file, or a folder of them, for
            each table. For a model, a predictor of nodes or a ranker, the edges.
        model: The saved file.
        top: A ranker's suggestions for each source; 10 by default.
        why: Adds reasons to forecasts, suggestions and the guesses for rows.
        **options: How a graph is read. A forecaster takes only its cut-off, `at`.
    """
    _job.check_counts(shards, 1, threads)
    kind = _native.saved_kind(model) or "model"
    given: dict[str, Any] = {name: value for name, value in options.items() if value not in (None, {})}
    named = {name for name, is_given in [("top", top is not None), ("why", why)] if is_given}
    # The options of reading are for graphs, so tables take only those that they list.
    if kind in _OF_TABLES:
        named |= set(given)
    if refused := named - _TAKES.get(kind, set()):
        raise ValueError(f"{model} is a {kind}, which takes no {min(refused)} here")
    if kind not in _TAKES:
        return _job.embed(
            data,
            out=out,
            model=model,
            shards=shards,
            allow_drift=allow_drift,
            address=address,
            threads=threads,
            progress=progress,
            **options,
        )

    source, file, folder = (Path(path).resolve() for path in (data, model, out))
    nodes = [Path(path).resolve() for path in _options.listed(options.get("nodes"))]
    _output.check(folder, [source, file, *nodes])
    with shown(progress) as bar, _output.replacing(folder) as (new, scratch):
        note = bar.note if bar else _say_nothing
        with connected(address, shards, threads, scratch) as cluster:
            if kind == "ranker":
                note(f"ranking in {shards} shards on {len(cluster.workers)} workers")
                inputs, asked = (source, given | {"nodes": nodes}), (_TOP if top is None else top, why)
                rows = sum(
                    on_shards(
                        cluster, shards, _ranking.rank, shards, inputs, file, asked, cluster.threads, new
                    )
                )
            else:
                core = Core(
                    file, _tables.text(given["at"]) if "at" in given else None, why, cluster.threads, scratch
                )
                rows, notes = _databases.apply(cluster, core, source, new, shards, allow_drift, note)
                tell(Wording.notes(notes), bar)
        _output.mark(new, rows, shards)
    note(f"wrote {rows} rows to {out}")
    return folder


def _say_nothing(_: str) -> None:
    pass
