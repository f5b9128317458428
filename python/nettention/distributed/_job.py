"""The whole job, step by step."""

from __future__ import annotations

import json
import math
import operator
import shutil
import warnings
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any, Unpack

from distributed import Future

from .. import _native, _options
from .._embedder import Embedder
from .._notes import Wording, tell
from .._options import FilePath, ReadOptions
from .._predict import PredictionWarning
from .._progress import Progress, shown
from . import _edges, _guessing, _keys, _notes, _output, _parts, _roles, _rounds, _sample, _shard, _vectors
from ._cluster import Cluster, connected
from ._layout import Layout
from ._parts import Part
from ._rounds import State, Views
from ._routes import Routes
from ._saved import Saved
from ._shard import Shard
from ._staging import Staged, strings

SHARDS = 8
SAMPLE = 200_000


def embed(
    edges: FilePath,
    *,
    out: FilePath,
    model: FilePath | None = None,
    embedder: Embedder | None = None,
    sample: int = SAMPLE,
    shards: int = SHARDS,
    allow_drift: bool = False,
    address: str | None = None,
    threads: int | None = None,
    progress: bool | None = None,
    **options: Unpack[ReadOptions],
) -> Path:
    """Writes one vector per node to the folder `out`, as one Parquet file per shard, and returns the folder.

    Args:
        edges: A file or folder of delimited text or Parquet; so is each of `nodes=`.
        out: It takes the place of an earlier result only once it is complete.
        model: A saved model, or a saved predictor, whose guesses are then written in place of vectors.
            Without either, `embedder` is fitted on a sample and saved in `out`.
        embedder: The method and its settings; `Embedder()` by default. It is not changed.
        sample: The most nodes to fit on.
        shards: The number of pieces that the nodes are split into.
        allow_drift: Lets a predictor go on although a column that mattered is now blank or in other units.
        address: A Dask scheduler, whose workers see these files under the same paths. Without one, worker
            processes are started on this machine.
        threads: For all local workers together, or for each task on a cluster; one a core by default.
        progress: Whether to show progress and notes; by default only in a notebook or on a terminal.
    """
    check_counts(shards, sample, threads)
    if model is not None and embedder is not None:
        raise ValueError("a saved model is not fitted again; pass model or embedder, not both")
    embedder = embedder or Embedder()
    method = embedder._checked()
    method.check_saves_model()
    plain, folder = _options.plain(options), Path(out).resolve()
    sources = [Path(path).resolve() for path in [edges, *_options.listed(options.get("nodes"))]]
    _files(sources, plain)
    model_file = None if model is None else Path(model).resolve()
    if model_file is not None and not model_file.is_file():
        raise FileNotFoundError(f"{model}: No such file or directory")
    keeps_model = model_file == folder / _output.MODEL
    _output.check(folder, sources if model_file is None or keeps_model else [*sources, model_file])

    with shown(progress) as shown_progress, _output.replacing(folder) as (new, scratch):
        with connected(address, shards, threads, scratch) as cluster:
            job = _Job(cluster, shards, plain, shown_progress)
            if model_file is not None:
                job.load(model_file)
            job.read(sources, scratch)
            if model_file is not None:
                job.check_types()
            if model_file is None:
                job.fit(method, embedder.seed, sample, new / _output.MODEL)
            elif keeps_model:
                shutil.copy(model_file, new / _output.MODEL)
            nodes = job.apply(new, allow_drift)
        _output.mark(new, nodes, shards)
    job.note(f"wrote {nodes} {'labels' if job.saved.is_predictor else 'vectors'} to {out}")
    return folder


def _files(sources: list[Path], options: dict[str, Any]) -> list[list[_parts.File]]:
    """Those of the edges, and of each node table."""
    edges, *tables = sources
    return [_parts.files(edges, options | {"nodes": tables}), *(_parts.files(table, {}) for table in tables)]


def check_counts(shards: int, sample: int, threads: int | None) -> None:
    limits = [("shards", shards, _output.MOST_SHARDS), ("sample", sample, 10**8), ("threads", threads, 1024)]
    for name, value, most in limits:
        if value is not None and not 1 <= operator.index(value) <= most:
            raise ValueError(f"{name} = {value} must be from 1 to {most}")


