"""One attempt to read the learner's file, kept so that a new model need not read it again."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from olslab.blocks.reading.fields import Fields, options_of
from olslab.errors import InputError
from olslab.tables.choices import Choices
from olslab.tables.decisions import Decision
from olslab.tables.reader import Reading
from olslab.tables.table import Table


@dataclass
class Attempt:
    table: Table | None = None
    error: InputError | None = None
    decisions: list[Decision] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)
    places: dict[str, int] = field(default_factory=dict)
    derived: dict[str, Any] = field(default_factory=dict)
    """What others have worked out from the table. It goes when the table does."""

    def chosen(self, option: str) -> Decision | None:
        return next((d for d in self.decisions if d.option == option), None)


_latest: dict[str, Attempt] = {}


def attempt(path: Path, stamp: str, fields: Fields) -> Attempt:
    try:
        options = options_of(fields)
        choices = Choices(**options)
    except InputError as error:
        return Attempt(error=error)
    if not path.exists():
        return Attempt(
            error=InputError(
                f"{path.name} is no longer in this browser's storage. "
                "Choose it again under Your data: your corrections and model are kept."
            )
        )
    key = json.dumps([str(path), stamp, options], sort_keys=True)
    if key not in _latest:
        _latest.clear()  # first, so that two large tables are never in memory together
        _latest[key] = _read(path, choices)
    return _latest[key]


def _read(path: Path, choices: Choices) -> Attempt:
    reading, found = Reading(), Attempt()
    try:
        found.table = reading.read(path, choices)
    except InputError as error:
        found.error = error.with_traceback(None)  # which would hold on to every cell
    found.decisions = list(found.table.decisions) if found.table else reading.decisions
    found.lines = reading.grid.lines if reading.grid else []
    found.places = reading.places
    return found
