//! Replays plans on a real, empty control plane, which judges the whole model: the planned order is
//! enough, and each need that is said to stop an apply really does.
//!
//! No pod runs there, so webhooks and aggregated APIs are left out.

mod random;
mod replay;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use fastrand::Rng;
use replay::Replay;
use serde_json::{Value, json};
use wavegraph_graph::ResourceKind;
use wavegraph_testkit::{Cluster, Output, private_network};

use crate::Loader;

const RANDOM_PLATFORMS: u64 = 24;

#[test]
fn random_platforms_come_up_as_planned() {
    private_network(|| {
        // Their names differ, so they can share control planes.
        let mut all = Replay::default();
        for seed in 0..RANDOM_PLATFORMS {
            let random = random::platform(seed);
            let platform = Loader::from_files(random.files).load().unwrap();
            let replay = Replay::of(&platform);
            let claimed = replay
                .claims
                .iter()
                .map(|claim| (claim.phase.clone(), claim.needed_name().to_owned()));
            assert_eq!(
                BTreeSet::from_iter(claimed),
                random.needs,
                "needs of platform {seed}"
            );
            assert_eq!(replay.waves.len(), random.waves, "waves of platform {seed}");
            all.merge(replay);
        }
        for kind in [
            ResourceKind::Api,
            ResourceKind::Namespace,
            ResourceKind::Object,
        ] {
            assert!(
                all.claims.iter().any(|claim| claim.resource.kind() == kind),
                "no need for an {kind:?}"
            );
        }
        rehearse(&all, "the random platforms");
    });
}

#[test]
fn the_examples_come_up_as_planned() {
    private_network(|| {
        let examples =
            fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples")).unwrap();
        let mut claims = 0;
        for example in examples
            .map(|entry| entry.unwrap().path())
            .filter(|path| path.is_dir())
        {
            let replay = Replay::of(&Loader::new(&example).load().unwrap());
            claims += replay.claims.len();
            if !replay.claims.is_empty() {
                rehearse(&replay, &example.display().to_string());
            }
        }
        assert!(claims > 0, "no example has a need to test");
    });
}

/// Takes three control planes at once, since most of the time goes to waiting.
fn rehearse(replay: &Replay, subject: &str) {
    let mut waves = replay.waves.clone();
    let mut rng = Rng::with_seed(1);
    waves.iter_mut().for_each(|wave| rng.shuffle(wave));
    // Between a shuffle and its mirror image, any two phases of a wave meet in both orders.
    let mirrored: Vec<Vec<_>> = waves
        .iter()
        .map(|wave| wave.iter().rev().cloned().collect())
        .collect();
    let start = || Cluster::start().inspect(|cluster| apply(cluster, &replay.given, subject));
    let Some(first) = start() else { return };
    std::thread::scope(|scope| {
        for order in [waves, mirrored] {
            scope.spawn(move || apply(&start().unwrap(), &order.concat().concat(), subject));
        }
        withhold_each_need(&first, replay, subject);
    });
}

/// The server checks an object's kind, then its namespace, then what it names. Supplying those one
/// sort at a time shows each need to be the one that stops the object.
fn withhold_each_need(cluster: &Cluster, replay: &Replay, subject: &str) {
    let objects = replay.waves.concat().concat();
    for (kind, supplier) in [
        (ResourceKind::Api, Some("CustomResourceDefinition")),
        (ResourceKind::Namespace, Some("Namespace")),
        (ResourceKind::Object, None),
    ] {
        for claim in replay
            .claims
            .iter()
            .filter(|claim| claim.resource.kind() == kind)
        {
            let name = claim.needed_name();
            let refusal = match kind {
                ResourceKind::Api => format!("no matches for kind \"{name}\""),
                ResourceKind::Namespace => format!("namespaces \"{name}\" not found"),
                _ => name.to_owned(),
            };
            let output = kubectl(
                cluster,
                &["create", "--dry-run=server"],
                std::slice::from_ref(&claim.user),
            );
            let is_refused = output.status != 0 && output.stderr.contains(&refusal);
            assert!(
                is_refused,
                "{subject}: {} does not need {}: {output:?}",
                claim.user, claim.resource
            );
        }
        if let Some(supplier) = supplier {
            let suppliers: Vec<_> = objects
                .iter()
                .filter(|object| object["kind"] == supplier)
                .cloned()
                .collect();
            apply(cluster, &suppliers, subject);
        }
    }
}

/// Applies objects in order, waiting as every engine does until a CRD is served.
fn apply(cluster: &Cluster, objects: &[Value], subject: &str) {
    let is_crd = |object: &Value| object["kind"] == "CustomResourceDefinition";
    let mut rest = objects;
    while !rest.is_empty() {
        // kubectl looks up every kind before it applies any object, so a kind must not share a batch
        // with a CRD for it that comes earlier.
        let defines = |crd: &Value, object: &Value| {
            is_crd(crd) && crd["spec"]["names"]["kind"] == object["kind"]
        };
        let end = (0..rest.len())
            .find(|&at| rest[..at].iter().any(|earlier| defines(earlier, &rest[at])));
        let (batch, later) = rest.split_at(end.unwrap_or(rest.len()));
        let output = kubectl(
            cluster,
            &["apply", "--server-side", "--force-conflicts"],
            batch,
        );
        assert!(
            output.status == 0,
            "{subject}: the server refused the planned order: {}",
            output.stderr
        );
        let crds: Vec<_> = batch
            .iter()
            .filter(|object| is_crd(object))
            .cloned()
            .collect();
        if !crds.is_empty() {
            kubectl(
                cluster,
                &["wait", "--for=condition=Established", "--timeout=3m"],
                &crds,
            )
            .success();
            // Discovery learns of a kind a moment later.
            let names: Vec<_> = crds
                .iter()
                .filter_map(|crd| crd["metadata"]["name"].as_str())
                .collect();
            assert!(
                (0..100).any(|_| cluster.kubectl(&["get", &names.join(",")]).status == 0),
                "{names:?}"
            );
        }
        rest = later;
    }
}

fn kubectl(cluster: &Cluster, arguments: &[&str], objects: &[Value]) -> Output {
    let list = json!({"apiVersion": "v1", "kind": "List", "items": objects});
    cluster.kubectl_with_input(&[arguments, &["--filename=-"]].concat(), &list.to_string())
}
