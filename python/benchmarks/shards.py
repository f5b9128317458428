"""Compares `python -m nettention.distributed` with `nettention apply`: time, peak memory and vectors.

Both run one after the other on the same cores, with the same model. It needs a Unix system.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

COMMAND = [sys.executable, "-m", "nettention"]
SHARDED = [sys.executable, "-m", "nettention.distributed"]


@dataclass
class Usage:
    seconds: float
    cpu_seconds: float
    peak_mib: float
    """Of the largest process, workers included."""


def measure(command: list[str]) -> Usage:
    began = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawn(command[0], command, os.environ), 0)
    if status:
        sys.exit(f"failed: {' '.join(command)}")
    unit = 1 if sys.platform == "darwin" else 1024
    return Usage(time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * unit / 2**20)


def largest_difference(single: Path, sharded: Path) -> float:
    # Imported late, since a child's peak memory starts from its parent's.
    import pandas as pd

    expected, found = (pd.read_parquet(path).set_index("id") for path in (single, sharded))
    if len(found) != len(expected):
        sys.exit(f"{len(found)} vectors where {len(expected)} are expected")
    return float(abs(found.loc[expected.index].to_numpy() - expected.to_numpy()).max())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("edges")
    parser.add_argument("--nodes", required=True)
    parser.add_argument("--label", help="a column to keep out of training")
    parser.add_argument("--model", help="without it, one is fitted on a sample, as the sharded command does")
    parser.add_argument("--dim", default="128", help="of a model that is fitted")
    parser.add_argument("--shards", default="8")
    given = parser.parse_args()
    graph = [given.edges, "--nodes", given.nodes, *(["--label", given.label] if given.label else [])]
    with tempfile.TemporaryDirectory(dir=".") as scratch:
        single, sharded = Path(scratch, "vectors.parquet"), Path(scratch, "vectors")
        model = given.model or str(sharded / "_model.safetensors")
        shards = [*SHARDED, *graph, "--out", str(sharded), "--shards", given.shards]
        if given.model is None:
            subprocess.run([*shards, "--dim", given.dim], check=True)
        one = measure([*COMMAND, "apply", *graph, "--model", model, "--out", str(single)])
        many = measure([*shards, "--model", model])
        difference = largest_difference(single, sharded)
    print(f"| | `apply` | {given.shards} shards | Ratio |\n|---|---|---|---|")
    for name, key in [
        ("Seconds", "seconds"),
        ("CPU seconds", "cpu_seconds"),
        ("Largest process, MiB", "peak_mib"),
    ]:
        alone, spread = getattr(one, key), getattr(many, key)
        print(f"| {name} | {alone:.1f} | {spread:.1f} | {spread / alone:.2f} |")
    print(f"\nThe largest difference between their vectors is {difference:.1e}.")


if __name__ == "__main__":
    main()
