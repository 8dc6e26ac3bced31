//! `check`, `plan`, `why`, `impact` and the picture agree about who waits for whom, on random
//! repositories of each engine.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use wavegraph_core::{EdgeKind, Graph, Loader, Order, Outcome, Platform};

const PHASES: usize = 5;
const URL: &str = "https://git.example/platform.git";

/// One phase. Its links are numbers of other phases, and of namespaces.
#[derive(Clone, Debug)]
struct Spec {
    /// It counts only if it is an earlier phase.
    parent: usize,
    after: Option<usize>,
    awaits_children: bool,
    wave: u8,
    needs: Option<usize>,
    provides: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
enum Engine {
    Flux,
    ArgoCd,
    Declared,
}

fn specs() -> impl Strategy<Value = Vec<Spec>> {
    let spec = (
        0..2 * PHASES,
        prop::option::weighted(0.3, 0..PHASES),
        any::<bool>(),
        0..3u8,
        prop::option::weighted(0.6, 0..3usize),
        prop::option::weighted(0.5, 0..3usize),
    );
    let spec = spec.prop_map(
        |(parent, after, awaits_children, wave, needs, provides)| Spec {
            parent,
            after,
            awaits_children,
            wave,
            needs,
            provides,
        },
    );
    prop::collection::vec(spec, PHASES)
}

type Files = BTreeMap<String, String>;

fn add(files: &mut Files, path: String, object: Value) {
    files.insert(path, object.to_string());
}

fn kustomization(name: &str, path: &str, spec: Option<&Spec>) -> Value {
    let after = spec
        .and_then(|spec| spec.after)
        .map(|other| json!({"name": format!("p{other}")}));
    json!({
        "apiVersion": "kustomize.toolkit.fluxcd.io/v1", "kind": "Kustomization",
        "metadata": {"name": name, "namespace": "flux-system"},
        "spec": {
            "path": path, "interval": "10m", "wait": spec.is_some_and(|spec| spec.awaits_children),
            "sourceRef": {"kind": "GitRepository", "name": "flux-system"},
            "dependsOn": Vec::from_iter(after),
        },
    })
}

fn application(name: &str, path: &str, wave: u8) -> Value {
    json!({
        "apiVersion": "argoproj.io/v1alpha1", "kind": "Application",
        "metadata": {"name": name, "namespace": "argocd", "annotations": {"argocd.argoproj.io/sync-wave": wave.to_string()}},
        "spec": {
            "project": "default", "source": {"repoURL": URL, "path": path}, "syncPolicy": {"automated": {}},
            "destination": {"server": "https://kubernetes.default.svc", "namespace": "default"},
        },
    })
}

fn config_map(name: &str, namespace: &str, data: Value) -> Value {
    json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name, "namespace": namespace}, "data": data})
}

fn gitops_files(engine: Engine, specs: &[Spec]) -> Files {
    let mut files = Files::new();
    if let Engine::Flux = engine {
        let source = json!({
            "apiVersion": "source.toolkit.fluxcd.io/v1", "kind": "GitRepository",
            "metadata": {"name": "flux-system", "namespace": "flux-system"}, "spec": {"url": URL},
        });
        let sync = format!(
            "{source}\n---\n{}",
            kustomization("flux-system", "top", None)
        );
        files.insert("top/flux-system/gotk-sync.yaml".into(), sync);
    } else {
        let script = "hs = {status = obj.status.health.status}\nif obj.status.sync.status ~= 'Synced' then hs.status = 'Progressing' end\nreturn hs";
        let settings = config_map(
            "argocd-cm",
            "argocd",
            json!({"resource.customizations.health.argoproj.io_Application": script}),
        );
        files.insert(
            "root.yaml".into(),
            format!("{}\n---\n{settings}", application("root", "top", 0)),
        );
    }
    for (number, spec) in specs.iter().enumerate() {
        let name = format!("p{number}");
        let holder = if spec.parent < number {
            format!("p{}", spec.parent)
        } else {
            "top".into()
        };
        let declaration = match engine {
            Engine::Flux => kustomization(&name, &name, Some(spec)),
            _ => application(&name, &name, spec.wave),
        };
        add(&mut files, format!("{holder}/{name}.yaml"), declaration);
        let namespace = spec.needs.map_or("default".into(), |it| format!("n{it}"));
        add(
            &mut files,
            format!("{name}/user.yaml"),
            config_map(&name, &namespace, json!({})),
        );
        if let Some(provided) = spec.provides {
            let namespace = json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": format!("n{provided}")}});
            add(&mut files, format!("{name}/namespace.yaml"), namespace);
        }
    }
    files
}

