"""Builds the databases and their tasks from the public files that they name: make_tables.py SOURCES OUT [NAME...]."""

import json
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from database import DAY, Database, Outcome, seconds

PACKED = {"method": "gzip", "mtime": 0}


def text(path: Path) -> pd.DataFrame:
    """Every cell as its publisher wrote it."""
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def write(folder: Path, source: str, **tables: tuple[pd.DataFrame, dict]) -> None:
    (folder / "data").mkdir(parents=True, exist_ok=True)
    for name, (rows, _) in tables.items():
        rows.to_csv(folder / f"data/{name}.csv.gz", index=False, compression=PACKED)
    schema = {"source": source, "tables": {name: about for name, (_, about) in tables.items()}}
    (folder / "schema.json").write_text(json.dumps(schema, indent=1) + "\n")


def ask(folder: Path, answers: pd.DataFrame, about: dict) -> None:
    folder.mkdir(exist_ok=True)
    answers.to_csv(folder / "answers.csv.gz", index=False, compression=PACKED)
    (folder / "task.json").write_text(json.dumps(about, indent=1) + "\n")


def forecast(folder: Path, cut_offs: int = 1, active: int = 365, **about: str) -> None:
    """Call it while the tables still hold the future. A single cut-off scores the ids seen in the `active` days before."""
    database, within = Database(folder.parent), int(about["within"][:-1]) * DAY
    outcome, entity = Outcome(database, about), database.tables[about["entity"]]
    recent = Outcome(database, about | {"outcome": f"count({outcome.name}.*)"})
    answers = []
    for at in seconds([about["at"]])[0] + within * np.arange(cut_offs):
        y = outcome.between(at, at + within)
        keep = ~np.isnan(y) & ((cut_offs > 1) | (recent.between(at - active * DAY, at) > 0))
        answers.append(
            pd.DataFrame(
                {"id": entity.rows[entity.key][keep], "at": pd.Timestamp(at, unit="s").date(), "y": y[keep]}
            )
        )
    ask(folder, pd.concat(answers), about | ({"rolling": True} if cut_offs > 1 else {}))


def blank_the_latest(rows: pd.DataFrame, label: str, late: pd.Series) -> pd.DataFrame:
    answers = pd.DataFrame(
        {"row": np.flatnonzero(late), "y": (rows[label][late] == "yes").astype(int).to_numpy()}
    )
    rows.loc[late, label] = ""
    return answers


def yes(condition: pd.Series) -> np.ndarray:
    return np.where(condition, "yes", "no")


def racing(sources: Path, folder: Path) -> None:
    race, driver, team = {"raceId": "races"}, {"driverId": "drivers"}, {"constructorId": "constructors"}
    schema: dict = {
        "circuits": {"key": "circuitId"},
        "constructors": {"key": "constructorId"},
        "drivers": {"key": "driverId"},
        "races": {"key": "raceId", "time": "date", "references": {"circuitId": "circuits"}},
        "results": {"key": "resultId", "references": race | driver | team},
        "qualifying": {"key": "qualifyId", "references": race | driver | team},
        "driver_standings": {"key": "driverStandingsId", "references": race | driver},
        "constructor_results": {"key": "constructorResultsId", "references": race | team},
        "constructor_standings": {"key": "constructorStandingsId", "references": race | team},
    }
    write(
        folder,
        "Ergast Formula 1 database; the questions are RelBench's (Robinson et al. 2024)",
        **{name: (text(sources / f"f1/{name}.csv"), about) for name, about in schema.items()},
    )
    common: dict = {"cut_offs": 40, "entity": "drivers", "at": "2010-01-01"}
    forecast(
        folder / "unfinished",
        **common,
        through="results.driverId",
        outcome="max(results.statusId) > 1",
        within="30d",
        measure="auc",
    )
    forecast(
        folder / "top-three",
        **common,
        through="qualifying.driverId",
        outcome="min(qualifying.position) <= 3",
        within="30d",
        measure="auc",
    )
    forecast(
        folder / "position",
        **common,
        through="results.driverId",
        outcome="avg(results.positionOrder)",
        within="60d",
        measure="mae",
    )


def retail(sources: Path, folder: Path) -> None:
    sales, at = text(sources / "online-retail/online_retail.csv"), "2011-10-10"
    about = {
        "time": "InvoiceDate",
        "references": {"CustomerID": "CustomerID", "StockCode": "StockCode", "InvoiceNo": "InvoiceNo"},
    }
    common: dict = {"entity": "CustomerID", "through": "sales.CustomerID", "within": "60d", "at": at}
    write(folder, "", sales=(sales, about))
    forecast(folder / "churn", **common, outcome="count(sales.*) = 0", measure="auc")
    forecast(folder / "spend", **common, outcome="sum(sales.Quantity * sales.UnitPrice)", measure="r2")
    write(
        folder, "Chen, Sain and Guo 2012, Online Retail (UCI)", sales=(sales[sales.InvoiceDate < at], about)
    )


