//! What health scripts make a wave wait for, and what `ignore-healthcheck` changes.

use wavegraph_testkit::{Repo, tool};

use crate::fixtures::*;

const KEY: &str = "resource.customizations.health.argoproj.io_Application";

/// `maker` applies its CRD in a second wave, so only a script that waits for its sync orders `user`.
fn late_crd(settings: String) -> Repo {
    let repo = user_and_maker(2, 1, settings);
    repo.write("maker/all.yaml", config_map("first") + &in_wave(crd(), 1));
    repo
}

fn faults(script: &str) -> Vec<String> {
    late_crd(health_check(script)).check(&[]).faults()
}

fn is_racing(script: &str) -> bool {
    !late_crd(health_check(script))
        .check(&[])
        .find("race crd-order user")
        .is_empty()
}

/// Scripts whose words mislead, and whether they hold a child that is healthy between two waves.
const MISLEADING: &[(&str, bool)] = &[
    ("if obj.spec.syncPolicy and obj.status then return obj.status.health end", false),
    ("--[[ obj.status.sync.status\n== 'Synced' ]] return obj.status and obj.status.health", false),
    ("local s = obj.status return s and {status = s.health.status, message = s.sync.status}", false),
    ("local s = obj.status if s and s.sync.status ~= nil then return s.health end", false),
    ("local s = obj['status'] if s and s['sync']['status'] == 'Synced' then return s['health'] end", true),
    ("local note = '--' if obj.status and obj.status.sync.status ~= 'OutOfSync' then return obj.status.health end", true),
    (
        "local function at(t, ...) for _, k in ipairs({...}) do t = t and t[k] end return t end
        if at(obj, 'status', 'operationState', 'phase') == 'Succeeded' then return at(obj, 'status', 'health') end",
        true,
    ),
];

#[test]
fn a_script_is_judged_by_what_it_returns() {
    for &(script, holds) in MISLEADING {
        assert_eq!(is_racing(script), !holds, "{script}");
    }
}

#[test]
fn a_real_lua_gives_the_same_answers() {
    let Some(lua) = tool("lua") else { return };
    for &(script, _) in MISLEADING {
        let repo = Repo::new([("health.lua", script)]);
        let program = "obj = {spec = {syncPolicy = {}}, status = {
                sync = {status = 'OutOfSync'}, health = {status = 'Healthy'}, operationState = {phase = 'Running'}}}
            io.write((dofile('health.lua') or {}).status or 'nothing')";
        let passes = repo.run(&lua, &["-e", program]).success().stdout == "Healthy";
        assert_eq!(is_racing(script), passes, "{script}");
    }
}

#[test]
fn a_script_that_is_healthy_at_first_orders_nothing() {
    for script in [
        "return {status = 'Healthy'}",
        "if obj.status == nil then return {status = 'Healthy'} end return obj.status.health",
    ] {
        let repo = user_and_maker(2, 1, health_check(script));
        repo.check(&[])
            .has("race crd-order user")
            .has("inert-order root");
        repo.wavegraph(&["check", "-v"])
            .says("says Healthy before they are");
    }
}

#[test]
fn a_script_may_tell_children_apart() {
    let script =
        format!("if obj.metadata.labels.hurry then return {{status = 'Healthy'}} end\n{SOUND}");
    let repo = late_crd(health_check(&script));
    repo.check(&[]).clean();
    repo.replace(
        "root/all.yaml",
        "  name: maker\n",
        "  name: maker\n  labels: {hurry: 'yes'}\n",
    );
    assert_eq!(repo.check(&[]).faults(), ["race crd-order user"]);
}

#[test]
fn a_script_may_wait_for_the_sync_alone() {
    let synced =
        "return {status = obj.status.sync.status == 'Synced' and 'Healthy' or 'Progressing'}";
    assert!(faults(synced).is_empty());

    let starved = |script| {
        let repo = late_crd(health_check(script));
        repo.write(
            "maker/web.yaml",
            in_wave(workload("StatefulSet", "web", &reading("tuning")), 1),
        );
        repo.write(
            "user/tuning.yaml",
            with(config_map("tuning"), "namespace: maker"),
        );
        repo.check(&[]).faults()
    };
    assert_eq!(starved(SOUND), ["blocked object-order maker"]);
    assert_eq!(starved(synced), ["heals object-order maker"]);
}

#[test]
fn a_script_that_waits_for_the_operation_waits_for_its_hooks() {
    let with_hook = |script| {
        let repo = user_and_maker(2, 1, health_check(script));
        repo.write(
            "maker/all.yaml",
            config_map("first") + &annotated(crd(), "hook", "PostSync"),
        );
        repo.check(&[]).faults()
    };
    assert_eq!(with_hook(SOUND), ["race crd-order user"]);
    assert!(
        with_hook(
            "if obj.status.operationState.phase == 'Succeeded' then return obj.status.health end"
        )
        .is_empty()
    );
}