fn declared_files(specs: &[Spec]) -> Files {
    let namespace = |number| format!("Namespace/n{number}");
    let phase = |(number, spec): (usize, &Spec)| {
        json!({
            "name": format!("p{number}"),
            "after": Vec::from_iter(spec.after.map(|other| format!("p{other}"))),
            "needs": Vec::from_iter(spec.needs.map(namespace)),
            "provides": Vec::from_iter(spec.provides.map(namespace)),
        })
    };
    let phases: Vec<Value> = specs.iter().enumerate().map(phase).collect();
    Files::from([(
        "wavegraph.yaml".into(),
        json!({"version": 1, "phases": phases}).to_string(),
    )])
}

fn load(engine: Engine, specs: &[Spec]) -> Platform {
    let files = match engine {
        Engine::Declared => declared_files(specs),
        _ => gitops_files(engine, specs),
    };
    let platform = Loader::from_files(files).load().unwrap();
    assert!(platform.phases().len() >= PHASES && platform.blind_spots().is_empty());
    platform
}

/// The ids of a phase that comes first and of one that waits for it.
type Pair = (String, String);

/// What each command says.
struct Answers {
    is_blocked: bool,
    /// Each wait of `why`, with whether no other phase could stand in.
    why: Vec<(Pair, bool)>,
    impact: BTreeSet<Pair>,
    planned: BTreeSet<Pair>,
    drawn: BTreeMap<Pair, Value>,
    column: BTreeMap<String, u64>,
}

impl Answers {
    fn of(platform: &Platform) -> Answers {
        let needs = platform.graph().needs();
        let has_one_provider = |need: &String| {
            needs
                .iter()
                .any(|it| it.resource.to_string() == *need && it.providers.len() == 1)
        };
        let mut why = Vec::new();
        let mut impact = BTreeSet::new();
        for phase in platform.phases() {
            let reasons = platform.why(&phase.id).unwrap();
            for wait in reasons
                .waits
                .into_iter()
                .filter(|wait| wait.to != wait.from)
            {
                let is_certain = wait.need.as_ref().is_none_or(has_one_provider);
                why.push(((wait.to, wait.from), is_certain));
            }
            let stuck = platform.impact(&phase.id).unwrap().stuck;
            impact.extend(stuck.into_iter().map(|wait| (phase.id.clone(), wait.from)));
        }
        let picture = platform.picture(Order::Today, None).unwrap().to_json();
        let picture: Value = serde_json::from_str(&picture).unwrap();
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        let list = |key: &str| picture[key].as_array().unwrap().iter();
        Answers {
            is_blocked: platform
                .findings()
                .iter()
                .any(|it| it.outcome == Outcome::Blocked),
            why,
            impact,
            planned: platform
                .plan()
                .edges()
                .into_iter()
                .map(|(first, then)| (first.into(), then.into()))
                .collect(),
            drawn: list("edges")
                .map(|edge| ((text(&edge["from"]), text(&edge["to"])), edge.clone()))
                .collect(),
            column: list("phases")
                .map(|card| (text(&card["id"]), card["column"].as_u64().unwrap()))
                .collect(),
        }
    }

    /// Whether the waits of `why` lead from one phase to another.
    fn leads(&self, start: &str, end: &str) -> bool {
        let mut reached = BTreeSet::from([start]);
        for _ in 0..=PHASES {
            for ((first, then), _) in &self.why {
                if reached.contains(first.as_str()) {
                    reached.insert(then);
                }
            }
        }
        reached.contains(end)
    }
}

