"""Three planted communities, as DataFrames and as files."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

NODES = 150


@pytest.fixture
def people():
    random = np.random.default_rng(100)
    teams = np.arange(NODES) % 3
    return pd.DataFrame(
        {
            "id": [f"n{node}" for node in range(NODES)],
            "team": [["red", "green", "blue"][team] for team in teams],
            "age": np.where(
                random.random(NODES) < 0.1, np.nan, 20 + 15 * teams + random.integers(0, 20, NODES)
            ),
            "remote": random.random(NODES) < 0.3,
            "joined": pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(0, 900, NODES), "D"),
            "bio": [
                " ".join(f"word{15 * team + word}" for word in random.integers(0, 25, 8)) for team in teams
            ],
        }
    )


@pytest.fixture
def edges():
    random = np.random.default_rng(101)
    sources = np.repeat(random.permutation(NODES), 4)
    steps = 3 * random.integers(1, NODES // 3, len(sources)) + (random.random(len(sources)) < 0.1)
    ends = {"source": sources, "target": (sources + steps) % NODES}
    frame = pd.DataFrame({end: [f"n{node}" for node in nodes] for end, nodes in ends.items()})
    return frame.assign(weight=random.integers(1, 5, len(frame)) / 2)


@pytest.fixture(scope="session", autouse=True)
def caches(tmp_path_factory):
    """No test reads or fills the user's caches."""
    with pytest.MonkeyPatch.context() as patch:
        for name in ("HF_HUB_CACHE", "NETTENTION_TEXT_CACHE"):
            patch.setenv(name, str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """Two Dask workers on loopback."""
    from nettention.distributed._cluster import connected

    with connected(None, 2, 2, tmp_path_factory.mktemp("workers")) as cluster:
        yield cluster


@pytest.fixture
def text_model():
    return Path(__file__).parents[2] / "crates/text/tests/tiny"


@pytest.fixture
def files(tmp_path, monkeypatch, edges, people):
    """Works in a folder that holds `edges.csv` and `people.csv`."""
    monkeypatch.chdir(tmp_path)
    edges.to_csv("edges.csv", index=False)
    people.to_csv("people.csv", index=False)
    return tmp_path


@pytest.fixture
def command(files):
    """Runs the installed `nettention` command, and expects an exit status."""

    def run(arguments, status=0):
        program = Path(sys.executable).with_name("nettention")
        done = subprocess.run([program, *arguments.split()], capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.fixture
def vectors_of(command):
    """The vectors that a command writes."""

    def run(arguments):
        command(f"{arguments} --out vectors.parquet")
        return pd.read_parquet("vectors.parquet").set_index("id").rename(columns=int)

    return run