#[test]
fn a_script_may_wait_while_a_sync_is_requested() {
    assert!(faults("if obj.operation == nil then return obj.status.health end").is_empty());
}

#[test]
fn a_script_that_never_says_healthy_stops_the_parent() {
    for (script, cause) in [
        (
            "if obj.status != nil then return obj.status.health end",
            "does not parse (line 1",
        ),
        (
            "hs = {status = obj.status.health.status}",
            "returns no table",
        ),
        ("return {status = obj.status.sync.status}", "says `Synced`"),
        (
            "return {status = string.format('%s', obj.status.health.status)}",
            "fails (line 1",
        ),
        (
            "return {status = obj.status.health.status:sub(1)}",
            "fails (line 1",
        ),
    ] {
        let repo = late_crd(health_check(script));
        assert_eq!(
            repo.check(&[]).faults(),
            ["blocked render-failure root"],
            "{script}"
        );
        repo.wavegraph(&["check"])
            .says(cause)
            .says("--> root/all.yaml:");
    }
    // Nothing waits for the last wave.
    let repo = platform(&[
        ("root", &[app("user"), health_check("return")]),
        ("user", &[]),
    ]);
    repo.check(&[]).clean();
}

#[test]
fn the_string_library_comes_with_use_open_libs() {
    let script = format!("if not obj.metadata.name:match('^%l+$') then return end\n{SOUND}");
    let switch = "  resource.customizations.useOpenLibs.argoproj.io_Application: 'true'\n";
    late_crd(health_check(&script) + switch).check(&[]).clean();
    let older = format!(
        "argoproj.io/Application:\n  health.lua.useOpenLibs: true\n  health.lua: {script:?}"
    );
    late_crd(settings("resource.customizations", &older))
        .check(&[])
        .clean();
}

#[test]
fn syntax_that_argo_cd_adds_to_lua_is_understood() {
    assert!(faults(&format!("goto start;; do return end ::start:: {SOUND}")).is_empty());
}

#[test]
fn a_script_that_cannot_be_judged_is_a_blind_spot_and_no_fault() {
    let open = "  resource.customizations.useOpenLibs.argoproj.io_Application: 'true'\n";
    for (script, reason) in [
        ("while true do end", "a million steps"),
        (
            "while true do pcall(function() while true do end end) end",
            "a million steps",
        ),
        ("local s = 'x' while true do s = s .. s end", "64 MB"),
        (
            "pcall(function() local s = 'x' while true do s = s .. s end end)",
            "64 MB",
        ),
        (
            "return ('a'):rep(500):find(('a*'):rep(20) .. 'b')",
            "100 million tries",
        ),
        ("return (''):rep(2e9)", "a million items"),
        ("io.open('made-by-the-script', 'w')", "uses `io`"),
        ("return dofile('health.lua')", "uses `dofile`"),
        ("return require('os').time()", "uses `os.time`"),
        ("${HEALTH_SCRIPT}", "filled in later"),
        (
            "if obj.status.sync.revision == 'main' then return obj.status.health end",
            "only the cluster knows",
        ),
    ] {
        let repo = late_crd(health_check(script) + open);
        repo.check(&[]).blind_in(&["root"]).clean();
        repo.wavegraph(&["check", "-v"])
            .says(reason)
            .says("is taken to hold the earlier wave");
    }
}

#[test]
fn a_wildcard_covers_applications_unless_they_have_their_own_script() {
    let wildcard = format!("'argoproj.io/*':\n  health.lua: {SOUND}");
    late_crd(settings("resource.customizations", &wildcard))
        .check(&[])
        .clean();
    let both =
        settings("resource.customizations", &wildcard) + &format!("  {KEY}: {HEALTH_ONLY:?}\n");
    assert_eq!(late_crd(both).check(&[]).faults(), ["race crd-order user"]);
}

#[test]
fn overrides_that_argo_cd_cannot_read_stop_every_sync() {
    for (key, value) in [
        (
            "resource.customizations",
            "*.example/*:\n  health.lua: return",
        ),
        (
            "resource.customizations",
            "apps/Deployment:\n  ignoreDifferences:\n    jsonPointers: [/spec]",
        ),
        ("resource.customizations", "return {}"),
        (
            "resource.customizations.healthcheck.apps_Deployment",
            "return {}",
        ),
        (
            "resource.customizations.health.apps_v1_Deployment",
            "return {}",
        ),
        ("resource.customizations.useOpenLibs.apps_Deployment", "yes"),
    ] {
        let repo = platform(&[("root", &[settings(key, value)])]);
        assert_eq!(
            repo.check(&[]).faults(),
            ["blocked render-failure root"],
            "{key}: {value}"
        );
    }
    let sound = settings(
        "resource.customizations.ignoreDifferences.all",
        "jsonPointers: [/spec]",
    );
    platform(&[("root", &[sound])]).check(&[]).clean();
}

