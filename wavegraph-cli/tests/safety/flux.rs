//! Random Flux platforms, and what kustomize-controller and helm-controller make of them.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use serde_json::{Value, json};
use wavegraph_testkit::Repo;

use crate::objects::*;

#[derive(Clone, Debug)]
pub struct Unit {
    waits: bool,
    depends_on: Vec<usize>,
    is_suspended: bool,
    /// What the operator in its chart reads. The chart defines the unit's kind.
    operator: Reads,
    /// It has a second release, which depends on one that does not exist.
    has_blocked_release: bool,
    uses: Vec<usize>,
    app: Reads,
    /// The root patches in the size of its resources.
    is_patched: bool,
}

pub fn platforms() -> impl Strategy<Value = Vec<Unit>> {
    let rarely = || prop::bool::weighted(0.12);
    let depends_on = prop_oneof![2 => Just(Vec::new()), 1 => some_phases()];
    let parts = (
        any::<bool>(),
        depends_on,
        rarely(),
        reads(),
        rarely(),
        some_phases(),
        reads(),
        any::<bool>(),
    );
    let unit = parts.prop_map(
        |(
            waits,
            depends_on,
            is_suspended,
            operator,
            has_blocked_release,
            uses,
            app,
            is_patched,
        )| Unit {
            waits,
            depends_on,
            is_suspended,
            operator,
            has_blocked_release,
            uses,
            app,
            is_patched,
        },
    );
    prop::collection::vec(unit, PHASES)
}

fn source() -> Value {
    json!({"kind": "GitRepository", "name": "flux-system", "namespace": "flux-system"})
}

fn kustomization(name: &str, path: &str) -> Value {
    let spec = json!({"interval": "1h", "path": path, "prune": true, "sourceRef": source()});
    object(
        "kustomize.toolkit.fluxcd.io/v1",
        "Kustomization",
        name,
        "flux-system",
        spec,
    )
}

fn add_release(repo: &Repo, name: &str, objects: &[Value]) -> Value {
    repo.write(
        format!("charts/{name}/Chart.yaml"),
        format!("apiVersion: v2\nname: {name}\nversion: 1.0.0\n"),
    );
    repo.write(
        format!("charts/{name}/templates/all.yaml"),
        to_yaml(objects),
    );
    let spec =
        json!({"chart": {"spec": {"chart": format!("./charts/{name}"), "sourceRef": source()}}});
    object(
        "helm.toolkit.fluxcd.io/v2",
        "HelmRelease",
        name,
        "default",
        spec,
    )
}

#[expect(clippy::ptr_arg, reason = "the strategy's value")]
pub fn write(units: &Vec<Unit>) -> Repo {
    let repo = Repo::empty();
    let (mut declarations, mut patches) = (Vec::new(), Vec::new());
    for (number, unit) in units.iter().enumerate() {
        let (name, operator) = (format!("unit-{number}"), format!("operator-{number}"));
        let mut objects = vec![
            secret(number),
            deployment(&format!("app-{number}"), unit.app),
        ];
        objects.push(add_release(
            &repo,
            &operator,
            &[crd(number), deployment(&operator, unit.operator)],
        ));
        objects.extend(
            unit.uses
                .iter()
                .map(|&kind| resource(kind, &name, "${SIZE:=small}")),
        );
        if unit.has_blocked_release {
            let mut blocked = add_release(&repo, &format!("blocked-{number}"), &[]);
            blocked["spec"]["dependsOn"] = json!([{"name": "retired"}]);
            objects.push(blocked);
        }
        repo.write(format!("units/{name}/all.yaml"), to_yaml(&objects));

        let mut declaration = kustomization(&name, &format!("./units/{name}"));
        declaration["spec"]["wait"] = json!(unit.waits);
        declaration["spec"]["suspend"] = json!(unit.is_suspended);
        declaration["spec"]["postBuild"] = json!({"substitute": {"TEAM": "shop"}});
        for earlier in unit.depends_on.iter().filter(|&&other| other < number) {
            declaration["spec"]["dependsOn"] = json!([{"name": format!("unit-{earlier}")}]);
        }
        declarations.push(declaration);
        if unit.is_patched {
            let patch = "- {op: add, path: /spec/postBuild/substitute/SIZE, value: large}";
            patches
                .push(json!({"target": {"kind": "Kustomization", "name": name}, "patch": patch}));
        }
    }
    let url = json!({"url": "https://git.example/fleet.git"});
    let git = object(
        "source.toolkit.fluxcd.io/v1",
        "GitRepository",
        "flux-system",
        "flux-system",
        url,
    );
    repo.write(
        "cluster/flux-system/gotk-sync.yaml",
        to_yaml(&[git, kustomization("flux-system", "./cluster")]),
    );
    repo.write("cluster/sync.yaml", to_yaml(&declarations));
    let index =
        json!({"resources": ["flux-system/gotk-sync.yaml", "sync.yaml"], "patches": patches});
    repo.write("cluster/kustomization.yaml", to_yaml(&[index]));
    repo
}

