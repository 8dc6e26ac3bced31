"""Plain data: the parts of a graph, and what its planners give. A phase is always given by its id."""

from dataclasses import dataclass, field
from typing import Literal

from ._data import Record, Table
from ._records import Location, Outcome
from ._resources import Resource, RetryPolicy

UnitOrder = Literal["weak", "fragile", "strict"]


@dataclass(frozen=True, repr=False)
class Edge(Record):
    """The phase `then` waits for the phase `first`, or ought to. `reason` is said of `then`.

    `kind` is one of:

    - `need`: `then` needs `resource`, which `first` provides
    - `creates`: `first` creates `then`
    - `declared`: `dependsOn`, `after` or the like
    - `handover`: `first` installs the engine that runs `then`
    - `awaits`: a wave, or a parent's wait for its child

    `outcome` is None if all is well, and `blocked` for every edge of a cycle that blocks.
    """

    first: str
    then: str
    kind: Literal["need", "creates", "declared", "handover", "awaits"]
    reason: str
    resource: Resource | None
    outcome: Outcome | None
    location: Location | None

    _brief = ("first", "then", "kind")


@dataclass(frozen=True, repr=False)
class Need(Record):
    """A phase needs a resource, from any one of `providers`, or from outside if it `is_prerequisite`.

    `user` is what has the need, such as "Job migrate". `outcome` is None if all is well.
    """

    phase: str
    resource: Resource
    providers: list[str] = field(hash=False)
    is_prerequisite: bool
    outcome: Outcome | None
    retries: RetryPolicy
    user: str | None
    location: Location | None

    _brief = ("phase", "resource")


@dataclass(frozen=True, repr=False)
class Provision(Record):
    """A phase provides a resource."""

    phase: str
    resource: Resource
    location: Location | None

    _brief = ("phase", "resource")


@dataclass(frozen=True, repr=False)
class Renumbering(Record):
    """The wave of every phase, such that each comes after all that it waits for.

    `changed` holds the phases whose wave differs from today's, where a phase without one is in wave 0.
    `is_best` is false if this could not be proved to be the best answer.
    """

    waves: dict[str, int]
    changed: list[str]
    is_best: bool

    _brief = ("changed", "is_best")


@dataclass(frozen=True, repr=False)
class Unit(Record):
    """A block of a Terraform state. One that makes nothing, such as a local, is not managed."""

    address: str
    is_managed: bool
    location: Location | None

    _brief = ("address",)


@dataclass(frozen=True, repr=False)
class UnitEdge(Record):
    """The unit `then` needs the unit `first`. Both are addresses; `Graph.add_unit_edge` explains `order`."""

    first: str
    then: str
    order: UnitOrder
    reason: str
    location: Location | None

    _brief = ("first", "then", "order")


@dataclass(frozen=True, repr=False)
class StateSplit(Record):
    """The addresses in each of the fewest states that can be applied in one run, in apply order.

    `kept` is the state, counted from 1, whose units stay where they are. `proof` is a chain that crosses
    every boundary, and so shows that fewer states will not do.
    """

    states: list[list[str]]
    kept: int
    proof: Table[UnitEdge]

    _brief = ("states", "kept")
