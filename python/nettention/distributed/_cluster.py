"""The cluster, and which worker a shard lives on."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import dask
from dask.system import CPU_COUNT
from distributed import Client, Future, LocalCluster

_LOCAL_SETTINGS: dict[str, Any] = {
    # A stolen task would drag its shard to another worker.
    "distributed.scheduler.work-stealing": False,
    # Only a dashboard would show the profile.
    "distributed.worker.profile.enabled": False,
}


@contextmanager
def connected(address: str | None, shards: int, threads: int | None, scratch: Path) -> Iterator[Cluster]:
    """The user's cluster, or one of local processes that listen on loopback only."""
    if address is not None:
        with Client(address, set_as_default=False) as client:
            yield Cluster(client, threads)
        return
    cores = threads or CPU_COUNT
    workers = min(shards, cores)
    with (
        dask.config.set(_LOCAL_SETTINGS | {"temporary-directory": str(scratch)}),
        LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            memory_limit=0,
            host="127.0.0.1",
            scheduler_port=0,
            dashboard_address=None,
            worker_dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            local_directory=str(scratch),
            silence_logs=logging.CRITICAL,
        ) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield Cluster(client, cores // workers)


class Cluster:
    """Submits each shard's tasks to one worker, or to any other once that one is gone."""

    def __init__(self, client: Client, threads: int | None) -> None:
        self.client = client
        self.threads = threads
        self.workers: list[str] = []
        self.look()

    def look(self) -> None:
        """Takes note of workers that have come or gone."""
        self.client.wait_for_workers(1)
        self.workers = sorted(self.client.nthreads()) or self.workers

    def submit(self, shard: int, task: Callable[..., Any], *arguments: Any) -> Future[Any]:
        home = self.workers[shard % len(self.workers)]
        future: Future[Any] = self.client.submit(
            task, *arguments, workers=[home], allow_other_workers=True, pure=False
        )
        return future

    def gather(self, futures: list[Future[Any]]) -> list[Any]:
        """The results, or the first task's exception."""
        return list(self.client.gather(futures))

    def wait(self, of_shards: list[Future[Any]]) -> None:
        """Like `gather`, but the results stay where they are."""
        self.gather([self.submit(shard, id, future) for shard, future in enumerate(of_shards)])
