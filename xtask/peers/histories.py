"""History features at cut-offs: histories.py DuckDB|Featuretools ORDERS EXAMPLES DAYS THREADS prints their seconds.

Both take the windows that we take. They leave out our means of the last five rows and our gaps, and must agree with the
counts and totals in EXAMPLES.
"""

import sys
import time

import numpy as np
import pandas as pd

COLUMNS = ["quantity", "amount"]
Result = tuple[float, np.ndarray]


def with_duckdb(orders: pd.DataFrame, examples: pd.DataFrame, windows: list[int], threads: int) -> Result:
    import duckdb

    database = duckdb.connect(config={"threads": threads})
    database.register("given_orders", orders)
    database.register("given_examples", examples.reset_index())
    database.execute("create table orders as from given_orders; create table examples as from given_examples")
    features = ["count(*)", "sum(o.amount)", "sum(quantity)", "count(distinct placed)", "min(placed)", "max(placed)"]
    for column in COLUMNS:
        features += [f"{name}(o.{column})" for name in ("avg", "min", "max")] + [f"arg_max(o.{column}, placed)"]
    for days in windows:
        totals = ["count(*)", "count(distinct placed)"]
        totals += [f"avg(o.{column})" for column in COLUMNS if days > windows[0]]
        totals += [f"sum(o.{column})" for column in COLUMNS if days in windows[1:3]]
        features += [f'{total} filter (placed >= "at" - interval {days} day)' for total in totals]
    query = f"""select {", ".join(features)} from examples e
        join orders o on o.customer_id = e.customer_id and placed < "at" group by e.index order by e.index"""
    start = time.perf_counter()
    found = list(database.execute(query).fetchnumpy().values())
    return time.perf_counter() - start, np.c_[found[0], found[1]]


def with_featuretools(orders: pd.DataFrame, examples: pd.DataFrame, windows: list[int], _: int) -> Result:
    import featuretools as ft

    shop = ft.EntitySet("shop").add_dataframe(orders, "orders", index="order_id", time_index="placed")
    shop.normalize_dataframe("orders", "customers", "customer_id")
    cut_offs = examples[["customer_id", "at"]].rename(columns={"at": "time"})

    def made(primitives: list[str], days: int | None) -> pd.DataFrame:
        return ft.dfs(
            entityset=shop, target_dataframe_name="customers", agg_primitives=primitives, trans_primitives=[],
            max_depth=1, cutoff_time=cut_offs, include_cutoff_time=False, training_window=days and f"{days} days",
        )[0]  # fmt: skip

    start = time.perf_counter()
    found = made(["count", "sum", "mean", "min", "max"], None)
    for days in windows:
        made(["count", *["mean"] * (days > windows[0]), *["sum"] * (days in windows[1:3])], days)
    return time.perf_counter() - start, found[["COUNT(orders)", "SUM(orders.amount)"]].to_numpy(float)


def main() -> None:
    peer, orders_file, examples_file, span, threads = sys.argv[1:]
    orders = pd.read_csv(orders_file, parse_dates=["placed"]).drop(columns="product_id")
    examples = pd.read_csv(examples_file, parse_dates=["at"])
    windows = [int(float(span) * times) for times in (0.25, 1, 4, 16)]
    work = {"DuckDB": with_duckdb, "Featuretools": with_featuretools}[peer]
    seconds, found = work(orders, examples, windows, int(threads))
    np.testing.assert_allclose(found, examples[["count", "amount"]], rtol=1e-5)
    print(seconds)


if __name__ == "__main__":
    main()
