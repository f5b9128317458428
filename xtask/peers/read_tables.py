"""Reads the CSV tables of a folder with pandas. Prints the seconds it took."""

import sys
import time
from pathlib import Path

import pandas as pd


def main() -> None:
    start = time.perf_counter()
    tables = [pd.read_csv(path) for path in sorted(Path(sys.argv[1]).glob("*.csv*"))]
    seconds = time.perf_counter() - start
    if not tables:
        sys.exit(f"{sys.argv[1]} holds no CSV file")
    print(seconds)


if __name__ == "__main__":
    main()
