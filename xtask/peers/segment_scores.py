"""Scores five segments by how well they tell later churn: segment_scores.py BINARY SALES ANSWERS

SALES is UCI's Online Retail up to a cut-off, and ANSWERS has each customer's `id` and whether they then left, `y`.
Each customer is ranked by the churn of their segment. It prints that AUC for `nettention clusters` and for k-means
on recency, frequency and spend, as means of the seeds 0 to 4.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import scale

SEGMENTS = 5


def ours(seed: int) -> pd.Series:
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "out.csv")
        flags = f"--entity CustomerID --count {SEGMENTS} --seed {seed} --quiet --out".split()
        subprocess.run([sys.argv[1], "clusters", sys.argv[2], *flags, out], check=True, capture_output=True)
        return pd.read_csv(out, index_col="id")["cluster"]


def habits() -> pd.DataFrame:
    sales = pd.read_csv(sys.argv[2], parse_dates=["InvoiceDate"])
    each = sales.assign(spend=sales["Quantity"] * sales["UnitPrice"]).groupby("CustomerID")
    recency = (sales["InvoiceDate"].max() - each["InvoiceDate"].max()).dt.days
    return pd.concat([recency, each["InvoiceNo"].nunique(), each["spend"].sum().clip(lower=0)], axis=1)


def k_means(columns: pd.DataFrame, seed: int) -> pd.Series:
    found = KMeans(SEGMENTS, n_init=10, random_state=seed).fit_predict(scale(np.log1p(columns)))
    return pd.Series(found, index=columns.index)


if __name__ == "__main__":
    left, columns = pd.read_csv(sys.argv[3], index_col="id")["y"], habits()
    for name, method in ("clusters", ours), ("k-means", lambda seed: k_means(columns, seed)):
        churns = [left.groupby(method(seed)).transform("mean") for seed in range(5)]
        scores = [roc_auc_score(left, churn) for churn in churns]
        span = f"{churns[0].min():.0%} to {churns[0].max():.0%}"
        print(f"{name}\t{np.mean(scores):.3f} ± {np.std(scores, ddof=1):.3f}\t{span}", flush=True)
