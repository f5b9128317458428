"""The classification protocol on scikit-learn. Prints Micro-F1 and Macro-F1 at each share, then its seconds."""

import argparse
import json
import time
from pathlib import Path

import numpy as np
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits

import protocol

TRIALS = 10


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset")
    parser.add_argument("vectors", help="an .npz file with ids and vectors")
    parser.add_argument("splits", help="a JSON list of training and test nodes, ten trials of each share")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()

    data, file = protocol.load(args.dataset), np.load(args.vectors)
    row = {node: i for i, node in enumerate(file["ids"])}
    vectors = file["vectors"][[row[node] for node in data.ids]]
    splits = [(np.array(train), np.array(test)) for train, test in json.loads(Path(args.splits).read_text())]
    np.random.seed(args.seed)
    threadpool_limits(args.threads)
    start = time.perf_counter()
    unit = normalize(vectors)
    scores = np.array([protocol.f1(unit, data.labels, train, test) for train, test in splits])
    seconds = time.perf_counter() - start
    print(*scores.reshape(-1, TRIALS, 2).mean(axis=1).ravel(), seconds, sep="\n")


if __name__ == "__main__":
    main()
