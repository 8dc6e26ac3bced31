"""Loading a repository, and what can be asked of it."""

import pickle
import subprocess
from pathlib import Path

import pytest
from conftest import TANGLED_STATE, snapshot

import wavegraph


def blocked(platform):
    return [finding for finding in platform.findings if finding.outcome == "blocked"]


def test_a_finding_is_named_as_in_the_json(cycle):
    platform = wavegraph.load(cycle)
    (finding,) = blocked(platform)
    assert (finding.rule, finding.need) == ("crd-order", "monitoring.coreos.com/ServiceMonitor")
    assert platform.phase(finding.phase).name == "cert-manager"
    assert (cycle / finding.location.file).exists()
    assert finding.cycle[0].from_ == getattr(finding.cycle[0], "from") == finding.phase
    assert finding in set(wavegraph.load(cycle).findings)


def test_a_guess_is_marked_and_prerequisites_have_classes(tmp_path):
    (tmp_path / "start.yaml").write_text("""
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: shop, namespace: argocd}
spec:
  source: {repoURL: "https://git.example/infra", path: shop}
  destination: {name: in-cluster, namespace: default}
  syncPolicy: {automated: {}}
""")
    (tmp_path / "shop").mkdir()
    (tmp_path / "shop/all.yaml").write_text("""
{apiVersion: operators.coreos.com/v1alpha1, kind: Subscription, metadata: {name: a}, spec: {name: toys}}
---
{apiVersion: toys.example/v1, kind: Kite, metadata: {name: red}}
---
apiVersion: v1
kind: Pod
metadata: {name: shop, namespace: kube-system}
spec: {containers: [{env: [{valueFrom: {secretKeyRef: {name: login, key: token}}}]}]}
""")
    platform = wavegraph.load(tmp_path)
    assert [finding.confidence for finding in blocked(platform)] == ["likely"]
    assert platform.fails() and not platform.fails(min_confidence="certain")
    (login,) = (it for it in platform.prerequisites if it.need == "Secret/kube-system/login")
    assert (login.class_, login.keys, login.to_dict()["class"]) == ("in-hand", ["token"], "in-hand")


def test_a_fix_is_written_only_when_asked(cycle):
    before = snapshot(cycle)
    fix = wavegraph.load(cycle).fix()
    assert "sync-wave" in fix.diff
    assert not fix.needs_second_run and fix.next_run == []
    assert snapshot(cycle) == before
    fix.write()
    assert not blocked(wavegraph.load(cycle))
    assert not wavegraph.load(cycle).fix().changes


def test_a_fix_never_overwrites_a_later_edit(cycle):
    fix = wavegraph.load(cycle).fix()
    (cycle / fix.changes.paths[0]).write_text("edited")
    before = snapshot(cycle)
    with pytest.raises(wavegraph.WriteError, match="has changed"):
        fix.write()
    assert snapshot(cycle) == before


def test_a_split_is_written_only_when_asked(tmp_path):
    (tmp_path / "eks").mkdir()
    (tmp_path / "eks/main.tf").write_text(TANGLED_STATE)
    before = snapshot(tmp_path)
    split = wavegraph.load(tmp_path).split(Path("eks"))
    assert [state.resources for state in split.states] == [
        ["aws_eks_cluster.main"],
        ["kubernetes_namespace_v1.shop"],
    ]
    assert snapshot(tmp_path) == before
    split.write()
    assert len(wavegraph.load(tmp_path).phases) == 2


def test_a_split_is_steered_and_a_large_state_gets_cuts(tmp_path):
    (tmp_path / "infra").mkdir()
    for name, kind in (("queues", "aws_sqs_queue"), ("topics", "aws_sns_topic")):
        blocks = (f'resource "{kind}" "r{at}" {{}}\n' for at in range(10))
        (tmp_path / f"infra/{name}.tf").write_text("".join(blocks))
    platform = wavegraph.load(tmp_path)
    cut = platform.split("infra").cuts[0]
    assert (cut.command, cut.blast_radius.after) == ("wavegraph split infra --by file", 10)
    assert platform.split("infra", by="file").states == cut.states
    moved = platform.split("infra", moves={"aws_sns_*": "topics"})
    assert [state.dir for state in moved.states] == ["infra", "topics"]
    with pytest.raises(wavegraph.UnknownNameError, match="provider, module or file"):
        platform.split("infra", by="colour")


