"""The output folder, which is replaced whole or not at all."""

import json
import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

# Parquet readers pass over names that start with an underscore.
MARKER = "_SUCCESS"
MODEL = "_model.safetensors"
MOST_SHARDS = 256


def part(folder: Path, shard: int) -> Path:
    return folder / f"part-{shard:05}.parquet"


def check(out: Path, inputs: Iterable[Path]) -> None:
    """Refuses a place whose contents are not ours to replace, or that the inputs would be read from."""
    if not out.parent.is_dir():
        raise FileNotFoundError(f"{out}: the folder {out.parent} does not exist")
    if out.exists() and not out.is_dir():
        raise NotADirectoryError(f"{out}: this is a file, and the output is a folder")
    for path in inputs:
        if path.is_relative_to(out) or out.is_relative_to(path):
            raise ValueError(f"{out}: the output may not replace or lie in the input {path}")
    ours = _earlier_result(out)
    for path in sorted(out.iterdir()) if out.exists() else []:
        if path not in ours or not path.is_file():
            raise FileExistsError(f"{out}: it holds {path.name}, and only an earlier result is replaced")


def mark(folder: Path, nodes: int, shards: int) -> None:
    (folder / MARKER).write_text(json.dumps({"version": 1, "nodes": nodes, "shards": shards}) + "\n")


def _earlier_result(folder: Path) -> set[Path]:
    """The files that its marker vouches for. Spark gives its own results the same names, and no JSON."""
    try:
        marker = json.loads((folder / MARKER).read_bytes())
    except (OSError, ValueError):
        return set()
    match marker:
        case {"version": 1, "nodes": int(), "shards": int(shards)} if shards <= MOST_SHARDS:
            return {folder / MARKER, folder / MODEL, *(part(folder, shard) for shard in range(shards))}
    return set()


@contextmanager
def replacing(out: Path) -> Iterator[tuple[Path, Path]]:
    """A folder that takes the place of `out` if the block ends well, and a scratch folder beside it."""
    staging = out.with_name(f".{out.name}.unfinished-{uuid.uuid4().hex[:8]}")
    new, scratch, old = staging / "new", staging / "scratch", staging / "old"
    try:
        new.mkdir(parents=True)
        scratch.mkdir()
        yield new, scratch
        # A worker that was killed while writing leaves its temporary file.
        for path in new.glob(".*"):
            path.unlink()
        check(out, [])
        if out.exists():
            out.rename(old)
        new.rename(out)
    finally:
        if old.exists() and not out.exists():
            old.rename(out)
        shutil.rmtree(staging, ignore_errors=True)
