//! What helm-controller does after an install has failed.
//!
//! It follows `actionForState` in `internal/reconcile/atomic_release.go`. The settings that count are
//! those of the action that failed last: see `GetActiveRetry` in `api/v2/helmrelease_types.go`.

use std::time::Duration;

use wavegraph_graph::events::{EventGraph, Need, NeedId};
use wavegraph_graph::verdicts::{NeedStatus, Verdicts};
use wavegraph_graph::{Attempts, ResourceKind, RetryPolicy, holds_variable};

use crate::engines::flux::installation::Installation;
use crate::engines::flux::model::{HelmRelease, InstallSettings};
use crate::engines::helm_release::{RetryAsUpgrade, skips_later_hook};
use crate::engines::{Assembly, Explanation, retries};

/// It stands in for a pause that a variable hides.
const DEFAULT_INTERVAL: Duration = Duration::from_secs(300);

pub(super) struct Strategy {
    /// For failures after Helm has stored its record; earlier ones are not counted.
    pub(super) on_failure: RetryPolicy,
    pub(super) retry_as_upgrade: Option<RetryAsUpgrade>,
}

impl Strategy {
    pub(super) fn of(spec: HelmRelease<'_>, installation: Installation) -> Strategy {
        let retries_in_place = |strategy: Option<&str>| match strategy {
            Some(name) => name == "RetryOnFailure" || holds_variable(name),
            None => installation.retries_releases,
        };
        let (install, upgrade) = (spec.install(), spec.upgrade());
        if !retries_in_place(install.strategy()) {
            return Strategy {
                on_failure: reinstalls(install),
                retry_as_upgrade: None,
            };
        }
        let on_failure = if retries_in_place(upgrade.strategy()) {
            let interval = upgrade.retry_interval().unwrap_or("5m");
            retries::every("Flux retries the install", interval)
        } else {
            one_upgrade_per_install(spec)
        };
        Strategy {
            on_failure,
            retry_as_upgrade: Some(RetryAsUpgrade {
                interval: retries::duration(install.retry_interval()).unwrap_or(DEFAULT_INTERVAL),
                runs_hooks: !upgrade.disables_hooks(),
                waits: !upgrade.disables_wait(),
            }),
        }
    }
}

/// `RemediateOnFailure`, which uninstalls between attempts.
fn reinstalls(install: InstallSettings<'_>) -> RetryPolicy {
    match install.remediation_retries() {
        ..0 => {
            retries::unlimited("Flux uninstalls and tries again, without limit").starting_afresh()
        }
        0 => retries::limited(1, "Flux makes one attempt, and then the release is stalled"),
        more => {
            let attempts = more.saturating_add(1);
            let clause = format!("Flux makes {attempts} attempts, and then the release is stalled");
            retries::limited(attempts, clause).starting_afresh()
        }
    }
}

/// The failed upgrade is remediated. A rollback finds no release to go back to, so only an uninstall
/// leads to another install, and only while the install has retries left.
fn one_upgrade_per_install(spec: HelmRelease<'_>) -> RetryPolicy {
    let upgrade = spec.upgrade();
    let upgrade_retries = upgrade.remediation_retries();
    let remediates_last = upgrade.remediates_last_failure();
    let uninstalls = if upgrade.remediation_strategy() != "uninstall" {
        Some(0)
    } else if remediates_last.unwrap_or(upgrade_retries > 0) {
        None
    } else {
        limit(upgrade_retries)
    };
    let reinstalls = limit(spec.install().remediation_retries());
    let Some(more_rounds) = uninstalls.into_iter().chain(reinstalls).min() else {
        return retries::unlimited("Flux upgrades, uninstalls and installs again, without limit");
    };
    let attempts = more_rounds.saturating_add(1).saturating_mul(2);
    let clause = format!(
        "Flux makes {attempts} attempts, and then the release is stalled: it retries an install as an \
         upgrade, so `upgrade.strategy.name` must be `RetryOnFailure` too"
    );
    retries::limited(attempts, clause)
}

/// Negative retries have no limit.
fn limit(retries: i64) -> Option<i64> {
    (retries >= 0).then_some(retries)
}

/// Corrects the policies that depend on who provides a need, which is known once all is linked.
pub(in crate::engines::flux) fn settle_retries(assembly: &mut Assembly) {
    bound_own_webhooks(&mut assembly.graph);
    hold_steps_that_skip_hooks(assembly);
}

/// Remediation cannot cure a chart that races its own webhook, since it uninstalls the backend too.
fn bound_own_webhooks(graph: &mut EventGraph) {
    for id in graph.need_ids() {
        let need = graph.need(id);
        let remediates_for_ever =
            need.attempts() == Attempts::Unlimited && need.retry_policy.starts_afresh();
        if remediates_for_ever
            && graph.resource(need.resource).kind() == ResourceKind::Webhook
            && graph.providers(need.resource) == [need.phase]
        {
            // No attempt gains from the one before, so they count as one.
            let clause = "each attempt starts with an uninstall, so only `strategy.name: RetryOnFailure` \
                          under both `install` and `upgrade` helps";
            graph.set_retry_policy(id, retries::limited(1, clause).starting_afresh());
        }
    }
}

/// A step whose retry skips a hook still waits for what it needs, and can be blocked like any other.
/// Only where the provider is merely late does the need get a twin, which stands for the lost hook.
fn hold_steps_that_skip_hooks(assembly: &mut Assembly) {
    let graph = &mut assembly.graph;
    let mut twins: Vec<(NeedId, Need)> = Vec::new();
    for id in graph.need_ids() {
        let need = graph.need(id);
        if skips_later_hook(&need.retry_policy) {
            twins.push((id, need.clone()));
            let policy = retries::unlimited("Flux retries the install until it works")
                .every(need.retry_policy.interval());
            graph.set_retry_policy(id, policy);
        }
    }
    if twins.is_empty() {
        return;
    }
    let verdicts = Verdicts::of(graph);
    for (id, twin) in twins {
        if verdicts.status(id) == NeedStatus::Unordered {
            let reason = "Flux retries until it is there, and the hook that this skips is reported";
            graph.excuse(id, reason, twin.span);
            let name = &graph.phase(twin.phase).name;
            let resource = graph.resource(twin.resource);
            let explanation = Explanation {
                message: format!("{name} skips an install hook if {resource} comes late"),
                help: format!("make {name} wait for {resource}, or run the hook on upgrades too"),
            };
            assembly
                .explanations
                .insert(graph.insert_need(twin), explanation);
        }
    }
}
