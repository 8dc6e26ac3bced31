"""Graphs built by hand."""

import copy
import dataclasses
import json
import pickle

import networkx
import pytest

import wavegraph
from wavegraph import Graph, Resource, RetryPolicy
from wavegraph._networkx import digraph


@pytest.fixture
def misnumbered():
    """The shop needs a namespace that comes in a later wave."""
    graph = Graph()
    root = graph.add_phase("root", "Application")
    graph.add_phase("shop", "Application", parent=root, wave=1, needs="Namespace/shop")
    graph.add_phase("base", "Application", parent=root, wave=5, provides="Namespace/shop")
    return graph


@pytest.fixture
def tangled():
    """A state with a manifest that cannot be planned before its cluster exists."""
    graph = Graph()
    state = graph.add_phase("infra", "TerraformState")
    for address in ("vpc", "cluster", "manifest", "dns"):
        graph.add_unit(state, address)
    graph.add_unit_edge(state, "vpc", "cluster")
    graph.add_unit_edge(state, "cluster", "manifest", "strict")
    return graph


def test_a_phase_has_its_settings():
    graph = Graph()
    root = graph.add_phase("root", "Application", cluster="production")
    line = wavegraph.Location("apps/shop.yaml", 3, 1)
    shop = graph.phase(graph.add_phase("shop", parent="root", namespace="argocd", wave=-2, location=line))
    assert (shop.parent, shop.cluster, shop.namespace, shop.wave) == (root, "production", "argocd", -2)
    (edge,) = graph.edges
    assert (edge.first, edge.then, edge.kind, edge.location) == (root, shop.id, "creates", line)


def test_a_need_is_met_only_in_its_own_cluster():
    graph = Graph()
    base = graph.add_phase("base", cluster="east", provides="Namespace/shop")
    graph.add_phase("shop", cluster="east", needs="Namespace/shop")
    graph.add_phase("shop", cluster="west", needs="Namespace/shop")
    assert [(need.providers, need.is_prerequisite) for need in graph.needs] == [([base], False), ([], True)]


@pytest.mark.parametrize(
    ("retries", "policy", "outcomes"),
    [
        (None, RetryPolicy(), []),
        (0, RetryPolicy(1), ["race"]),
        (5, RetryPolicy(6), ["race"]),
        ("unlimited", RetryPolicy("unlimited"), ["heals"]),
        ("goes-on", RetryPolicy("goes-on"), ["silent"]),
        (RetryPolicy(3, 0.5, 60, True), RetryPolicy(3, 0.5, 60, True), ["race"]),
    ],
)
def test_retries_decide_what_comes_of_a_late_provider(retries, policy, outcomes):
    graph = Graph()
    graph.add_phase("base", provides="Namespace/shop")
    graph.add_phase("shop", needs="Namespace/shop", retries=retries)
    (need,) = graph.needs
    assert need.retries == policy
    assert [verdict.outcome for verdict in graph.all_verdicts()] == outcomes
    assert all(str(need.retries) in verdict.reason for verdict in graph.all_verdicts())
    assert graph.verdicts() == []


@pytest.mark.parametrize("retries", [-1, "always", RetryPolicy(0), RetryPolicy(2, interval_seconds=-1)])
def test_senseless_retries_are_refused(retries):
    graph = Graph()
    with pytest.raises(wavegraph.InvalidError, match="retr"):
        graph.add_phase("shop", retries=retries)
    assert graph.phases == []


def test_resources_are_typed_and_patterns_provide():
    graph = Graph()
    operator = graph.add_phase("operator", provides="x.example/*")
    widgets = graph.add_phase("widgets", needs=Resource.parse("x.example/Widget"))
    assert graph.plan().waves == [[operator], [widgets]]
    needed, provided = graph.needs[0].resource, graph.provisions[0].resource
    assert (needed.type, needed.group, needed.kind, needed.name) == ("api", "x.example", "Widget", None)
    assert provided.is_pattern and provided.covers(needed) and not needed.covers(provided)
    assert graph.edges[0].resource == needed
    assert graph.needs.to_pandas().resource.tolist() == [str(needed)] == ["x.example/Widget"]


@pytest.mark.parametrize("resource", ["", " ", "Secret/"])
def test_a_resource_needs_a_name(misnumbered, resource):
    for add in (misnumbered.add_need, misnumbered.add_provision):
        with pytest.raises(wavegraph.InvalidError, match="no name"):
            add("shop", resource)
    with pytest.raises(ValueError, match="no name"):
        misnumbered.grant(resource, "it is there")
    with pytest.raises(wavegraph.InvalidError, match="no name"):
        misnumbered.add_phase("half", needs=[resource])
    assert len(misnumbered.phases) == 3


def test_a_grant_is_on_record(misnumbered):
    misnumbered.grant("Namespace/*", "the installer makes them")
    (assumption,) = misnumbered.assumptions
    assert (assumption.kind, assumption.need) == ("granted", "Namespace/shop")
    assert misnumbered.verdicts() == []
    assert misnumbered.why("shop").assumptions == [assumption]
    assert "the installer makes them" in str(misnumbered.why("shop"))


def test_a_phase_is_named_by_id_name_or_record(misnumbered):
    shop = misnumbered.phase("shop")
    for name in (shop.id, shop.name, shop, pickle.loads(pickle.dumps(shop)), misnumbered.plan().phases[1]):
        assert misnumbered.why(name).phase == shop.id
    later = misnumbered.add_phase("later", after=shop, parent=misnumbered.phases[0])
    assert [wait.to for wait in misnumbered.why(later, shop).waits] == [shop.id]
    assert vars(shop) == dataclasses.asdict(shop)


