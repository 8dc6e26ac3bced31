"""Plans, and the answers to questions about order."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from . import _native
from ._data import Record, Table
from ._networkx import digraph
from ._records import Assumption, BlindSpot, Location, Outcome, Phase, Wait

if TYPE_CHECKING:
    import networkx
    import pandas


@dataclass(frozen=True, repr=False)
class Answer(Record):
    """A result whose `str` is what the command prints."""

    _text: str = field(compare=False)

    def __str__(self) -> str:
        return self._text


@dataclass(frozen=True, repr=False)
class Remedy(Record):
    """A new phase, taken out of an existing one to break a cycle."""

    kind: str
    phase: str
    new_phase: str

    _brief = ("kind", "phase")


@dataclass(frozen=True, repr=False)
class Plan(Answer):
    """The order that needs call for, in the fewest waves. A notebook shows it as a picture.

    `waves` and `critical_path` hold phase ids. If `cycles` is not empty, the waves cannot be followed.
    `unlinked` holds the Terraform states of whose order nothing is known, and `blind_spots` may hide needs.
    """

    version: int
    phases: Table[Phase]
    waves: list[list[str]]
    critical_path: list[str]
    proof: Table[Wait]
    remedies: Table[Remedy]
    remedies_are_fewest: bool
    cycles: list[list[Wait]]
    redundant: Table[Wait]
    _plan: _native.Plan = field(compare=False)
    unlinked: list[str] = field(default_factory=list, compare=False)
    blind_spots: Table[BlindSpot] = field(default_factory=lambda: Table(BlindSpot, ()), compare=False)

    _brief = ("phases", "waves", "cycles")

    def teardown(self) -> list[list[str]]:
        """The ids of the phases, in the waves in which to take them down."""
        return self._plan.teardown()

    def to_json(self) -> str:
        """What `wavegraph plan --format json` prints."""
        return self._plan.to_json()

    def to_svg(self) -> str:
        """A picture of the waves."""
        return self._plan.to_svg()

    def to_pandas(self) -> "pandas.DataFrame":
        """One row for each phase, with its `planned_wave` from 0. Needs `wavegraph[pandas]`."""
        frame = self.phases.to_pandas()
        frame["planned_wave"] = frame["id"].map(self._wave_of())
        frame["critical"] = frame["id"].isin(self.critical_path)
        return frame.sort_values("planned_wave", kind="stable", ignore_index=True)

    def to_networkx(self) -> "networkx.DiGraph[str]":
        """The order that the waves follow: phases by id, with an edge to each that comes after them.

        It has the phases that remedies add, and never a cycle. `Graph.to_networkx` and
        `Platform.to_networkx` keep the cycles, and give reasons. Needs `wavegraph[networkx]`.
        """
        graph = digraph(self.phases, self._wave_of())
        graph.add_edges_from(self._plan.edges())
        return graph

    def _wave_of(self) -> dict[str, int]:
        return {phase: number for number, wave in enumerate(self.waves) for phase in wave}

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def __str__(self) -> str:
        return self._text or "\n".join(", ".join(wave) for wave in self.waves)


@dataclass(frozen=True, repr=False)
class ResourceUse(Record):
    """A phase that provides or needs a resource. `outcome` is what comes of a need, unless all is well."""

    phase: str
    location: Location | None
    outcome: Outcome | None

    _brief = ("phase", "outcome")


@dataclass(frozen=True, repr=False)
class Supply(Record):
    """Who provides a resource and who needs it."""

    name: str
    providers: Table[ResourceUse]
    users: Table[ResourceUse]

    _brief = ("name", "providers", "users")


@dataclass(frozen=True, repr=False)
class Reasons(Answer):
    """What one phase waits for. `assumptions` says why its other needs are not reported."""

    version: int
    phase: str
    waits: Table[Wait]
    held_behind: list[str]
    prerequisites: list[str]
    blind_spots: list[str]
    assumptions: Table[Assumption] = field(default_factory=lambda: Table(Assumption, ()), compare=False)
    resource: Supply | None = None

    _brief = ("phase", "waits")


@dataclass(frozen=True, repr=False)
class Chain(Answer):
    """A shortest chain of waits between two phases. It is empty if neither waits for the other."""

    version: int
    phase: str
    other: str
    waits: Table[Wait]

    _brief = ("phase", "other", "waits")


@dataclass(frozen=True, repr=False)
class Impact(Answer):
    """All that cannot come up without one phase: for each, nearest first, the wait that holds it."""

    version: int
    phase: str
    stuck: Table[Wait]
    blind_spots: int
    resource: Supply | None = None

    _brief = ("phase", "stuck")