def test_a_revision_is_read_from_git(cycle):
    git = ["git", "-C", cycle, "-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Start"]):
        subprocess.run([*git, *arguments], check=True, capture_output=True)
    assert not wavegraph.load(cycle, since="HEAD").findings
    wavegraph.load(cycle).fix().write()
    assert blocked(wavegraph.load(cycle, revision="HEAD"))
    assert not blocked(wavegraph.load(cycle))


def test_paths_may_be_strings_or_pathlib_and_one_or_several(cycle, tmp_path):
    config = tmp_path / "other.yaml"
    config.write_text("{version: 1, phases: [{name: unseal}]}")
    for roots in ("root.yaml", Path("root.yaml"), [Path("root.yaml")]):
        names = {phase.name for phase in wavegraph.load(str(cycle), roots=roots, config=config).phases}
        assert {"unseal", "cert-manager"} <= names


def test_a_config_may_be_a_dictionary(cycle, tmp_path, monkeypatch):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    before = snapshot(cycle)
    config = {"version": 1, "roots": [{"path": Path("root.yaml")}], "phases": [{"name": "unseal 🔑"}]}
    platform = wavegraph.load(cycle, config=config)
    assert {"unseal 🔑", "cert-manager"} <= {phase.name for phase in platform.phases}
    assert platform.fix().changes
    assert (snapshot(cycle), list(scratch.iterdir())) == (before, [])
    assert not blocked(wavegraph.load(cycle, config={"version": 1, "present": ["monitoring.coreos.com/*"]}))
    assert len(wavegraph.load({}, config={"version": 1, "phases": [{"name": "unseal"}]}).phases) == 1


@pytest.mark.parametrize(("config", "words"), [({"root": []}, "roots"), ({"present": {"a"}}, "set")])
def test_a_wrong_dictionary_is_a_config_error(cycle, config, words):
    with pytest.raises(wavegraph.ConfigError, match=words):
        wavegraph.load(cycle, config={"version": 1, **config})


def test_an_error_has_its_line_and_its_cause(tmp_path):
    with pytest.raises(wavegraph.ConfigError) as caught:
        wavegraph.load({"wavegraph.yaml": "version: 1\ncomplete: maybe"})
    assert str(caught.value.location) == "wavegraph.yaml:2"
    assert "boolean" in str(caught.value.__cause__)
    assert pickle.loads(pickle.dumps(caught.value)).location == caught.value.location
    with pytest.raises(wavegraph.ReadError) as caught:
        wavegraph.load(tmp_path / "absent")
    assert caught.value.location is None
    assert isinstance(caught.value.__cause__, FileNotFoundError)


def test_files_in_memory_cannot_be_written():
    split = wavegraph.load({"eks/main.tf": TANGLED_STATE.encode()}).split("eks")
    with pytest.raises(wavegraph.WriteError):
        split.write()


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda path: wavegraph.load(path / "absent"), wavegraph.ReadError, "absent"),
        (lambda path: wavegraph.load({"README.md": ""}), wavegraph.NothingFoundError, "nothing"),
        (
            lambda path: wavegraph.load({"wavegraph.yaml": "{version: 1, root: []}"}),
            wavegraph.ConfigError,
            "roots",
        ),
        (lambda path: wavegraph.load(path).why("cert-manger"), wavegraph.UnknownNameError, "cert-manager"),
        (lambda path: wavegraph.load(path).fix(minimize="cost"), ValueError, "edits"),
        (
            lambda path: wavegraph.load(path).runbook(teardown=True).to_script(),
            wavegraph.ImpossibleError,
            "never",
        ),
        (lambda path: wavegraph.explain("crd-ordr"), wavegraph.WavegraphError, "crd-order"),
    ],
)
def test_errors_are_typed(cycle, call, error, words):
    with pytest.raises(error, match=words):
        call(cycle)


