"""`python -m nettention.distributed`"""

import argparse
import contextlib
import json
import signal
import sys
import warnings
from typing import Any, Literal, get_args, get_origin

from distributed import KilledWorker

from .._embedder import Embedder
from .._notes import Wording
from .._options import ReadOptions
from .._progress import printable
from . import _apply, _job

# They have a flag of another shape, or concern files that cannot be read in parts.
_WITHOUT_FLAG = {"nodes", "types", "ignore", "count_from", "sheet", "data_dir", "key", "refer"}
_EXAMPLES = """\
examples:
  python -m nettention.distributed shop/ --model leaving.safetensors --out forecasts
  python -m nettention.distributed edges.csv --nodes people.csv --model people.safetensors --out vectors
  python -m nettention.distributed edges/ --nodes people/ --out vectors --dim 128 --address tcp://head:8786

Exit status: 0 done, 1 bad input or failure, 2 wrong usage."""


def _pair(text: str) -> tuple[str, str]:
    key, equals, value = text.rpartition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"expected KEY=VALUE, not {text!r}")
    return key.strip(), value.strip()


def _setting(text: str) -> tuple[str, Any]:
    key, value = _pair(text)
    for parse in (int, float, lambda value: json.loads(value.lower())):
        with contextlib.suppress(ValueError):
            return key, parse(value)
    return key, value


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m nettention.distributed",
        description="Applies a saved file on Dask, or embeds a graph, and writes one Parquet file per shard.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("edges", metavar="DATA", help="edges as delimited text or Parquet, or a folder of Parquet tables")
    add("--nodes", metavar="FILE", action="append", help="a table of attributes, likewise; may repeat")
    add("--model", metavar="FILE", help="any saved file; without one, a model is fitted on a sample")
    add("--out", metavar="FOLDER", required=True, help="where the answers go")
    add("--top", metavar="K", type=int, help="a ranker's suggestions for each source; default: 10")
    add("--why", action="store_true", help="add reasons to forecasts, suggestions and guesses for rows")
    add("--allow-drift", action="store_true", help="go on although a column that mattered has changed")
    add("--shards", metavar="N", type=int, default=_job.SHARDS, help="default: %(default)s")
    add("--address", metavar="A", help="a Dask scheduler; without one, local workers are started")
    add("--threads", metavar="T", type=int, help="default: one a core")
    add("--quiet", action="store_true", help="no progress and no notes, only warnings and errors")
    add = parser.add_argument_group("fitting, without --model").add_argument
    add("--sample", metavar="N", type=int, default=_job.SAMPLE, help="the most nodes; default: %(default)s")
    add("--method", metavar="M")
    add("--dim", metavar="D", type=int)
    add("--seed", metavar="S", type=int)
    add("--set", metavar="KEY=VALUE", type=_setting, action="append", default=[])
    add = parser.add_argument_group("reading, as in `nettention embed --help`").add_argument
    add("--type", metavar="COLUMN=KIND", type=_pair, action="append", default=[])
    add("--ignore", metavar="COLUMN", action="append")
    for key, kind in ReadOptions.__annotations__.items():
        flag = "--" + key.replace("_", "-")
        origin: object = get_origin(kind)
        if kind is bool:
            add(flag, action="store_const", const=True)
        elif key not in _WITHOUT_FLAG:
            add(
                flag,
                type=int if kind is int else str,
                choices=get_args(kind) if origin is Literal else None,
            )
    for flag, key in [("--undirected", "directed"), ("--one-mode", "two_mode"), ("--no-header", "header")]:
        add(flag, dest=key, action="store_const", const=False)
    return parser


def main() -> int:
    """Runs the command line of this process, and returns its exit status."""
    parser = _parser()
    given = vars(parser.parse_args())
    training = {key: given[key] for key in ("method", "dim", "seed") if given[key] is not None} | dict(
        given["set"]
    )
    if training and given["model"]:
        parser.error("--method, --dim, --seed and --set cannot be used with --model")
    if not given["model"] and (given["why"] or given["top"] is not None):
        parser.error("--top and --why need --model")
    embedder = Embedder(**{"threads": given["threads"]} | training)
    try:
        _job.check_counts(given["shards"], given["sample"], given["threads"])
        embedder._checked()
    except (TypeError, ValueError) as error:
        parser.error(str(error))
    arguments: dict[str, Any] = {
        key: given.get(key) for key in [*ReadOptions.__annotations__, "out", "shards"]
    }
    arguments["allow_drift"] = given["allow_drift"]
    arguments |= {"types": dict(given["type"]), "address": given["address"], "threads": given["threads"]}
    arguments["progress"] = not given["quiet"]
    # `kill` and a closed terminal then tidy up as Ctrl-C does, except under `nohup`.
    for number in (signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
        if signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, lambda number, _: sys.exit(128 + number))
    Wording.has_flags = True
    warnings.showwarning = lambda message, *_, **__: print(f"warning: {message}", file=sys.stderr)
    try:
        if given["model"]:
            _apply.apply(
                given["edges"], model=given["model"], top=given["top"], why=given["why"], **arguments
            )
        else:
            _job.embed(given["edges"], embedder=embedder, sample=given["sample"], **arguments)
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except (OSError, ValueError, MemoryError, KilledWorker) as error:
        print(f"error: {printable(getattr(error, '_with_flags', str(error)))}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
