//! `fix` on seeded random platforms, judged by a reader and a simulation that share no code with it.

mod argocd;
mod flux;
mod objects;

use std::cell::Cell;
use std::collections::BTreeMap;

use objects::{Cluster, People};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::Value;
use wavegraph_testkit::Repo;

const CASES: u32 = 80;

const OPTIONS: [&str; 5] = [
    "--all",
    "--split-crds",
    "--fresh",
    "--minimize=waves",
    "--unlimited-retries",
];

/// How to read one engine's repository.
struct Engine {
    /// Every object that the engine would apply, by kind and name, without those that declare phases.
    render: fn(&Repo) -> BTreeMap<String, Value>,
    /// What comes up from nothing, given all the time and retries that it takes.
    come_up: fn(&Repo, People) -> Cluster,
}

fn without_annotations(mut objects: BTreeMap<String, Value>) -> BTreeMap<String, Value> {
    for object in objects.values_mut() {
        object["metadata"]
            .as_object_mut()
            .unwrap()
            .shift_remove("annotations");
    }
    objects
}

/// Makes both runs of a fix, and says whether they changed anything.
fn fix_harms_nothing(
    engine: &Engine,
    repo: &Repo,
    options: &[&str],
) -> Result<bool, TestCaseError> {
    let files = repo.snapshot();
    let rendered = without_annotations((engine.render)(repo));
    let (helped, alone) = (
        (engine.come_up)(repo, People::Help),
        (engine.come_up)(repo, People::Absent),
    );
    for _ in ["protect", "move"] {
        let output = repo
            .wavegraph(&[&["fix", "--write"], options].concat())
            .success();
        prop_assert_eq!(
            &without_annotations((engine.render)(repo)),
            &rendered,
            "{:?}",
            output
        );

        let now = (engine.come_up)(repo, People::Help);
        prop_assert!(
            helped.objects.is_subset(&now.objects),
            "{helped:?}\n{now:?}\n{output:?}"
        );
        prop_assert!(
            helped.running.is_subset(&now.running),
            "{helped:?}\n{now:?}\n{output:?}"
        );

        // A phase that needs a person anyway may now wait for one as a whole, apart from its pods.
        let now = (engine.come_up)(repo, People::Absent);
        prop_assert!(
            alone.running.is_subset(&now.running),
            "{alone:?}\n{now:?}\n{output:?}"
        );
        prop_assert!(
            alone.complete.is_subset(&now.complete),
            "{alone:?}\n{now:?}\n{output:?}"
        );
    }
    Ok(repo.snapshot() != files)
}

fn holds_for<P: std::fmt::Debug>(
    engine: &Engine,
    platforms: impl Strategy<Value = P>,
    write: fn(&P) -> Repo,
) {
    let config = Config {
        cases: CASES,
        rng_seed: RngSeed::Fixed(14),
        failure_persistence: None,
        ..Config::default()
    };
    let options = prop::sample::subsequence(OPTIONS.to_vec(), 0..=OPTIONS.len());
    let changed = Cell::new(0);
    let result = TestRunner::new(config).run(&(platforms, options), |(platform, options)| {
        changed.set(
            changed.get() + u32::from(fix_harms_nothing(engine, &write(&platform), &options)?),
        );
        Ok(())
    });
    result.unwrap_or_else(|failure| panic!("{failure}"));
    assert!(
        changed.get() >= CASES / 5,
        "only {} platforms were changed, which proves little",
        changed.get()
    );
}

#[test]
fn no_fix_changes_an_object_or_stops_what_came_up_under_flux() {
    holds_for(
        &Engine {
            render: flux::render,
            come_up: flux::come_up,
        },
        flux::platforms(),
        flux::write,
    );
}

#[test]
fn no_fix_changes_an_object_or_stops_what_came_up_under_argo_cd() {
    holds_for(
        &Engine {
            render: argocd::render,
            come_up: argocd::come_up,
        },
        argocd::platforms(),
        argocd::write,
    );
}
