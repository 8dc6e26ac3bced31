"""Graphs: built by hand, loaded from a repository, or read from a saved file."""

import json
import uuid
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal, overload

from . import _native
from ._data import Table, listed
from ._graph_records import Edge, Need, Provision, Renumbering, StateSplit, Unit, UnitEdge, UnitOrder
from ._naming import PhaseName, mark, name_of, read_phases
from ._networkx import digraph
from ._plan import Chain, Impact, Plan, Reasons
from ._records import Assumption, BlindSpot, Location, Phase, Verdict
from ._resources import Resource, Retries, checked_resources, resource_argument, retry_policy

if TYPE_CHECKING:
    import networkx
    from typing_extensions import Self


class Graph:
    """Phases, what they need and provide, and the order between them.

    Build one by hand, take a repository's from `Platform.model`, or open a saved one with `from_json`.
    A phase is named by the id that `add_phase` returns, by a name that only it has, or by its record.
    A resource is a `Resource`, or is written `group/Kind`, `Kind/name` or `Kind/namespace/name`.

    >>> graph = Graph()
    >>> issuers = graph.add_phase("issuers", needs=["cert-manager.io/Issuer"])
    >>> operator = graph.add_phase("cert-manager", provides=["cert-manager.io/Issuer"])
    >>> graph.plan().waves == [[operator], [issuers]]
    True
    """

    def __init__(self) -> None:
        self._graph = _native.Graph()
        self._owner = uuid.uuid4().hex

    @classmethod
    def _of(cls, native: _native.Graph, owner: str) -> "Self":
        graph = cls.__new__(cls)
        graph._graph = native
        graph._owner = owner
        return graph

    @classmethod
    def from_json(cls, text: str) -> "Self":
        """The graph that `to_json` saved. Raises `InvalidError` for any other text."""
        return cls._of(_native.Graph.from_json(text), uuid.uuid4().hex)

    def to_json(self) -> str:
        """The whole graph, in a format that every later release opens. It holds no manifests or values."""
        return self._graph.to_json()

    def add_phase(
        self,
        name: str,
        kind: str = "Manual",
        *,
        needs: Resource | Iterable[str | Resource] = (),
        provides: Resource | Iterable[str | Resource] = (),
        after: Phase | Iterable[PhaseName] = (),
        parent: PhaseName | None = None,
        cluster: str | None = None,
        namespace: str | None = None,
        wave: int | None = None,
        retries: Retries | None = None,
        location: Location | None = None,
    ) -> str:
        """Add a phase of a kind such as `Application`, `HelmRelease` or `TerraformState`; return its id.

        Args:
            parent: The phase that creates it. It starts once that phase is ready.
            cluster: Where it needs and provides things, if not in its parent's cluster. A phase without
                any reaches every cluster.
            namespace: That of the object which declares it. It becomes part of the id.
            wave: It starts once its siblings of earlier waves, and all that they create, are ready.
                Roots are siblings too, and a sibling without a wave is in wave 0.
            retries: What it does while a need is missing: a number of attempts after the first,
                `"unlimited"`, or a `RetryPolicy`. By default people apply it in a workable order.
            location: Where it is declared, which results then point at.
        """
        spec = {
            "name": name,
            "kind": kind,
            "parent": None if parent is None else self._name(parent),
            "cluster": cluster,
            "namespace": namespace,
            "wave": wave,
            "retries": None if retries is None else json.dumps(retry_policy(retries).to_dict()),
            "location": None if location is None else json.dumps(location.to_dict()),
        }
        # Checked first, so that a resource without a name leaves no phase behind.
        needed, provided = checked_resources(needs), checked_resources(provides)
        earlier = [self._name(first) for first in listed(after)]
        phase = self._graph.add_phase(spec)
        for resource in needed:
            self.add_need(phase, resource)
        for resource in provided:
            self.add_provision(phase, resource)
        for first in earlier:
            self.add_order(first, phase)
        return phase

    def add_need(self, phase: PhaseName, resource: str | Resource) -> None:
        """Say that `phase` cannot be applied without `resource`. What no phase provides is taken to exist."""
        self._graph.add_need(self._name(phase), resource_argument(resource))

    def add_provision(self, phase: PhaseName, resource: str | Resource) -> None:
        """Say that `resource`, or all that it covers as a pattern, exists once `phase` is ready."""
        self._graph.add_provision(self._name(phase), resource_argument(resource))

    def add_order(self, first: PhaseName, then: PhaseName) -> None:
        """Say that `then` starts only once `first` is ready."""
        self._graph.add_order(self._name(first), self._name(then))

    def grant(self, resource: str | Resource, reason: str) -> None:
        """Say that `resource`, or all that it covers, exists in every cluster before anything runs.

        `assumptions` then gives `reason` for each phase that needs it.
        """
        self._graph.grant(resource_argument(resource), reason)

    def add_unit(self, state: PhaseName, address: str) -> None:
        """Add a resource to a Terraform state. Its address must be new there."""
        self._graph.add_unit(self._name(state), address)

    def add_unit_edge(self, state: PhaseName, first: str, then: str, order: UnitOrder = "weak") -> None:
        """Say that, in `state`, the unit `then` needs the unit `first`.

        A `weak` edge, such as a reference, may stay inside one state. A `strict` one must cross into a
        later state, or the first plan fails. With a `fragile` one inside, only a replacement breaks.
        """
        self._graph.add_unit_edge(self._name(state), first, then, order)

    @property
    def phases(self) -> Table[Phase]:
        """Every phase, in the order added."""
        return read_phases(json.loads(self._graph.phases()), self._owner)

    def phase(self, name: PhaseName) -> Phase:
        """The one phase with this name or id."""
        return read_phases([json.loads(self._graph.find_phase(self._name(name)))], self._owner)[0]

    @property
    def edges(self) -> Table[Edge]:
        """Who waits for whom, with every cycle intact. Two phases may have several edges.

        These are creation, declared order, and for each need the provider that a plan relies on. Waves
        show only where they close a cycle.
        """
        return Table(Edge, json.loads(self._graph.edges()))

    @property
    def needs(self) -> Table[Need]:
        """Every need, once for each object or setting that has it."""
        return Table(Need, json.loads(self._graph.needs()))

    @property
    def provisions(self) -> Table[Provision]:
        """What each phase provides. Of a repository's objects, only those that are needed are here."""
        return Table(Provision, json.loads(self._graph.provisions()))

    @property
    def assumptions(self) -> Table[Assumption]:
        """What the verdicts take on trust: why each granted or excused need is not among them."""
        return Table(Assumption, json.loads(self._graph.assumptions()))

    @property
    def blind_spots(self) -> Table[BlindSpot]:
        """What could not be read when the graph was loaded from a repository."""
        return Table(BlindSpot, json.loads(self._graph.blind_spots()))

    def units(self, state: PhaseName) -> Table[Unit]:
        """The blocks of a Terraform state. Other phases have none."""
        return Table(Unit, json.loads(self._graph.units(self._name(state))))

    def unit_edges(self, state: PhaseName) -> Table[UnitEdge]:
        """What the blocks of a Terraform state need of each other."""
        return Table(UnitEdge, json.loads(self._graph.unit_edges(self._name(state))))

    def plan(self) -> Plan:
        """Put the phases in the fewest waves."""
        native = self._graph.plan()
        plan = Plan._read(json.loads(native.to_json()), _plan=native, _text="")
        mark(plan.phases, self._owner)
        return plan

    def verdicts(self) -> Table[Verdict]:
        """Every cycle that keeps the graph from coming up, inside a Terraform state too."""
        return Table(Verdict, json.loads(self._graph.verdicts()))

    def all_verdicts(self) -> Table[Verdict]:
        """The cycles, and also each need that may be met too late, gravest first."""
        return Table(Verdict, json.loads(self._graph.all_verdicts()))

    @overload
    def why(self, phase: PhaseName) -> Reasons: ...
    @overload
    def why(self, phase: PhaseName, other: PhaseName) -> Chain: ...
    def why(self, phase: PhaseName, other: PhaseName | None = None) -> Reasons | Chain:
        """What a phase waits for and why its other needs are no fault, or the chain between two."""
        if other is None:
            data, text = self._graph.why(self._name(phase))
            return Reasons._read(json.loads(data), _text=text)
        data, text = self._graph.chain(self._name(phase), self._name(other))
        return Chain._read(json.loads(data), _text=text)

    def impact(self, phase: PhaseName) -> Impact:
        """All that cannot come up without a phase."""
        data, text = self._graph.impact(self._name(phase))
        return Impact._read(json.loads(data), _text=text)

    def renumber(
        self,
        *,
        pins: Mapping[str, int] | Mapping[Phase, int] | Mapping[PhaseName, int] | None = None,
        minimize: Literal["edits", "waves"] = "edits",
    ) -> Renumbering:
        """Waves under which each phase comes after all that it, or anything that it creates, waits for.

        `pins` gives phases the waves that they must have. Raises `ImpossibleError` if a cycle or the pins
        allow no such waves. The graph is not changed; `Platform.fix` is what edits a repository.
        """
        pinned = [(self._name(phase), wave) for phase, wave in (pins or {}).items()]
        return Renumbering._read(json.loads(self._graph.renumber(pinned, minimize)))

    def split_state(
        self,
        state: PhaseName,
        *,
        pins: Mapping[str, int] | None = None,
        keep: int | None = None,
        blocked_only: bool = False,
    ) -> StateSplit:
        """Divide a state's units among the fewest states, moving as few as possible.

        `pins` gives addresses the states that they must lie in, and `keep` is the state that units move
        away from; both count from 1. `blocked_only` leaves together what is only fragile. The graph is
        not changed; `Platform.split` is what writes the code and the migration.
        """
        split = self._graph.split_state(self._name(state), dict(pins or {}), keep, blocked_only)
        return StateSplit._read(json.loads(split))

    def to_networkx(self) -> "networkx.DiGraph[str]":
        """Phases by id, with an edge to each that waits for them, cycles intact. Needs `wavegraph[networkx]`.

        Where two phases have several `edges`, the gravest gives `kind`, `reason`, `outcome`, `resource`
        and `location`, and the lists `kinds` and `reasons` tell of them all.
        """
        return digraph(self.phases, self.plan()._wave_of(), self.edges)

    def _name(self, phase: PhaseName) -> str:
        return name_of(phase, self._owner, self._graph.find_phase)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_graph": self.to_json()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _graph=_native.Graph.from_json(state["_graph"]))

    def __repr__(self) -> str:
        return f"Graph(phases=<{len(self.phases)}>)"