def test_a_phase_of_another_graph_is_an_error(misnumbered):
    other = Graph()
    stranger = other.add_phase("stranger")
    other.add_phase("root", "Application")
    other.add_phase("shop", "Application")
    twin, namesake = other.phase("root"), pickle.loads(pickle.dumps(other.phase("shop")))
    assert twin == misnumbered.phase("root")
    for phase in (stranger, twin, namesake):
        with pytest.raises(wavegraph.UnknownNameError):
            misnumbered.add_need(phase, "Namespace/shop")
        with pytest.raises(wavegraph.UnknownNameError):
            misnumbered.add_phase("child", parent=phase)
        with pytest.raises(wavegraph.UnknownNameError):
            misnumbered.renumber(pins={phase: 1})


def test_a_verdict_has_its_reasons(misnumbered):
    (verdict,) = misnumbered.verdicts()
    assert verdict.cycle == [wait.from_ for wait in verdict.waits] == ["Application/shop", "Application/base"]
    assert verdict.waits[0].need == verdict.need == "Namespace/shop"
    assert "wave 5" in verdict.reason
    assert verdict == wavegraph.Verdict("blocked", verdict.phase, verdict.need, verdict.cycle)


def test_impact_is_all_that_waits(misnumbered):
    assert {wait.from_ for wait in misnumbered.impact("root").stuck} == {
        "Application/shop",
        "Application/base",
    }


def test_waves_are_renumbered(misnumbered):
    before = misnumbered.to_json()
    for minimize in ("edits", "waves"):
        waves = misnumbered.renumber(minimize=minimize).waves
        assert waves["Application/base"] < waves["Application/shop"]
    assert len(misnumbered.renumber().changed) == 1
    pinned = misnumbered.renumber(pins={misnumbered.phase("shop"): 1})
    assert (pinned.changed, pinned.waves["Application/base"], pinned.is_best) == (
        ["Application/base"],
        0,
        True,
    )
    assert misnumbered.to_json() == before
    with pytest.raises(wavegraph.ImpossibleError, match="pins"):
        misnumbered.renumber(pins={"shop": 1, "base": 5})


def test_a_state_is_split(tangled):
    assert [unit.address for unit in tangled.units("infra")] == ["vpc", "cluster", "manifest", "dns"]
    assert [edge.order for edge in tangled.unit_edges("infra")] == ["weak", "strict"]
    assert [verdict.need for verdict in tangled.verdicts()] == ["cluster"]
    split = tangled.split_state("infra")
    assert (split.states, split.kept) == ([["vpc", "cluster", "dns"], ["manifest"]], 1)
    assert split.proof == tangled.unit_edges("infra")[1:]
    assert tangled.split_state("infra", pins={"dns": 2}).states[1] == ["manifest", "dns"]
    assert tangled.split_state("infra", keep=2).states[0] == ["vpc", "cluster"]
    with pytest.raises(wavegraph.UnknownNameError, match="strict"):
        tangled.add_unit_edge("infra", "vpc", "dns", "strong")


def test_what_is_only_fragile_may_stay_together(tangled):
    tangled.add_unit_edge("infra", "manifest", "dns", "fragile")
    assert len(tangled.split_state("infra").states) == 3
    assert len(tangled.split_state("infra", blocked_only=True).states) == 2


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
def test_a_copy_answers_alike_and_grows_apart(misnumbered, duplicate):
    other = duplicate(misnumbered)
    assert other.edges == misnumbered.edges
    assert other.why(misnumbered.phase("shop")) == misnumbered.why("shop")
    other.add_phase("new")
    with pytest.raises(wavegraph.UnknownNameError):
        misnumbered.why(other.phase("new"))


def test_only_a_saved_graph_opens(tangled):
    assert Graph.from_json(tangled.to_json()).split_state("infra") == tangled.split_state("infra")
    with pytest.raises(wavegraph.InvalidError, match="upgrade"):
        Graph.from_json(json.dumps(json.loads(tangled.to_json()) | {"version": 99}))
    with pytest.raises(wavegraph.InvalidError) as caught:
        Graph.from_json("{\n  oops")
    assert caught.value.location.line == 2
    assert "key" in str(caught.value.__cause__)


def test_networkx_gets_the_cycle_that_a_plan_cuts():
    graph = Graph()
    first = graph.add_phase("first")
    second = graph.add_phase("second", after=first)
    graph.add_order(second, first)
    exported = graph.to_networkx()
    assert type(exported) is networkx.DiGraph
    assert [set(cycle) for cycle in networkx.simple_cycles(exported)] == [{first, second}]
    assert all(data["kind"] == "declared" and data["reason"] for *_, data in exported.edges(data=True))
    assert networkx.is_directed_acyclic_graph(graph.plan().to_networkx())


def test_the_gravest_of_parallel_edges_speaks_for_them():
    graph = Graph()
    base = graph.add_phase("base", provides="Namespace/shop")
    shop = graph.add_phase("shop", needs="Namespace/shop", parent=base)
    assert graph.to_networkx().edges[base, shop]["kinds"] == ["creates", "need"]

    graph = Graph()
    base = graph.add_phase("base", provides=["Namespace/shop", "Secret/shop/login"])
    shop = graph.add_phase("shop", needs=["Namespace/shop", "Secret/shop/login"], retries=0)
    edges = graph.edges
    harmless = dataclasses.replace(edges[0], outcome=None)
    merged = digraph(graph.phases, {base: 0, shop: 1}, [harmless, edges[1]]).edges[base, shop]
    assert (merged["outcome"], merged["resource"]) == ("race", "Secret/shop/login")
    assert merged["reasons"] == ["needs Secret/shop/login", "needs Namespace/shop"]
