"""The XGBoost row. Reads a problem as JSON and prints predictions as JSON; xtask draws the splits and scores.

The problem holds the attribute matrix in CSR form, and either `labels` with `splits` of the nodes, or node
`pairs` to train on, their `targets`, and `queries`.
"""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse as sp
import xgboost
from sklearn.preprocessing import normalize

# The library's defaults, but for exact splits among a fifth of the columns: histograms of thousands of sparse
# columns take many times as long.
SETTINGS = {"n_estimators": 100, "tree_method": "exact", "colsample_bytree": 0.2}


def classify(
    model: xgboost.XGBClassifier, rows: sp.csr_matrix, labels: np.ndarray, train: list[int], test: list[int]
) -> list[int]:
    classes, targets = np.unique(labels[train], return_inverse=True)
    return classes[model.fit(rows[train], targets).predict(rows[test])].tolist()


def products(rows: sp.csr_matrix, pairs: list[list[int]]) -> sp.csr_matrix:
    first, second = np.transpose(pairs)
    return rows[first].multiply(rows[second]).tocsr()


def solve(problem: dict[str, Any]) -> list[Any]:
    arrays = (problem["values"], problem["columns"], problem["starts"])
    rows = sp.csr_matrix(arrays, shape=problem["shape"], dtype=np.float32)

    def model() -> xgboost.XGBClassifier:
        return xgboost.XGBClassifier(**SETTINGS, n_jobs=problem["threads"], random_state=problem["seed"])

    if "labels" in problem:
        labels = np.array(problem["labels"])
        return [classify(model(), rows, labels, train, test) for train, test in problem["splits"]]
    unit = normalize(rows)
    fitted = model().fit(products(unit, problem["pairs"]), problem["targets"])
    return fitted.predict(products(unit, problem["queries"]), output_margin=True).tolist()


if __name__ == "__main__":
    json.dump(solve(json.loads(Path(sys.argv[1]).read_text())), sys.stdout)
