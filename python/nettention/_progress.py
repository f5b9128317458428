"""One line of progress that redraws itself, in a notebook or on a terminal; elsewhere a line now and then."""

import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

_BAR = 12
_LOG_SECONDS = 10


class Progress:
    """What the Rust core reports to, at most ten times a second and on the calling thread."""

    def __init__(self) -> None:
        self._width = 0
        self._logged = 0.0
        self._stage = ("", 0)
        self._began = (time.monotonic(), 0)

    def note(self, text: str) -> None:
        self.clear()
        print(printable(text), file=sys.stderr, flush=True)

    def step(self, stage: str, done: int, steps: int, losses: list[tuple[str, float]]) -> None:
        is_new = (stage, steps) != self._stage or done < self._began[1]
        if is_new:
            self._stage, self._began = (stage, steps), (time.monotonic(), done)
        line = stage
        if steps:
            line += f" [{'=' * (_BAR * done // steps):{_BAR}}] {done}/{steps}"
        if steps and done > self._began[1]:
            pace = (time.monotonic() - self._began[0]) / (done - self._began[1])
            line += f", {pace * (steps - done):.0f}s left"
        line = "  ".join([line, *(f"{name} {value:.3f}" for name, value in losses)])
        if _is_watched():
            self._draw(line)
        elif is_new or time.monotonic() >= self._logged + _LOG_SECONDS:
            self._logged = time.monotonic()
            self.note(line)

    def clear(self) -> None:
        if self._width:
            self._draw("")
            print(end="\r", file=sys.stderr, flush=True)

    def _draw(self, line: str) -> None:
        if sys.stderr.isatty():
            # A line that wraps cannot be redrawn.
            line = line[: shutil.get_terminal_size().columns - 1]
        print(f"\r{line:{self._width}}", end="", file=sys.stderr, flush=True)
        self._width = len(line)


def printable(text: str) -> str:
    """Users' text with its control characters spelled out, so that it cannot steer a terminal."""
    return "".join(c if c.isprintable() or c == "\n" else repr(c)[1:-1] for c in text)


def _is_watched() -> bool:
    return sys.stderr is not None and ("ipykernel" in sys.modules or sys.stderr.isatty())


@contextmanager
def shown(wanted: bool | None) -> Iterator[Progress | None]:
    """Progress if it is wanted; by default, where somebody watches."""
    if wanted is None:
        wanted = _is_watched()
    progress = Progress()
    try:
        yield progress if wanted else None
    finally:
        progress.clear()
