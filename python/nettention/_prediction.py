"""The core's filled-in column as a DataFrame."""

import json
import re
from typing import Any

import numpy as np
import pandas as pd

from ._input import Input

_WHOLE = re.compile(r"0|-?[1-9][0-9]{0,17}")


def classes_of(names: list[str], kind: str) -> list[Any]:
    """Classes that were whole numbers or truth values are those again. Tags stay text."""
    if kind == "class" and all(_WHOLE.fullmatch(name) for name in names):
        return [int(name) for name in names]
    if kind == "class" and all(name.lower() in ("true", "false") for name in names):
        return [name.lower() == "true" for name in names]
    return list(names)


def columns(found: dict[str, Any], kind: str) -> tuple[Any, dict[str, Any]]:
    """The labels, and the columns that follow them."""
    others = {"guessed": found["guessed"]}
    if kind == "number":
        labels, others["low"], others["high"] = found["numbers"].reshape(-1, 3).T
    else:
        classes = dict(zip(found["names"], classes_of(found["names"], kind), strict=True))
        labels = [classes.get(cell, cell) for cell in found["cells"]]
        others["probability"] = found["probability"]
        others |= {f"p({name})": p for name, p in zip(classes, found["probabilities"].T, strict=True)}
    return labels, others | {"doubt": found["doubts"]} | ({"why": found["why"]} if found["why"] else {})


def table(network: Input, found: dict[str, Any], shown: tuple[str, list[str]] | None) -> pd.DataFrame:
    """The columns that `nettention predict` writes, with the rows in the caller's order."""
    about = json.loads(found["summary"])
    labels, named = columns(found, about["kind"])
    named = {"label" if about["label"] in named else about["label"]: labels} | named
    if shown is not None:
        name, cells = shown
        named[f"shown {name}" if name in named else name] = [cells[node] for node in found["nodes"]]

    frame = pd.DataFrame(named, index=network.nodes(network.ids[node] for node in found["nodes"]))
    row_of = np.full(len(network.ids), -1)
    row_of[found["nodes"]] = np.arange(len(frame))
    rows = row_of[network.rows()]
    frame = frame.iloc[rows[rows >= 0]]
    frame.attrs = {key: value for key, value in about.items() if key not in ("label", "guessed")}
    return frame
