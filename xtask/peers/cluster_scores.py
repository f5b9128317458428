"""Scores `nettention clusters` against known classes: cluster_scores.py BINARY GRAPH...

It prints the adjusted mutual information and the number of clusters, as means of the seeds 0 to 4.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_mutual_info_score


def run(*arguments: str | Path) -> str:
    return subprocess.run(
        [sys.argv[1], *arguments, "--quiet"], check=True, capture_output=True, text=True
    ).stdout


def score(graph: str, label: str, seed: int, out: Path) -> tuple[float, int]:
    run("clusters", graph, "--seed", str(seed), "--show", label, "--out", out)
    found = pd.read_csv(out)
    return adjusted_mutual_info_score(found[label], found["cluster"]), found["cluster"].nunique()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for graph in sys.argv[2:]:
            label = json.loads(run("inspect", graph, "--json"))["label"]["name"]
            scores, counts = np.transpose(
                [score(graph, label, seed, Path(folder, "out.csv")) for seed in range(5)]
            )
            print(
                f"{Path(graph).stem}\t{scores.mean():.3f} ± {scores.std(ddof=1):.3f}\t{counts.mean():.1f}",
                flush=True,
            )
