"""The graph of a loaded repository."""

import dataclasses
import pickle

import networkx
import pytest
from conftest import TANGLED_STATE

import wavegraph

VAULT = {
    "root.yaml": """
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: vault, namespace: argocd}
spec:
  project: default
  source: {repoURL: https://git.example/infra, path: vault}
  destination: {name: in-cluster, namespace: vault}
""",
    "vault/login.yaml": "{apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {key: hunter2}}",
    "wavegraph.yaml": "version: 1\npresent: [Namespace/vault]",
}


def test_the_model_agrees_with_the_platform(example):
    platform = wavegraph.load(example)
    model = platform.model
    assert model.phases == platform.phases
    assert (model.assumptions, model.blind_spots) == (platform.assumptions, platform.blind_spots)
    for phase in platform.phases:
        assert model.why(phase) == platform.why(phase)
        assert model.impact(phase) == platform.impact(phase)
    provided = {(provision.phase, provision.resource) for provision in model.provisions}
    needed = {(edge.first, edge.resource) for edge in model.edges if edge.kind == "need"}
    assert needed & provided


def test_a_model_is_saved_and_pickled_whole(example):
    model = wavegraph.load(example).model
    for copy in (wavegraph.Graph.from_json(model.to_json()), pickle.loads(pickle.dumps(model))):
        for table in ("phases", "edges", "needs", "provisions", "assumptions", "blind_spots"):
            assert getattr(copy, table) == getattr(model, table)
        assert copy.all_verdicts() == model.all_verdicts()


def test_a_loaded_resource_keeps_its_type_in_another_graph(example):
    resources = {need.resource for need in wavegraph.load(example).model.needs}
    graph = wavegraph.Graph()
    graph.add_phase("everything", needs=resources)
    assert {need.resource for need in graph.needs} == resources != set()


def test_a_repository_s_cycle_has_lines_and_can_be_renumbered(cycle):
    platform = wavegraph.load(cycle)
    (verdict,) = platform.model.verdicts()
    assert (verdict.phase, verdict.need) == (platform.findings[0].phase, platform.findings[0].need)
    assert all((cycle / wait.location.file).exists() for wait in verdict.waits)
    waves = platform.model.renumber().waves
    assert waves[platform.phase("monitoring").id] < waves[platform.phase("cert-manager").id]


def test_networkx_gets_a_repository_s_cycle(cycle):
    platform = wavegraph.load(cycle)
    members = {platform.phase("cert-manager").id, platform.phase("monitoring").id}
    for exported in (platform.to_networkx(), platform.model.to_networkx()):
        assert [set(found) for found in networkx.simple_cycles(exported)] == [members]
        assert all(data["kind"] and data["reason"] for *_, data in exported.edges(data=True))


def test_without_a_cycle_networkx_gets_what_the_plan_orders(cycle):
    wavegraph.load(cycle).fix().write()
    platform = wavegraph.load(cycle)
    exported, planned = platform.to_networkx(), platform.plan().to_networkx()
    assert dict(exported.nodes) == dict(planned.nodes)
    assert set(exported.edges) == set(planned.edges)


def test_a_loaded_state_is_split():
    model = wavegraph.load({"eks/main.tf": TANGLED_STATE}).model
    (state,) = model.phases
    assert {unit.location.file for unit in model.units(state)} == {"eks/main.tf"}
    assert model.split_state(state).states == [["aws_eks_cluster.main"], ["kubernetes_namespace_v1.shop"]]


def test_changing_the_model_leaves_the_platform_alone(cycle):
    platform, untouched = wavegraph.load(cycle), wavegraph.load(cycle)
    platform.model.add_phase("extra", after="cert-manager")
    platform.model.grant("monitoring.coreos.com/*", "installed by hand")
    assert platform.model.verdicts() == []
    assert platform.report("json") == untouched.report("json")
    assert platform.impact("cert-manager") == untouched.impact("cert-manager")
    assert networkx.utils.graphs_equal(platform.to_networkx(), untouched.to_networkx())
    for phase in (platform.model.phase("extra"), untouched.phases[0]):
        with pytest.raises(wavegraph.UnknownNameError):
            platform.why(phase)


def test_an_assumption_has_its_line():
    platform = wavegraph.load(VAULT)
    (assumption,) = [it for it in platform.assumptions if it.need == "Namespace/vault"]
    assert (assumption.kind, str(assumption.location)) == ("granted", "wavegraph.yaml:2")
    assert assumption in platform.why("vault").assumptions


def test_only_an_object_s_manifest_shows_its_values():
    objects = wavegraph.load(VAULT).objects
    (secret,) = [it for it in objects if it.kind == "Secret"]
    assert (secret.namespace, secret.name, secret.location.file) == ("vault", "login", "vault/login.yaml")
    assert secret.manifest()["stringData"] == {"key": "hunter2"}
    assert "hunter2" not in f"{objects} {dataclasses.asdict(secret)} {objects.to_pandas().to_csv()}"