/// Each Kustomization below the root, with the objects that it builds.
fn read(repo: &Repo) -> Vec<(Value, Vec<Value>)> {
    let index = parse(&repo.read("cluster/kustomization.yaml")).remove(0);
    let build = |unit: Value| {
        let is_patched = index["patches"]
            .as_array()
            .unwrap()
            .iter()
            .any(|patch| patch["target"]["name"] == name(&unit));
        let variables = &unit["spec"]["postBuild"]["substitute"];
        let size = if is_patched {
            "large"
        } else {
            variables["SIZE"].as_str().unwrap_or("small")
        };
        let text = text_in(repo, unit["spec"]["path"].as_str().unwrap());
        let objects = parse(&if variables.is_null() {
            text
        } else {
            text.replace("${SIZE:=small}", size)
        });
        (unit, objects)
    };
    parse(&repo.read("cluster/sync.yaml"))
        .into_iter()
        .map(build)
        .collect()
}

fn chart(repo: &Repo, release: &Value) -> Vec<Value> {
    parse(&text_in(
        repo,
        &format!("charts/{}/templates", name(release)),
    ))
}

pub fn render(repo: &Repo) -> BTreeMap<String, Value> {
    let objects = read(repo).into_iter().flat_map(|(_, objects)| objects);
    let unfolded = objects.flat_map(|object| {
        if object["kind"] == "HelmRelease" {
            chart(repo, &object)
        } else {
            vec![object]
        }
    });
    unfolded.map(|object| (title(&object), object)).collect()
}

/// Whether all that a list of references names is ready. `kind` is for entries that give none.
fn all_ready(references: &Value, kind: &str, ready: &BTreeSet<String>) -> bool {
    references.as_array().into_iter().flatten().all(|entry| {
        ready.contains(&format!(
            "{}/{}",
            entry["kind"].as_str().unwrap_or(kind),
            entry["name"].as_str().unwrap()
        ))
    })
}

pub fn come_up(repo: &Repo, people: People) -> Cluster {
    let units = read(repo);
    let (mut cluster, mut ready) = (Cluster::default(), BTreeSet::new());
    loop {
        let before = (cluster.clone(), ready.len());
        for (unit, objects) in &units {
            let spec = &unit["spec"];
            let is_suspended = spec["suspend"] == true && people == People::Absent;
            // One refused object keeps the whole stage out.
            let is_accepted = objects.iter().all(|object| cluster.accepts(object));
            if is_suspended
                || !all_ready(&spec["dependsOn"], "Kustomization", &ready)
                || !is_accepted
            {
                continue;
            }
            for object in objects {
                let mut is_ready = cluster.apply(object, people);
                if object["kind"] == "HelmRelease" {
                    is_ready = all_ready(&object["spec"]["dependsOn"], "HelmRelease", &ready)
                        && cluster.apply_all(&chart(repo, object), people);
                }
                ready.extend(is_ready.then(|| title(object)));
            }
            let is_complete = objects.iter().all(|object| ready.contains(&title(object)));
            cluster.complete.extend(is_complete.then(|| title(unit)));
            if if spec["wait"] == true {
                is_complete
            } else {
                all_ready(&spec["healthChecks"], "", &ready)
            } {
                ready.insert(title(unit));
            }
        }
        if before == (cluster.clone(), ready.len()) {
            return cluster;
        }
    }
}
