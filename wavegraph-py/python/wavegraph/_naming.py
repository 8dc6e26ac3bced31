"""Naming a phase by its id, its name or its record.

Ids are made from names, so two graphs may well have the same ones. A record therefore remembers the
graph that it came from, by a token that copies of that graph share.
"""

import json
from collections.abc import Callable, Iterable
from typing import Any

from ._data import Table
from ._errors import UnknownNameError
from ._records import Phase

PhaseName = str | Phase


def mark(phases: Iterable[Phase], owner: str) -> None:
    """Make the records remember their graph."""
    for phase in phases:
        object.__setattr__(phase, "_owner", owner)


def read_phases(rows: Iterable[Any], owner: str) -> Table[Phase]:
    phases = Table(Phase, rows)
    mark(phases, owner)
    return phases


def name_of(phase: PhaseName, owner: str, find: Callable[[str], str]) -> str:
    """The name to give the core. `find` gives the JSON of the graph's phase with some id."""
    if not isinstance(phase, Phase):
        return phase
    # A record that was pickled has no owner, and copies of a graph may have grown apart.
    if getattr(phase, "_owner", owner) != owner or json.loads(find(phase.id)) != phase.to_dict():
        raise UnknownNameError(f"that record of {phase.id} belongs to another graph")
    return phase.id
