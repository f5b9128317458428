"""Times `Embedder.fit_transform` on DataFrames beside `nettention embed` on their CSV files."""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from nettention import Embedder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("edges")
    parser.add_argument("--nodes", required=True)
    parser.add_argument("--label", required=True, help="a column to keep out of training")
    given = parser.parse_args()
    edges, nodes = (pd.read_csv(path, keep_default_na=False) for path in (given.edges, given.nodes))
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch, "vectors.npz")
        flags = [given.edges, "--nodes", given.nodes, "--label", given.label, "--out", str(out), "--quiet"]
        began = time.perf_counter()
        subprocess.run([sys.executable, "-m", "nettention", "embed", *flags], check=True)
        between = time.perf_counter()
        found = Embedder(progress=False).fit_transform(edges, nodes=nodes, label=given.label)
        command, call = between - began, time.perf_counter() - between
        with np.load(out) as expected:
            difference = found.rename(index=str).loc[expected["ids"]].to_numpy() - expected["vectors"]
    print(f"The command took {command:.1f} s and the call {call:.1f} s, a ratio of {call / command:.2f}.")
    print(f"The largest difference between their vectors is {np.abs(difference).max():.1e}.")


if __name__ == "__main__":
    main()
