"""A graph's phases and edges, for networkx."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, get_args

from ._data import extra
from ._graph_records import Edge
from ._records import Outcome, Phase

if TYPE_CHECKING:
    import networkx

_GRAVEST_FIRST = (*get_args(Outcome), None)


def digraph(
    phases: Iterable[Phase], wave_of: Mapping[str, int], edges: Iterable[Edge] = ()
) -> "networkx.DiGraph[str]":
    """Phases by id, and one edge for each pair that `edges` joins."""
    graph: networkx.DiGraph[str] = extra("networkx").DiGraph()
    for phase in phases:
        graph.add_node(phase.id, **phase.to_dict(), planned_wave=wave_of[phase.id])
    between: defaultdict[tuple[str, str], list[Edge]] = defaultdict(list)
    for edge in edges:
        between[edge.first, edge.then].append(edge)
    for (first, then), parallel in between.items():
        graph.add_edge(first, then, **_merged(parallel))
    return graph


def _merged(parallel: list[Edge]) -> dict[str, Any]:
    """The attributes of the gravest edge, so that a harmless wait never hides one that blocks."""
    edges = sorted(parallel, key=lambda edge: _GRAVEST_FIRST.index(edge.outcome))
    gravest = edges[0]
    return {
        "kind": gravest.kind,
        "reason": gravest.reason,
        "outcome": gravest.outcome,
        "resource": gravest.resource.text if gravest.resource else None,
        "location": gravest.location.to_dict() if gravest.location else None,
        "kinds": [edge.kind for edge in edges],
        "reasons": [edge.reason for edge in edges],
    }
