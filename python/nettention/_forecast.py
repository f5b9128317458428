"""Forecasts from dated tables, and a forecaster in the manner of scikit-learn."""

import json
from collections.abc import Sequence
from os import PathLike
from typing import Any, Self, Unpack

import pandas as pd

from . import _native, _tables
from ._database import DatabaseOptions, native_data, restored_ids
from ._notes import Wording, tell
from ._options import FilePath, listed
from ._pipelines import Estimator
from ._progress import Progress, shown

_QUESTION = "entity", "outcome", "within", "through"


class Forecaster(Estimator):
    """Learns one question from dated tables, and answers it for those tables or for tomorrow's.

    >>> leaving = Forecaster("customers", "count(orders.*) = 0", "90d").fit("example/shop")  # doctest: +SKIP
    >>> leaving.score_["value"], leaving.predict("tomorrow/")  # doctest: +SKIP

    Args:
        entity: Who gets a forecast: a table, or a column of ids.
        outcome: A SQL aggregate over one table's rows in the window, alone or compared with a number.
        within: The window's length, such as `"90d"` or `"3mo"`; a number where times are plain numbers.
        through: The reference to follow, where the outcome's table leads to the entity in several ways.
        trust: Columns to read as they are, although they look rewritten by the export.
        quick: Learns from fewer examples, with fewer trees and no network.
        seed: The same seed gives the same forecasts, at any thread count.
        threads: One a core by default.
        progress: Whether to show progress and notes; by default only in a notebook or on a terminal.

    Attributes:
        forecast_: What `predict` gives for the tables that `fit` saw.
        score_: The backtest's score, beside the simple model, the last window again and chance.
        backtest_: The same for each cut-off.
        tenths_: The backtest's mean forecast and outcome by tenth, and the share that each catches.
        reasons_: What moves the forecasts most, and which way.
        leaks_: The columns that were left out, or read as they stood.
    """

    # Pickles name the public module, which stays.
    __module__ = "nettention"

    forecast_: pd.DataFrame
    score_: dict[str, Any]
    backtest_: pd.DataFrame
    tenths_: pd.DataFrame
    reasons_: pd.DataFrame
    leaks_: pd.DataFrame
    _fitted: _native.FittedForecaster

    def __init__(
        self,
        entity: str,
        outcome: str,
        within: Any,
        *,
        through: str | None = None,
        trust: str | Sequence[str] = (),
        quick: bool = False,
        seed: int = 0,
        threads: int | None = None,
        progress: bool | None = None,
    ) -> None:
        self.entity = entity
        self.outcome = outcome
        self.within = within
        self.through = through
        self.trust = trust
        self.quick = quick
        self.seed = seed
        self.threads = threads
        self.progress = progress

    def fit(
        self,
        tables: Any,
        *,
        at: Any = None,
        ask: Any = None,
        why: bool = False,
        report: FilePath | None = None,
        **options: Unpack[DatabaseOptions],
    ) -> Self:
        """Makes examples at earlier cut-offs, learns, backtests and forecasts.

        Args:
            tables: A dict of pandas, Polars or Arrow tables by name; or what `nettention.schema` takes.
            at: Where the window begins; nothing from then on is read. By default just after the latest event.
            ask: A table or file of `id` and `at`: forecasts these, each from what came before its own date.
            why: Adds each row's three main reasons.
            report: Where to write a page with the forecasts, their reasons and the backtest.
        """
        self._check_seed()
        question = {name: getattr(self, name) for name in _QUESTION} | {"within": _span(self.within)}
        data, asked = native_data(tables, options), self._asked(at, ask, why=why, report=report)
        with shown(self.progress) as progress:
            fit = _native.FittedForecaster.fit
            fitted, answer = fit(data, json.dumps(question), asked, self.threads, progress)
            self.forecast_ = _frame(answer, tables, progress)
        self._keep(fitted)
        return self

    def predict(
        self,
        tables: Any = None,
        *,
        at: Any = None,
        ask: Any = None,
        why: bool = False,
        report: FilePath | None = None,
        allow_drift: bool = False,
        **options: Unpack[DatabaseOptions],
    ) -> pd.DataFrame:
        """Forecasts from later tables, without training. Without tables, this is `forecast_`.

        Args:
            allow_drift: Goes on although a column that mattered is now blank or in other units.

        Returns:
            `id`, `at` and `forecast`: the chance for a comparison, or else the expected value and its 80%
            interval, `low` and `high`. `attrs` holds the command's JSON.
        """
        self._check_fitted()
        if tables is None:
            if (
                not hasattr(self, "forecast_")
                or at is not None
                or ask is not None
                or why
                or report
                or options
            ):
                raise TypeError("tables are needed, except for the very forecasts that fit made")
            return self.forecast_
        asked = self._asked(at, ask, why=why, report=report, allow_drift=allow_drift)
        return self._apply(tables, asked, options)

    def explain(
        self, tables: Any, of: Any, *, at: Any = None, **options: Unpack[DatabaseOptions]
    ) -> pd.DataFrame:
        """The account of one id's forecast: `attrs["usual"]` and the effects add up to `attrs["answer"]`."""
        self._check_fitted()
        account = self._apply(tables, self._asked(at, None, of=_tables.text(of)), options).attrs["account"]
        reasons = pd.DataFrame(account.pop("reasons"), columns=["topic", "fact", "effect"])
        reasons.attrs = account
        return reasons

    def save(self, path: FilePath) -> None:
        """Writes the file that `nettention forecast --save` would write."""
        self._check_fitted()
        self._fitted.save(path)

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """A forecaster from a file of `save` or of `nettention forecast --save`."""
        fitted = _native.FittedForecaster.load(path)
        about = json.loads(fitted.about())
        forecaster = cls(**{name: about[name] for name in _QUESTION})
        forecaster._keep(fitted)
        return forecaster

    def _keep(self, fitted: _native.FittedForecaster) -> None:
        self._fitted, about = fitted, json.loads(fitted.about())
        self.score_ = about["score"]
        self.backtest_, self.tenths_ = pd.DataFrame(about["cut_offs"]), pd.DataFrame(about["tenths"])
        self.reasons_ = pd.DataFrame(about["reasons"], columns=["topic", "direction", "effect"])
        self.leaks_ = pd.DataFrame(about["leaks"], columns=["table", "column", "is_left_out", "sign"])

    def _asked(self, at: Any, ask: Any, **others: Any) -> dict[str, Any]:
        if isinstance(ask, str | PathLike):
            ask = _native.Table.read(ask)
        elif ask is not None:
            ask = _tables.table(_tables.with_named_levels(_tables.as_frame(ask)))
        own = {"trust": [*map(str, listed(self.trust))], "quick": bool(self.quick), "seed": int(self.seed)}
        at = None if at is None else _tables.text(at)
        unasked = {"why": False, "of": None, "allow_drift": False, "report": None}
        return {"at": at, "ask": ask} | unasked | own | others

    def _apply(self, tables: Any, asked: dict[str, Any], options: DatabaseOptions) -> pd.DataFrame:
        with shown(self.progress) as progress:
            answer = self._fitted.forecast(native_data(tables, options), asked, self.threads, progress)
            return _frame(answer, tables, progress)


