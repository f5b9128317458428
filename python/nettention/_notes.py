"""What the reader has to tell, as warnings and notes."""

import sys
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from ._progress import Progress, printable

_PACKAGE = Path(__file__).parent


class ReadingWarning(UserWarning):
    """A graph or table was read, but perhaps not as the caller meant it."""

    __module__ = "nettention"


class Note(NamedTuple):
    is_warning: bool
    text: str


class Wording:
    """How this process spells options: as keywords, unless it is a command."""

    has_flags = False

    @classmethod
    def notes(cls, notes: Iterable[tuple[bool, str, str]], start: str = "") -> list[Note]:
        """The core words each note with keywords and with flags."""
        return [
            Note(doubts, start + (flags if cls.has_flags else keywords)) for doubts, keywords, flags in notes
        ]


def tell(notes: Iterable[Note], progress: Progress | None) -> None:
    """Raises every doubt as a warning. What was plain is shown only with the progress."""
    for note in notes:
        if note.is_warning:
            if progress is not None:
                progress.clear()
            warnings.warn(printable(note.text), ReadingWarning, stacklevel=callers_level())
        elif progress is not None:
            progress.note(f"note: {note.text}")


def callers_level() -> int:
    """The `stacklevel` of the first frame outside this package."""
    frame, level = sys._getframe(1), 1
    while frame.f_back is not None and _PACKAGE in Path(frame.f_code.co_filename).parents:
        frame, level = frame.f_back, level + 1
    return level