def forum(sources: Path, folder: Path) -> None:
    """The totals and last dates in the dump are worked out again for the day of the cut-off, as an export would hold them."""
    users, posts, comments, votes = (
        text(sources / f"stackexchange-travel/{n}.csv") for n in ("Users", "Posts", "Comments", "Votes")
    )

    def export(day: str) -> None:
        u, p, c, v = (t[t.CreationDate < day] for t in (users, posts, comments, votes))
        p = p[["Id", "CreationDate", "PostTypeId", "ParentId", "OwnerUserId", "Title"]].assign(
            Score=p.Id.map(v.VoteTypeId.map({"2": 1, "3": -1}).groupby(v.PostId).sum()).fillna(0).astype(int),
            CommentCount=p.Id.map(c.PostId.value_counts()).fillna(0).astype(int),
        )
        seen = (
            pd.concat([p.groupby("OwnerUserId").CreationDate.max(), c.groupby("UserId").CreationDate.max()])
            .groupby(level=0)
            .max()
        )
        u = u[["Id", "CreationDate", "Location", "Age"]].assign(
            Reputation=1
            + 10 * u.Id.map(p.groupby("OwnerUserId").Score.sum()).fillna(0).clip(lower=0).astype(int),
            LastAccessDate=u.Id.map(seen).fillna(u.CreationDate),
        )
        dated = {"key": "Id", "time": "CreationDate"}
        write(
            folder,
            "Travel Stack Exchange, dump of 2017-10-31 (CC BY-SA 3.0)",
            Users=(u, dated | {"rewritten": ["Reputation", "LastAccessDate"]}),
            Posts=(
                p,
                dated
                | {
                    "references": {"OwnerUserId": "Users", "ParentId": "Posts"},
                    "rewritten": ["Score", "CommentCount"],
                },
            ),
            Comments=(
                c.drop(columns="Score"),
                dated | {"references": {"UserId": "Users", "PostId": "Posts"}},
            ),
            Votes=(
                v[["Id", "CreationDate", "PostId", "VoteTypeId"]],
                dated | {"references": {"PostId": "Posts"}},
            ),
        )

    export("2018")
    forecast(
        folder / "posts-again",
        entity="Users",
        through="Posts.OwnerUserId",
        outcome="count(Posts.*) > 0",
        within="90d",
        at="2017-05-01",
        measure="auc",
    )
    export("2017-05-01")


def flights(sources: Path, folder: Path) -> None:
    rows, weather, planes, airports = (
        text(sources / f"nycflights13/{n}.csv") for n in ("flights", "weather", "planes", "airports")
    )
    rows = rows[rows.arr_delay != "NA"].assign(late=lambda t: yes(t.arr_delay.astype(float) > 15))
    rows = rows[
        ["time_hour", "sched_dep_time", "carrier", "flight", "tailnum", "origin", "dest", "distance", "late"]
    ].reset_index(drop=True)
    answers = blank_the_latest(rows, "late", rows.time_hour >= "2013-11-15")
    references = {
        "tailnum": "planes",
        "dest": "airports",
        "origin": "airports",
        "origin+time_hour": "weather",
        "carrier": "carrier",
    }
    write(
        folder,
        "Wickham, nycflights13 (CC0)",
        flights=(rows, {"time": "time_hour", "references": references}),
        weather=(
            weather.drop_duplicates(["origin", "time_hour"]),
            {"key": "origin+time_hour", "time": "time_hour", "references": {"origin": "airports"}},
        ),
        planes=(planes, {"key": "tailnum"}),
        airports=(airports, {"key": "faa"}),
    )
    ask(folder / "late", answers, {"label": "flights.late", "measure": "auc"})


def ratings(path: Path, folder: Path, source: str) -> None:
    """Blanks 30% of the latest fifth of the signs, so that most signs before an asked row are known, as in daily use."""
    rows = (
        pd.read_csv(path)
        .set_axis(["source", "target", "rating", "time"], axis=1)
        .sort_values("time", kind="stable", ignore_index=True)
    )
    rows = rows.assign(distrust=yes(rows.pop("rating") < 0))
    late = (rows.time >= rows.time.quantile(0.8)) & (np.random.default_rng(0).random(len(rows)) < 0.3)
    answers = blank_the_latest(rows, "distrust", late)
    write(
        folder,
        source,
        ratings=(rows, {"time": "time", "references": {"source": "traders", "target": "traders"}}),
    )
    ask(folder / "distrust", answers, {"label": "ratings.distrust", "measure": "auc"})


def traders(sources: Path, folder: Path) -> None:
    ratings(sources / "bitcoin-otc/soc-sign-bitcoinotc.csv", folder, "Kumar et al. 2016, Bitcoin OTC (SNAP)")


def main(*makers: Callable[[Path, Path], None]) -> None:
    for maker in makers:
        if maker.__name__ in sys.argv[3:] or not sys.argv[3:]:
            maker(Path(sys.argv[1]), Path(sys.argv[2]) / maker.__name__)


if __name__ == "__main__":
    main(racing, retail, forum, flights, traders)