/// Whether `manifest` holds its wave for ever, for want of what `late` provides in the next.
fn deadlocks(manifest: String, late: String, settings: String) -> bool {
    let repo = platform(&[("root", &[manifest, in_wave(late, 1), settings])]);
    !repo.check(&[]).find("blocked object-order root").is_empty()
}

#[test]
fn a_script_for_another_kind_is_tried_on_an_object_that_waits() {
    let claim = object(
        "v1",
        "PersistentVolumeClaim",
        "data",
        "spec: {storageClassName: fast}",
    );
    let class = object(
        "storage.k8s.io/v1",
        "StorageClass",
        "fast",
        "provisioner: disks.example",
    );
    let holds = |script| {
        let check = settings(
            "resource.customizations.health.PersistentVolumeClaim",
            script,
        );
        deadlocks(claim.clone(), class.clone(), check)
    };
    assert!(holds(
        "return {status = obj.status.phase == 'Bound' and 'Healthy' or 'Progressing'}"
    ));
    assert!(!holds(
        "return {status = obj.status.phase == 'Lost' and 'Degraded' or 'Healthy'}"
    ));
}

fn ignored_reader() -> String {
    annotated(
        workload("StatefulSet", "web", &reading("tuning")),
        "ignore-healthcheck",
        "true",
    )
}

#[test]
fn an_ignored_object_still_holds_its_own_sync() {
    assert!(deadlocks(
        ignored_reader(),
        config_map("tuning"),
        String::new()
    ));
    let hook = annotated(config_map("tuning"), "hook", "PostSync");
    platform(&[("root", &[ignored_reader(), hook])])
        .check(&[])
        .has("blocked object-order root");
}

#[test]
fn an_ignored_object_does_not_hold_the_parent() {
    for script in [SOUND, HEALTH_ONLY] {
        let repo = user_and_maker(2, 1, health_check(script));
        repo.write("maker/web.yaml", ignored_reader());
        repo.write(
            "user/tuning.yaml",
            with(config_map("tuning"), "namespace: maker"),
        );
        assert_eq!(repo.check(&[]).faults(), ["heals object-order maker"]);
        repo.write("wavegraph.yaml", "{version: 1, versions: {argocd: '2.13'}}");
        assert_eq!(repo.check(&[]).faults(), ["blocked object-order maker"]);
    }
}

#[test]
fn an_ignored_child_holds_its_wave_but_not_its_grandparent() {
    let ignored = annotated(app("maker"), "ignore-healthcheck", "true");
    let repo = platform(&[
        (
            "root",
            &[
                ignored.clone(),
                in_wave(app("user"), 1),
                health_check(SOUND),
            ],
        ),
        ("user", &[kite("red")]),
        ("maker", &[crd()]),
    ]);
    repo.check(&[]).clean();

    repo.write(
        "root/all.yaml",
        app("middle") + &in_wave(app("user"), 1) + &health_check(SOUND),
    );
    repo.write("middle/all.yaml", app("maker"))
        .check(&[])
        .clean();
    assert_eq!(
        repo.write("middle/all.yaml", ignored).check(&[]).faults(),
        ["race crd-order user"]
    );
}

#[test]
fn a_check_that_comes_after_the_waves_does_not_order_them() {
    let early = user_and_maker(-1, -2, health_check(SOUND));
    early.check(&[]).has("race crd-order user");

    let from_a_child = user_and_maker(2, 1, app("tuning"));
    from_a_child.write("tuning/all.yaml", health_check(SOUND));
    from_a_child.check(&[]).has("race crd-order user");
}

#[test]
fn siblings_that_share_a_namespace_hang_a_script_that_insists_on_synced() {
    let shared = || object("v1", "Namespace", "common", "");
    let outcome = |script| {
        let root = [
            app("a"),
            app("b"),
            in_wave(config_map("later"), 1),
            health_check(script),
        ];
        platform(&[("root", &root), ("a", &[shared()]), ("b", &[shared()])]).check(&[])
    };
    outcome(SOUND).has("race shared-object");
    outcome(HEALTH_ONLY).clean();
    outcome("if obj.status.operationState.phase == 'Succeeded' then return obj.status.health end")
        .clean();
    outcome(&format!(
        "local unused = obj.status.operationState\n{SOUND}"
    ))
    .has("race shared-object");
}
