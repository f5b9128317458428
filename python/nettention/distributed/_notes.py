"""The notes of many parts and shards, as few."""

import json
from collections import Counter
from typing import Any

from .._notes import Note, Wording
from ._parts import CoreNotes, Part
from ._staging import Staged

# From one file or folder, or from all shards.
_MOST = 20


def of_parts(staged: Staged, parts: list[Part], guesses: list[Note]) -> list[Note]:
    """`guesses` come from the first part, before the reading of all was settled.

    A note counts what is in one part, so it names that part unless every part of the file gave it.
    """
    told = [Wording.notes(json.loads(staged.notes_file(at).read_text())) for at in range(len(parts))]
    pairs = [(part, note) for part, notes in zip(parts, told, strict=True) for note in dict.fromkeys(notes)]
    in_file, givers = (
        Counter(part.file.path for part in parts),
        Counter((part.file.path, note) for part, note in pairs),
    )
    notes = [guess for guess in guesses if not any(guess in notes for notes in told)]
    for part, note in pairs:
        is_everywhere = givers[part.file.path, note] == in_file[part.file.path]
        notes.append(
            note if is_everywhere else note._replace(text=f"{note.text} (in the part from {part.start})")
        )
    if any(value != part.file.edge_type for part in parts for _, value in part.file.folders):
        notes.append(Note(True, f"{staged.source}: the columns that its key=value folders hold are not read"))
    return _first(notes)


def of_shards(told: list[tuple[list[dict[str, Any]], CoreNotes]]) -> list[Note]:
    """Unseen values are added up. Of the other notes, only the warnings are worth a line for each shard."""
    unseen: Counter[str] = Counter()
    for columns, _ in told:
        unseen.update({column["column"]: column["count"] for column in columns})
    blank = "what the model does not know counts as blank"
    notes = [
        Note(False, f'column "{name}" has {count} unseen values; {blank}') for name, count in unseen.items()
    ]
    of_each = (Wording.notes(notes, f"in shard {shard}: ") for shard, (_, notes) in enumerate(told))
    return notes + _first([note for notes in of_each for note in notes if note.is_warning])


def _first(notes: list[Note]) -> list[Note]:
    notes = sorted(dict.fromkeys(notes), key=lambda note: not note.is_warning)
    rest = notes[_MOST:]
    return notes[:_MOST] + [
        Note(first.is_warning, f"{len(rest)} more notes are left out") for first in rest[:1]
    ]
