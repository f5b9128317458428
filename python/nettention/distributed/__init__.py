"""Saved models, predictors, rankers and forecasters on a Dask cluster, for data that outgrow one machine.

It needs `pip install "nettention[dask]"`. `python -m nettention.distributed --help` is the same as a command.
"""

try:
    from ._apply import apply
    from ._job import embed
except ModuleNotFoundError as missing:
    raise ModuleNotFoundError(
        f'{missing}; pip install "nettention[dask]" adds it', name=missing.name
    ) from None

__all__ = ["apply", "embed"]
