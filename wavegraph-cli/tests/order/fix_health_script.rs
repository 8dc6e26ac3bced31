//! The health check that `fix` writes, run by a real Lua.

use wavegraph_testkit::{Repo, tool};

use crate::fix_gates::racing;
use crate::platform::{fix, ungated};

fn written_script() -> String {
    let repo = racing(ungated());
    fix(&repo, &[]);
    let settings: serde_json::Value =
        serde_yaml::from_str(&repo.read("apps/argocd-cm.yaml")).unwrap();
    settings["data"]["resource.customizations.health.argoproj.io_Application"]
        .as_str()
        .unwrap()
        .to_owned()
}

const SYNCED: &str = "sync = {status = 'Synced'}";
const OUT_OF_SYNC: &str = "sync = {status = 'OutOfSync'}";
const HEALTHY: &str = "health = {status = 'Healthy'}";
const SUCCEEDED: &str =
    "operationState = {phase = 'Succeeded', finishedAt = '2026-01-01T10:00:00Z'}";

/// The fields of a child's status, and what its parent's wave must make of them.
const ANSWERS: &[(&[&str], &str)] = &[
    (&[], "Progressing"),
    (&[SYNCED], "Progressing"),
    (&[SYNCED, HEALTHY], "Healthy"),
    (
        &[SYNCED, "health = {status = 'Progressing'}"],
        "Progressing",
    ),
    (&[SYNCED, "health = {status = 'Degraded'}"], "Degraded"),
    (&[SYNCED, "health = {status = 'Suspended'}"], "Healthy"),
    // Between two of its own waves, and while it retries for something that is on its way.
    (
        &[OUT_OF_SYNC, HEALTHY, "operationState = {phase = 'Running'}"],
        "Progressing",
    ),
    (
        &[
            OUT_OF_SYNC,
            HEALTHY,
            "operationState = {phase = 'Running', retryCount = 4}",
        ],
        "Progressing",
    ),
    // After a bad commit.
    (
        &[
            "sync = {status = 'Unknown'}",
            HEALTHY,
            "conditions = {{type = 'ComparisonError'}}",
        ],
        "Degraded",
    ),
    (
        &["conditions = {{type = 'InvalidSpecError', message = 'no such project'}}"],
        "Degraded",
    ),
    (
        &[
            OUT_OF_SYNC,
            HEALTHY,
            "conditions = {{type = 'SharedResourceWarning'}, {type = 'SyncError'}}",
        ],
        "Degraded",
    ),
    (
        &[OUT_OF_SYNC, HEALTHY, "operationState = {phase = 'Failed'}"],
        "Degraded",
    ),
    (
        &[
            OUT_OF_SYNC,
            HEALTHY,
            "operationState = {phase = 'Running', retryCount = 10}",
        ],
        "Degraded",
    ),
    // After a revert, which needs no new sync.
    (
        &[SYNCED, HEALTHY, "operationState = {phase = 'Failed'}"],
        "Healthy",
    ),
    (
        &[
            SYNCED,
            HEALTHY,
            "conditions = {{type = 'OrphanedResourceWarning'}}",
        ],
        "Healthy",
    ),
    // Drift, with health from before the sync ended and from after.
    (
        &[
            OUT_OF_SYNC,
            HEALTHY,
            SUCCEEDED,
            "reconciledAt = '2026-01-01T09:59:58Z'",
        ],
        "Progressing",
    ),
    (
        &[
            OUT_OF_SYNC,
            HEALTHY,
            SUCCEEDED,
            "reconciledAt = '2026-01-01T10:00:02Z'",
        ],
        "Healthy",
    ),
];

#[test]
fn it_waits_for_a_sync_fails_on_a_bad_commit_and_lets_drift_pass() {
    let Some(lua) = tool("lua") else { return };
    let repo = Repo::new([("health.lua", written_script())]);
    let statuses = ANSWERS
        .iter()
        .map(|(fields, answer)| (format!("{{{}}}", fields.join(", ")), *answer));
    for (status, answer) in statuses.chain([("nil".to_owned(), "Progressing")]) {
        // Argo CD runs Lua 5.1, and by default opens no string library.
        let program = format!(
            "local script = assert(loadfile('health.lua'))
            getmetatable('').__index = nil
            setfenv(script, {{ipairs = ipairs, obj = {{status = {status}}}}})
            io.write(script().status)"
        );
        assert_eq!(
            repo.run(&lua, &["-e", &program]).success().stdout,
            answer,
            "{status}"
        );
    }
}

#[test]
fn a_script_is_replaced_only_if_it_merely_passes_health_on() {
    let is_replaced = |script: &str| {
        let repo = racing(ungated());
        let key = "resource.customizations.health.argoproj.io_Application";
        let settings = format!("{}  {key}: {script:?}\n", repo.read("apps/argocd-cm.yaml"));
        repo.write("apps/argocd-cm.yaml", settings);
        // With an earlier wave, the provider looks healthy before it has applied its CRD.
        let early = "apiVersion: v1\nkind: Secret\nmetadata: {name: early, annotations: {argocd.argoproj.io/sync-wave: '-1'}}";
        repo.write("manifests/queues/early.yaml", early);
        repo.wavegraph(&["fix", "--write"]).success();
        !repo.read("apps/argocd-cm.yaml").contains(script)
    };
    assert!(is_replaced("return obj.status.health"));
    assert!(!is_replaced(
        "if obj.metadata.labels.hurry then return {status = 'Healthy'} end return obj.status.health"
    ));
    assert!(!is_replaced("return require('os').time()"));
}
