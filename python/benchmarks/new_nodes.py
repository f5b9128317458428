"""Trains on Citeseer's first 80% of nodes, applies the model to all, and classifies the new ones.

The classifier is fitted on the vectors from before the new nodes came.
"""

import argparse
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import normalize

from nettention import Embedder

CITESEER = Path(__file__).parents[2] / "datasets/data/citeseer.npz"


def accuracy(embedder: Embedder) -> float:
    with np.load(CITESEER) as file:
        labels = file["labels"]
        edges, words = (
            csr_array(
                tuple(file[f"{name}_{part}"] for part in ("data", "indices", "indptr")), file[f"{name}_shape"]
            )
            for name in ("adj", "attr")
        )
    old = len(labels) * 4 // 5
    before = embedder.fit_transform(edges[:old, :old], nodes=words[:old])
    after = embedder.transform(edges, nodes=words)
    classifier = OneVsRestClassifier(LogisticRegression(C=10)).fit(normalize(before), labels[:old])
    return float(classifier.score(normalize(after[old:]), labels[old:]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=5)
    seeds = range(parser.parse_args().seeds)
    for method in ("smoothed", "nettention"):
        found = [accuracy(Embedder(method, seed=seed)) for seed in seeds]
        print(f"{method}: {np.mean(found):.3f}, from {min(found):.3f} to {max(found):.3f}", flush=True)


if __name__ == "__main__":
    main()
