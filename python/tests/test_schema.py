"""`nettention.schema`, and the forms in which a database may come."""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pytest

import nettention

LARGE = 2**53 + 1


def shop() -> dict[str, pd.DataFrame]:
    customers = pd.DataFrame(
        {"id": [1, 2, LARGE], "joined": pd.to_datetime(["2024-01-05", "2024-01-17", "2024-02-01"])}
    )
    orders = pd.DataFrame(
        {
            "order_id": [10, 11, 12, 13],
            "customer_id": pd.array([2, 2, None, LARGE], dtype="Int64"),
            "placed": pd.to_datetime(["2024-03-01 09:30", "2024-03-20 18:00", None, "2024-04-15 12:00"]),
            "total": [12.5, 1.125, None, 1200],
        }
    )
    return {"customers": customers, "orders": orders}


def test_every_source_gives_one_schema(tmp_path: Path) -> None:
    found = nettention.schema(shop())
    orders = found.tables["orders"]
    assert (orders["key"], orders["time"]) == ("order_id", "placed")
    assert orders["references"] == {"customer_id": "customers"}
    assert str(found).startswith("orders ───> customers")

    for ending in ("csv", "parquet"):
        (tmp_path / ending).mkdir()
        for name, frame in shop().items():
            getattr(frame, f"to_{ending}")(tmp_path / ending / f"{name}.{ending}", index=False)
    with closing(sqlite3.connect(tmp_path / "shop.db")) as connection:
        for name, frame in shop().items():
            frame.to_sql(name, connection, index=False)
    arrow = {name: pa.Table.from_pandas(frame).replace_schema_metadata() for name, frame in shop().items()}
    indexed = shop() | {"customers": shop()["customers"].set_index("id")}
    for data in (tmp_path / "csv", tmp_path / "parquet", str(tmp_path / "shop.db"), arrow, indexed):
        assert nettention.schema(data).tables == found.tables, data


def test_polars_gives_the_same() -> None:
    polars = pytest.importorskip("polars")
    tables = {name: polars.from_pandas(frame) for name, frame in shop().items()}
    assert nettention.schema(tables).tables == nettention.schema(shop()).tables


@pytest.mark.parametrize(
    "keywords",
    [
        {"time": "orders=none", "refer": ["orders.customer_id=buyers"], "key": "orders.order_id+total"},
        {
            "time": {"orders": None},
            "refer": {"orders.customer_id": "buyers"},
            "key": {"orders": ["order_id", "total"]},
        },
    ],
)
def test_corrections_are_kept_in_a_saved_schema(keywords: dict[str, Any], tmp_path: Path) -> None:
    nettention.schema(shop(), **keywords).save(tmp_path / "schema.toml")
    found = nettention.schema(shop(), schema=tmp_path / "schema.toml")
    orders = found.tables["orders"]
    assert (orders["key"], orders["time"], list(found.implied)) == ("order_id+total", None, ["buyers"])


def test_mistakes_are_named() -> None:
    with pytest.raises(ValueError, match=r"its columns are order_id.*; time= takes"):
        nettention.schema(shop(), time="orders.day")
    with pytest.raises(TypeError, match="the table 'orders' is a list"):
        nettention.schema({"orders": [1, 2]})
    with pytest.raises(FileNotFoundError):
        nettention.schema("no such folder")
    with pytest.warns(nettention.ReadingWarning, match="customers lacks in 2 rows"):
        nettention.schema(shop() | {"customers": shop()["customers"].iloc[[0, 2]]})