def test_rules_and_the_catalog_can_be_read(tmp_path):
    assert wavegraph.explain("crd-order") in wavegraph.rules()
    assert "cert-manager" in wavegraph.catalog_entry(
        next(it for it in wavegraph.catalog_names() if "cert-manager" in it)
    )
    (tmp_path / "Chart.yaml").write_text("{apiVersion: v2, name: widgets, version: 1.0.0}")
    assert "widgets" in wavegraph.learn_chart(tmp_path)


def test_a_graph_is_planned_and_judged():
    graph = wavegraph.Graph()
    operator = graph.add_phase("operator", "HelmRelease", provides="example.io/Widget")
    widgets = graph.add_phase("widgets", needs=["example.io/Widget"])
    assert (graph.plan().waves, graph.verdicts()) == ([[operator], [widgets]], [])
    graph.add_order("widgets", "operator")
    (verdict,) = graph.verdicts()
    assert (verdict.outcome, sorted(verdict.cycle)) == ("blocked", [operator, widgets])
    with pytest.raises(wavegraph.UnknownNameError):
        graph.add_need("absent", "example.io/Widget")
    with pytest.raises(wavegraph.UnknownNameError, match="Application"):
        graph.add_phase("web", "App")


def test_loading_can_fetch_first(tmp_path: Path) -> None:
    # A revision that looks like an option is refused before any program runs, so no network is used.
    application = """
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: app, namespace: argocd}
spec:
  source: {repoURL: "http://127.0.0.1/charts", chart: web, targetRevision: "--all;"}
  destination: {name: in-cluster, namespace: default}
"""
    [plain] = wavegraph.load({"app.yaml": application}, cache=tmp_path).blind_spots
    [fetched] = wavegraph.load({"app.yaml": application}, cache=tmp_path, fetch=True).blind_spots
    assert "`wavegraph fetch` would get it" in plain.reason
    assert "could not be fetched" in fetched.reason


def test_environments_are_judged_apart_and_take_inputs():
    code = """
variable "on" { type = bool }
resource "aws_eks_cluster" "main" {}
resource "aws_route" "a" { count = var.on && aws_eks_cluster.main.arn != "" ? 1 : 0 }
"""
    files = {
        "edge/main.tf": code,
        "edge/live.tfvars": "on = true",
        "edge/trial.tfvars": "on = false",
        "modules/spare/main.tf": 'resource "aws_vpc" "main" {}',
    }

    def verdicts(**reading):
        return {it.name: it.verdict for it in wavegraph.load(files, **reading).environments}

    assert verdicts() == {"live": "blocked", "trial": "comes-up"}
    assert verdicts(env="trial") == {"trial": "comes-up"}
    assert verdicts(env="trial", variables={"on": "true"}) == {"trial": "blocked"}
    assert verdicts(var_files="edge/live.tfvars", workspace="mine") == {"mine": "blocked"}
    platform = wavegraph.load(files, config={"version": 1, "pin": {"egde": 1}})
    assert platform.findings[0].environments == ["live"]
    assert wavegraph.Graph.from_json(platform.model.to_json()).to_json() == platform.model.to_json()
    assert [it.path for it in platform.skipped] == ["modules/spare"]
    assert (
        platform.warnings[0].message == "`egde` has no effect: no phase has this name; did you mean `edge`?"
    )


def test_pipelines_are_written_for_states_alone(tmp_path, cycle):
    network = tmp_path / "states/network"
    network.mkdir(parents=True)
    (network / "main.tf").write_text('resource "aws_vpc" "main" {}\n')
    platform = wavegraph.load(network.parent)
    assert "dir: network" in platform.atlantis_config()
    assert "tofu -chdir=./network apply" in platform.github_workflow()
    with pytest.raises(wavegraph.NothingFoundError, match="no Terraform state"):
        wavegraph.load(cycle).github_workflow()


def test_why_and_impact_take_a_resource(cycle):
    platform = wavegraph.load(cycle)
    supply = platform.why("ServiceMonitor").resource
    assert supply.name == "monitoring.coreos.com/ServiceMonitor"
    assert [platform.phase(it.phase).name for it in supply.providers] == ["monitoring"]
    assert (platform.phase(supply.users[0].phase).name, supply.users[0].outcome) == (
        "cert-manager",
        "blocked",
    )
    assert len(platform.impact("ServiceMonitor").stuck) == platform.causes[0].holds_up
    assert platform.why("monitoring").resource is None