def _span(within: Any) -> str:
    return f"{within.total_seconds()}s" if hasattr(within, "total_seconds") else str(within)


def _frame(answer: dict[str, Any], tables: Any, progress: Progress | None) -> pd.DataFrame:
    tell(Wording.notes(answer["notes"]), progress)
    frame, summary = pd.DataFrame(answer["columns"]), json.loads(answer["summary"])
    frame["id"] = restored_ids(answer["columns"]["id"], tables, summary.pop("id_columns"))
    is_dated = summary["clock"] == "dates"
    frame["at"] = pd.to_datetime(frame["at"], format="ISO8601") if is_dated else pd.to_numeric(frame["at"])
    frame.attrs = summary
    return frame


def forecast(
    tables: Any,
    *,
    entity: str,
    outcome: str,
    within: Any,
    at: Any = None,
    ask: Any = None,
    through: str | None = None,
    why: bool = False,
    report: FilePath | None = None,
    trust: str | Sequence[str] = (),
    quick: bool = False,
    seed: int = 0,
    threads: int | None = None,
    progress: bool | None = None,
    **options: Unpack[DatabaseOptions],
) -> pd.DataFrame:
    """Forecasts an outcome for everyone, as `nettention forecast` does. See `Forecaster`.

    Returns:
        The command's columns. `attrs` holds the backtest's `score`, and the rest of the command's JSON.
    """
    forecaster = Forecaster(
        entity,
        outcome,
        within,
        through=through,
        trust=trust,
        quick=quick,
        seed=seed,
        threads=threads,
        progress=progress,
    )
    return forecaster.fit(tables, at=at, ask=ask, why=why, report=report, **options).forecast_
