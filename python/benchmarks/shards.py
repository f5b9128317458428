"""Compares `python -m nettention.distributed` with one process: time, peak memory and answers.

Both run in turns on the same cores, with the same saved file. It needs a Unix system.

    shards.py apply edges.csv --nodes nodes.csv --model people.safetensors
    shards.py forecast shop/ --model leaving.safetensors
"""

import argparse
import os
import statistics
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

    expected = pd.read_csv(single, dtype={"id": str}) if single.suffix == ".csv" else pd.read_parquet(single)
    expected, found = (
        rows.set_index("id").select_dtypes("number") for rows in (expected, pd.read_parquet(sharded))
    )
    if len(found) != len(expected):
        sys.exit(f"{len(found)} rows where {len(expected)} are expected")
    return float(abs(found.loc[expected.index].to_numpy() - expected.to_numpy()).max())


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("command", choices=["apply", "forecast"])
    parser.add_argument("--shards", default="8")
    parser.add_argument("--repeats", type=int, default=3)
    given, inputs = parser.parse_known_args()
    with tempfile.TemporaryDirectory(dir=".") as scratch:
        single = Path(scratch, "one.parquet" if given.command == "apply" else "one.csv")
        sharded = Path(scratch, "shards")
        commands = [
            [*COMMAND, given.command, *inputs, "--out", str(single)],
            [*SHARDED, *inputs, "--out", str(sharded), "--shards", given.shards],
        ]
        runs = [[measure(command) for command in commands] for _ in range(given.repeats)]
        difference = largest_difference(single, sharded)
    print(f"| | `{given.command}` | {given.shards} shards | Ratio |\n|---|---|---|---|")
    for name, key in [
        ("Seconds", "seconds"),
        ("CPU seconds", "cpu_seconds"),
        ("Largest process, MiB", "peak_mib"),
    ]:
        pairs = [(getattr(one, key), getattr(many, key)) for one, many in runs]
        alone, spread = map(statistics.median, zip(*pairs, strict=True))
        ratios = sorted(many / one for one, many in pairs)
        ratio = f"{statistics.median(ratios):.2f} ({ratios[0]:.2f} to {ratios[-1]:.2f})"
        print(f"| {name} | {alone:.1f} | {spread:.1f} | {ratio} |")
    print(f"\nThe largest difference between their answers is {difference:.1e}.")


if __name__ == "__main__":
    main()
