//! Random apps of apps, and what Argo CD makes of them.

use std::collections::BTreeMap;

use proptest::prelude::*;
use serde_json::{Value, json};
use wavegraph_testkit::Repo;

use crate::objects::*;

const WAVE: &str = "argocd.argoproj.io/sync-wave";
const HEALTH_KEY: &str = "resource.customizations.health.argoproj.io_Application";
const SCRIPT: &str = "if obj.status and obj.status.sync.status == 'Synced' then return obj.status.health end\n\
    return {status = 'Progressing'}\n";

#[derive(Clone, Debug)]
pub struct Child {
    wave: i64,
    is_manual: bool,
    /// It is followed by an Application whose path does not exist.
    has_broken_neighbour: bool,
    uses: Vec<usize>,
    app: Reads,
    /// A patch changes its CRD, so that only its resources can move.
    is_patched: bool,
}

#[derive(Clone, Debug)]
pub struct Platform {
    is_gated: bool,
    children: Vec<Child>,
}

pub fn platforms() -> impl Strategy<Value = Platform> {
    let rarely = || prop::bool::weighted(0.06);
    let child = (
        0..4i64,
        rarely(),
        rarely(),
        some_phases(),
        reads(),
        any::<bool>(),
    )
        .prop_map(
            |(wave, is_manual, has_broken_neighbour, uses, app, is_patched)| Child {
                wave,
                is_manual,
                has_broken_neighbour,
                uses,
                app,
                is_patched,
            },
        );
    (any::<bool>(), prop::collection::vec(child, PHASES))
        .prop_map(|(is_gated, children)| Platform { is_gated, children })
}

fn application(name: &str, path: &str, wave: i64) -> Value {
    let spec = json!({
        "project": "default",
        "source": {"repoURL": "https://git.example/platform.git", "path": path},
        "destination": {"server": "https://kubernetes.default.svc", "namespace": "default"},
        "syncPolicy": {"automated": {"prune": true}},
    });
    let mut application = object("argoproj.io/v1alpha1", "Application", name, "argocd", spec);
    application["metadata"]["annotations"] = json!({WAVE: wave.to_string()});
    application
}

pub fn write(platform: &Platform) -> Repo {
    let repo = Repo::new([("root.yaml", to_yaml(&[application("root", "apps", 0)]))]);
    let metadata = json!({"name": "argocd-cm", "namespace": "argocd"});
    let data = if platform.is_gated {
        json!({HEALTH_KEY: SCRIPT})
    } else {
        json!({"url": "https://argocd.example"})
    };
    let mut declarations =
        vec![json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": data})];
    for (number, child) in platform.children.iter().enumerate() {
        let (name, path) = (
            format!("child-{number}"),
            format!("manifests/child-{number}"),
        );
        let mut objects = vec![crd(number), secret(number), deployment(&name, child.app)];
        objects.extend(
            child
                .uses
                .iter()
                .map(|&kind| resource(kind, &name, "small")),
        );
        repo.write(format!("{path}/all.yaml"), to_yaml(&objects));
        if child.is_patched {
            let patch = "- {op: add, path: /spec/names/categories, value: [shop]}";
            let patches = json!([{"target": {"kind": "CustomResourceDefinition"}, "patch": patch}]);
            repo.write(
                format!("{path}/kustomization.yaml"),
                to_yaml(&[json!({"resources": ["all.yaml"], "patches": patches})]),
            );
        }
        let mut declaration = application(&name, &path, child.wave);
        if child.is_manual {
            declaration["spec"]["syncPolicy"] = json!({});
        }
        declarations.push(declaration);
        if child.has_broken_neighbour {
            declarations.push(application(
                &format!("broken-{number}"),
                "manifests/retired",
                child.wave,
            ));
        }
    }
    repo.write("apps/all.yaml", to_yaml(&declarations));
    repo
}

fn wave(object: &Value) -> i64 {
    object["metadata"]["annotations"][WAVE]
        .as_str()
        .map_or(0, |wave| wave.parse().unwrap())
}

/// An Application's objects, or `None` if its path is missing.
fn build(repo: &Repo, application: &Value) -> Option<Vec<Value>> {
    let path = application["spec"]["source"]["path"].as_str().unwrap();
    let mut objects = repo
        .path()
        .join(path)
        .exists()
        .then(|| parse(&text_in(repo, path)))?;
    if repo.path().join(path).join("kustomization.yaml").exists() {
        for crd in objects
            .iter_mut()
            .filter(|object| object["kind"] == "CustomResourceDefinition")
        {
            crd["spec"]["names"]["categories"] = json!(["shop"]);
        }
    }
    Some(objects)
}

fn applications(repo: &Repo) -> Vec<Value> {
    let mut declared = parse(&repo.read("apps/all.yaml"));
    declared.retain(|object| object["kind"] == "Application");
    declared.sort_by_key(wave);
    declared
}

pub fn render(repo: &Repo) -> BTreeMap<String, Value> {
    let objects = applications(repo)
        .into_iter()
        .filter_map(|application| build(repo, &application))
        .flatten();
    objects.map(|object| (title(&object), object)).collect()
}

/// Tries one sync, and says whether the Application is then synced and healthy.
fn sync(cluster: &mut Cluster, application: &Value, objects: &[Value], people: People) -> bool {
    let mut with_own_kinds = cluster.clone();
    with_own_kinds.objects.extend(objects.iter().map(title));
    let is_started =
        application["spec"]["syncPolicy"]["automated"].is_object() || people == People::Help;
    is_started
        && objects.iter().all(|object| with_own_kinds.accepts(object))
        && cluster.apply_all(objects, people)
}

pub fn come_up(repo: &Repo, people: People) -> Cluster {
    let is_gated = repo.read("apps/all.yaml").contains(HEALTH_KEY);
    let children: Vec<_> = applications(repo)
        .into_iter()
        .map(|child| (build(repo, &child), child))
        .collect();
    let mut cluster = Cluster::default();
    loop {
        let before = cluster.clone();
        for wave in children.chunk_by(|(_, one), (_, other)| wave(one) == wave(other)) {
            for (objects, child) in wave {
                if objects
                    .as_ref()
                    .is_some_and(|objects| sync(&mut cluster, child, objects, people))
                {
                    cluster.complete.insert(title(child));
                }
            }
            if is_gated
                && !wave
                    .iter()
                    .all(|(_, child)| cluster.complete.contains(&title(child)))
            {
                break;
            }
        }
        if cluster == before {
            return cluster;
        }
    }
}
