"""Graphs built by hand."""

import json
from collections.abc import Iterable

from . import _native
from ._data import Table, listed
from ._plan import Plan
from ._records import Phase, Verdict


class Graph:
    """Phases, what they need and provide, and the order between them, with no repository.

    A phase is named by the id that `add_phase` returns, or by a name that only it has. A resource is
    written `group/Kind`, `Kind/name` or `Kind/namespace/name`.

    >>> graph = Graph()
    >>> issuers = graph.add_phase("issuers", needs=["cert-manager.io/Issuer"])
    >>> operator = graph.add_phase("cert-manager", provides=["cert-manager.io/Issuer"])
    >>> graph.plan().waves == [[operator], [issuers]]
    True
    """

    def __init__(self) -> None:
        self._graph = _native.Graph()

    def add_phase(
        self,
        name: str,
        kind: str = "Manual",
        *,
        needs: Iterable[str] = (),
        provides: Iterable[str] = (),
        after: Iterable[str] = (),
    ) -> str:
        """Add a phase of a kind such as `Application`, `HelmRelease` or `TerraformState`; return its id."""
        phase = self._graph.add_phase(name, kind)
        for resource in listed(needs):
            self.add_need(phase, resource)
        for resource in listed(provides):
            self.add_provision(phase, resource)
        for first in listed(after):
            self.add_order(first, phase)
        return phase

    def add_need(self, phase: str, resource: str) -> None:
        """Say that `phase` cannot be applied without `resource`. What no phase provides is taken to exist."""
        self._graph.add_need(phase, resource)

    def add_provision(self, phase: str, resource: str) -> None:
        """Say that `resource` exists once `phase` is ready."""
        self._graph.add_provision(phase, resource)

    def add_order(self, first: str, then: str) -> None:
        """Say that `then` starts only once `first` is ready."""
        self._graph.add_order(first, then)

    @property
    def phases(self) -> Table[Phase]:
        """Every phase, in the order added."""
        return Table(Phase, json.loads(self._graph.phases()))

    def plan(self) -> Plan:
        """Put the phases in the fewest waves."""
        plan = self._graph.plan()
        return Plan._read(json.loads(plan.to_json()), _plan=plan, _text="")

    def verdicts(self) -> Table[Verdict]:
        """Every loop that keeps the graph from coming up."""
        return Table(Verdict, json.loads(self._graph.verdicts()))

    def __repr__(self) -> str:
        return f"Graph(phases=<{len(self.phases)}>)"
