"""Reads a CSV edge list with pandas and numbers its nodes. Prints the seconds it took."""

import sys
import time

import pandas as pd


def main() -> None:
    start = time.perf_counter()
    edges = pd.read_csv(sys.argv[1])
    pd.factorize(pd.concat([edges["source"], edges["target"]], ignore_index=True))
    print(time.perf_counter() - start)


if __name__ == "__main__":
    main()