fn pairs_of(graph: &Graph, keep: impl Fn(&wavegraph_core::Edge) -> bool) -> BTreeSet<Pair> {
    let id = |phase| graph.get(phase).unwrap().id.clone();
    graph
        .edges()
        .iter()
        .filter(|edge| keep(edge))
        .map(|edge| (id(edge.first), id(edge.then)))
        .collect()
}

fn assert_cycles_agree(engine: Engine, platform: &Platform, answers: &Answers) {
    let plan = platform.plan();
    let blocking = pairs_of(platform.graph(), |edge| {
        edge.outcome == Some(Outcome::Blocked)
    });
    assert_eq!(answers.is_blocked, !platform.graph().verdicts().is_empty());
    assert_eq!(answers.is_blocked, !blocking.is_empty());
    match engine {
        // A plan is free to change waves, so it need not see the cycle that wrong waves make.
        Engine::ArgoCd => assert!(answers.is_blocked || plan.cycles.is_empty()),
        _ => assert_eq!(answers.is_blocked, !plan.cycles.is_empty()),
    }
    for (pair, edge) in &answers.drawn {
        assert!(
            edge["cycle"] == false || blocking.contains(pair),
            "{pair:?}"
        );
    }
}

fn assert_waits_agree(platform: &Platform, answers: &Answers) {
    let edges = pairs_of(platform.graph(), |_| true);
    for (pair @ (first, then), is_certain) in &answers.why {
        assert!(
            edges.contains(pair) && answers.drawn.contains_key(pair),
            "{pair:?}"
        );
        assert!(
            answers.planned.contains(pair) || answers.leads(then, first),
            "{pair:?} is not planned"
        );
        assert!(
            !is_certain || answers.impact.contains(pair),
            "{pair:?} has no impact"
        );
    }
    for pair in &answers.planned {
        assert!(
            answers.why.iter().any(|(told, _)| told == pair),
            "{pair:?} has no reason"
        );
    }
    for (lost, stuck) in &answers.impact {
        let chain = platform.chain(stuck, lost).unwrap().waits;
        assert_eq!((&chain[0].from, &chain[chain.len() - 1].to), (stuck, lost));
    }
}

fn assert_enforcement_agrees(platform: &Platform, answers: &Answers) {
    for finding in platform
        .findings()
        .iter()
        .filter(|it| it.rule == "namespace-order")
    {
        if let (Some(phase), [provider]) = (&finding.phase, finding.providers.as_slice())
            && phase != provider
        {
            assert_eq!(
                answers.drawn[&(provider.clone(), phase.clone())]["kind"],
                "unenforced"
            );
        }
    }
    if answers.is_blocked {
        return;
    }
    let mut enforced = pairs_of(platform.graph(), |edge| edge.kind != EdgeKind::Need);
    for phase in platform.phases() {
        let held_behind = platform.why(&phase.id).unwrap().held_behind;
        enforced.extend(
            held_behind
                .into_iter()
                .map(|first| (first, phase.id.clone())),
        );
    }
    for pair @ (first, then) in &enforced {
        assert!(answers.column[first] < answers.column[then], "{pair:?}");
        assert!(answers.impact.contains(pair), "{pair:?}");
    }
}

fn assert_saved_graph_agrees(platform: &Platform) {
    let saved = platform.graph().to_json();
    let graph = Graph::from_json(&saved).unwrap();
    assert_eq!(graph.to_json(), saved);
    assert_eq!(graph.plan().to_json(), platform.plan().to_json());
    assert_eq!(graph.assumptions(), platform.assumptions());
    for (phase, &id) in graph.phases().iter().zip(graph.phase_ids()) {
        assert_eq!(
            graph.why(id).unwrap().to_json(),
            platform.why(&phase.id).unwrap().to_json()
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(15), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_command_agrees_about_who_waits_for_whom(
        engine in prop::sample::select(vec![Engine::Flux, Engine::ArgoCd, Engine::Declared]),
        specs in specs(),
    ) {
        let platform = load(engine, &specs);
        let answers = Answers::of(&platform);
        assert_cycles_agree(engine, &platform, &answers);
        assert_waits_agree(&platform, &answers);
        assert_enforcement_agrees(&platform, &answers);
        assert_saved_graph_agrees(&platform);
    }
}