class _Job:
    def __init__(
        self, cluster: Cluster, count: int, options: dict[str, Any], progress: Progress | None
    ) -> None:
        self.cluster, self.count, self.options, self.progress = cluster, count, options, progress
        self.tables: list[Staged] = []
        self.shards: list[Future[Shard]] = []

    def note(self, text: str) -> None:
        if self.progress is not None:
            self.progress.note(text)

    def on_shards(self, task: Callable[..., Any], *arguments: Any) -> list[Future[Any]]:
        return [self.cluster.submit(at, task, shard, *arguments) for at, shard in enumerate(self.shards)]

    def load(self, model_file: Path) -> None:
        """The rounds need no table of training nodes, so only `start` reads all of the file."""
        [self.saved] = self.cluster.gather([self.cluster.submit(0, Saved.of, model_file)])
        [decisions] = self.cluster.gather([self.cluster.submit(0, _decisions, self.saved)])
        self.options = self.options | {"decisions": decisions}
        self.model = self.cluster.submit(0, _without_nodes, self.saved)
        [(self.probes, self.rounds)] = self.cluster.gather([self.cluster.submit(0, _outline, self.model)])

    def read(self, sources: list[Path], scratch: Path) -> None:
        cluster, count = self.cluster, self.count
        self.note(f"reading into {count} shards on {len(cluster.workers)} workers")
        parts = []
        for paths in _files(sources, self.options):
            cuts = (_parts.PART_BYTES, self.options.get("encoding"))
            found = cluster.gather(
                [cluster.submit(at, _parts.cut, path, *cuts) for at, path in enumerate(paths)]
            )
            parts.append([part for pieces in found for part in pieces])
        self.parts = parts[0]
        self.arcs = arcs = self._stage_edges(sources[0], parts[0], scratch / "edges")
        options = self.options
        for at, (source, pieces) in enumerate(zip(sources[1:], parts[1:], strict=True)):
            self.tables.append(
                _keys.stage(cluster, source, pieces, scratch / f"table-{at}", self.layout, options, arcs)
            )
            tell(_notes.of_parts(self.tables[-1], pieces, []), self.progress)
        self.shards = [
            cluster.submit(at, Shard.build, at, self.layout, arcs, self.tables) for at in range(count)
        ]

    def _stage_edges(self, source: Path, parts: list[Part], folder: Path) -> Staged:
        cluster, first = self.cluster, []
        if "decisions" not in self.options:
            [(decisions, told)] = cluster.gather([cluster.submit(0, _edges.decide, parts, self.options)])
            self.options, first = self.options | {"decisions": decisions}, Wording.notes(told)
        self.layout = Layout.of(self.count, self.options["decisions"])
        arcs = _edges.stage(cluster, source, parts, folder, self.layout, self.options) if parts else None
        if arcs is None or not any(arcs.files(shard) for shard in range(self.count)):
            raise ValueError(f"{source}: it holds no edges and no nodes")
        tell(_notes.of_parts(arcs, parts, first), self.progress)
        return arcs

    def fit(self, method: _native.CheckedMethod, seed: int, size: int, model_file: Path) -> None:
        sample = _sample.draw(self.cluster, self.shards, self.tables, size, seed, self.options)
        summary = json.loads(sample.summary())
        self.note(f"fitting on {summary['nodes']} nodes and {summary['edges']} edges")
        tell(Wording.notes(sample.notes(), "in the sample: "), self.progress)
        _, model, _ = method.fit(sample, self.progress)
        assert model is not None
        model.save(model_file)
        self.load(model_file)

    def apply(self, folder: Path, allow_drift: bool) -> int:
        cluster = self.cluster
        recognised = cluster.submit(0, _recognises, self.model, *self._find_probes())
        started = self.on_shards(
            _shard.start, self.saved, recognised, self.tables, self.options, cluster.threads
        )
        own, shown, summaries, ids = (
            [cluster.submit(at, operator.getitem, rows, item) for at, rows in enumerate(started)]
            for item in range(4)
        )
        states = [
            cluster.submit(at, _vectors.state, self.model, 0, own[at], shown[at]) for at in range(self.count)
        ]
        del started, own, shown
        tell(_notes.of_shards(cluster.gather(summaries)), self.progress)
        del summaries
        routes, views = Routes(cluster, self.shards), self.on_shards(Views.of, self.model)
        advance = _vectors.advance, self.model
        _rounds.run(routes, views, states, advance, lambda at: self.note(f"round {at} of {self.rounds}"))
        del views
        if self.saved.is_predictor:
            return self._guess(routes, states, folder, allow_drift)
        written = [
            cluster.submit(at, _vectors.finish, self.model, *each, _output.part(folder, at), cluster.threads)
            for at, each in enumerate(zip(ids, states, strict=True))
        ]
        return int(sum(cluster.gather(written)))

    def check_types(self) -> None:
        if "type" in self.layout.details():
            ends: Counter[str] = sum(self.cluster.gather(self.on_shards(Shard.types)), Counter())
            reading = _native.Reading({"decisions": self.options["decisions"]})
            reading.check_types([(name, count // 2) for name, count in sorted(ends.items())])

    def _guess(self, routes: Routes, embedded: list[Future[State]], folder: Path, allow_drift: bool) -> int:
        cluster, numbers = self.cluster, range(self.count)
        reader = _guessing.Reader(self.saved, self.tables, self.options, cluster.threads)
        steps = cluster.submit(0, _predictor_steps, self.saved)
        checked = cluster.submit(0, _edges.check, self.parts[0], steps, self.options)
        sampled, _ = cluster.gather([cluster.submit(0, operator.methodcaller("sampled"), steps), checked])
        totals = _edges.stage_totals(cluster, self.arcs, self.parts, self.saved, self.layout, self.options)
        latest = max(cluster.gather(self.on_shards(_guessing.latest, totals))) if totals else -math.inf
        views = self.on_shards(Views.of, steps)
        counts = _roles.counts(cluster, self.shards, views, self.layout, sampled)
        started = [
            cluster.submit(at, _guessing.start, reader, shard, self.model, *each, totals, latest)
            for at, shard, *each in zip(numbers, self.shards, embedded, counts, strict=True)
        ]
        states, told = (
            [cluster.submit(at, operator.getitem, started[at], item) for at in numbers] for item in range(2)
        )
        join = operator.methodcaller("joined", cluster.gather(told), allow_drift)
        [census] = cluster.gather([cluster.submit(0, join, steps)])
        advance = _guessing.advance, steps, census
        states = [cluster.submit(at, *advance, states[at], None, [], cluster.threads) for at in numbers]
        del started

        def note(round_: int) -> None:
            if round_ % 10 == 1:
                self.note(f"guessing, at round {round_}")

        _rounds.run(routes, views, states, advance, note)
        written = cluster.gather(
            [
                cluster.submit(at, _guessing.finish, reader, shard, state, census, _output.part(folder, at))
                for at, shard, state in zip(numbers, self.shards, states, strict=True)
            ]
        )
        # What only some shards warn of, such as having no label, does not hold for the graph.
        cautions = [cautions for rows, cautions in written if rows] or [[]]
        for caution in cautions[0]:
            if all(caution in others for others in cautions):
                warnings.warn(caution, PredictionWarning, stacklevel=4)
        return int(sum(rows for rows, _ in written))

    def _find_probes(self) -> tuple[int, int]:
        """Of the model's probe edges, how many have both nodes in this graph, and how many are in it."""
        known = {own: id_ for pair in self.probes for id_ in pair for own in self.layout.spellings(id_)}
        ids = strings(sorted(known))
        nodes = {
            known[id_] for found in self.cluster.gather(self.on_shards(Shard.among, ids)) for id_ in found
        }
        ties = [
            arcs[arcs["weight"] > 0] for arcs in self.cluster.gather(self.on_shards(Shard.arcs, ids, ids))
        ]
        edges = {
            (known[a], known[b])
            for arcs in ties
            for a, b in zip(arcs["node"], arcs["neighbour"], strict=True)
        }
        return sum(nodes.issuperset(pair) for pair in self.probes), sum(pair in edges for pair in self.probes)


def _decisions(saved: Saved) -> str:
    return saved.model().read_options(_native.Reading({})).decisions()


def _without_nodes(saved: Saved) -> _native.ModelSteps:
    return _native.ModelSteps(saved.model(), [])


def _predictor_steps(saved: Saved) -> _native.PredictorSteps:
    return _native.PredictorSteps(saved.predictor())


def _outline(model: _native.ModelSteps) -> tuple[list[tuple[str, str]], int]:
    return model.probes(), model.rounds()


def _recognises(model: _native.ModelSteps, present: int, linked: int) -> bool:
    return model.recognises(present, linked)
