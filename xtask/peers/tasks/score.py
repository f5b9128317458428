"""Runs the command line on a task, and prints the score, its chance level and the command's seconds."""

import argparse
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression, RidgeCV
from sklearn.preprocessing import normalize
from task import IDS, Task


def probe(task: Task, file: Path) -> float:
    """A linear model on unit rows, fitted to the task's known labels."""
    saved = np.load(file)
    vectors = pd.DataFrame(saved["vectors"], saved["ids"].astype(str))
    known = task.table("nodes").set_index("id").y.dropna()
    x, everyone = normalize(vectors.loc[known.index]), normalize(vectors)
    if task.kind == "number":
        guesses = RidgeCV(np.logspace(-2, 2, 9)).fit(x, known).predict(everyone)
        return task.score_nodes(pd.DataFrame({"y": guesses}, vectors.index))
    model = LogisticRegression(C=10, max_iter=1000).fit(x, known)
    columns = [f"p({name})" for name in model.classes_]
    return task.score_nodes(pd.DataFrame(model.predict_proba(everyone), vectors.index, columns))


def score(task: Task, command: str, out: Path) -> float:
    if command == "embed":
        return probe(task, out)
    table = pd.read_csv(out, dtype=IDS)
    return task.score_nodes(table.set_index("id")) if command == "predict" else task.score_links(table)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", type=Task.load)
    parser.add_argument("scratch", type=Path, help="gets the command's output, vectors.npz or out.csv")
    parser.add_argument("binary")
    parser.add_argument("command", choices=["embed", "predict", "links"])
    parser.add_argument("flags", nargs=argparse.REMAINDER)
    args = parser.parse_args()

    out = args.scratch / ("vectors.npz" if args.command == "embed" else "out.csv")
    line = [args.binary, args.command, *args.task.arguments(), "--out", out, *args.flags]
    if args.command == "embed":
        line += ["--dim", "128"]
    if args.command == "links":
        args.task.questions().to_csv(args.scratch / "ask.csv", index=False)
        line += ["--ask", args.scratch / "ask.csv", "--top", "10"]
    start = time.perf_counter()
    if subprocess.run(line, stdout=subprocess.DEVNULL, check=False).returncode:
        sys.exit(f"{args.command} failed")
    seconds = time.perf_counter() - start
    print(score(args.task, args.command, out), args.task.chance(), seconds, sep="\n")


if __name__ == "__main__":
    main()
