//! How long a Kustomization that has failed once keeps those waiting that depend on it.
//!
//! Without `retryInterval` it tries again only after `interval`, and without `timeout` one health
//! check may last almost as long (kustomize-controller, `api/v1/kustomization_types.go`).

use rustc_hash::FxHashSet;
use serde_json::json;
use wavegraph_gotemplate::seconds_in;
use wavegraph_graph::PhaseKind;
use wavegraph_graph::verdicts::NeedStatus;

use super::needs_where;
use super::written::{is_its_own, span_of};
use crate::analysis::Analysis;
use crate::edit::Declined;
use crate::engines::flux::{Flux, Unit};
use crate::fix::Proposal;
use crate::fix::holdups::{Holdups, Nature};

pub(super) const RETRY_INTERVAL: &str = "1m";
pub(super) const TIMEOUT: &str = "5m";

const MINUTE: i64 = 60;

/// Whether a duration is longer than so many minutes. One that a variable hides counts as long.
fn exceeds(duration: &str, minutes: i64) -> bool {
    seconds_in(duration).unwrap_or(i64::MAX) > minutes * MINUTE
}

/// A `retryInterval` that someone chose is respected up to five minutes.
pub(super) fn retries_slowly(unit: &Unit) -> bool {
    let spec = unit.kustomization();
    let is_slow = match spec.own_retry_interval() {
        Some(chosen) => exceeds(chosen, 5),
        None => spec.interval().is_some_and(|interval| exceeds(interval, 1)),
    };
    unit.kind == PhaseKind::Kustomization && is_slow
}

/// Whether a failing health check would keep the next commit out for long.
pub(super) fn checks_for_long(unit: &Unit) -> bool {
    let spec = unit.kustomization();
    spec.timeout().is_empty()
        && spec
            .interval()
            .is_some_and(|interval| exceeds(interval, 10))
}

/// A slow Kustomization is a holdup if its first attempt may fail: on a health check, or on a late need.
pub(super) fn add_holdups(analysis: &Analysis, holdups: &mut Holdups) {
    let mut may_be_refused = FxHashSet::default();
    for need in needs_where(analysis, |status| status == NeedStatus::Unordered) {
        // A need that only keeps an applied object from becoming ready does not fail the apply.
        let stops_the_apply = need
            .object
            .is_none_or(|object| analysis.assembly.object(object).exists == need.holds);
        if stops_the_apply {
            may_be_refused.insert(need.phase);
        }
    }
    for unit in analysis.engine::<Flux>().units.iter() {
        let checks_health =
            unit.common().waits() || !unit.kustomization().health_checks().is_empty();
        if retries_slowly(unit) && (checks_health || may_be_refused.contains(&unit.phase)) {
            let ready = analysis.graph().events(unit.phase).ready;
            let clause = "which waits long after a failure; give it a short `retryInterval`";
            holdups.add_to_phase(
                analysis,
                unit.phase,
                Nature::Slow(unit.phase),
                ready,
                clause,
            );
        }
    }
}

pub(super) fn retry_sooner<'a>(proposal: &mut Proposal<'a>, analysis: &Analysis, unit: &'a Unit) {
    let summary = format!(
        "let {} try again {RETRY_INTERVAL} after a failure",
        unit.name()
    );
    set(
        proposal,
        analysis,
        unit,
        summary,
        "retryInterval",
        RETRY_INTERVAL,
    );
}

/// What must go with a new health check, which is a new way for the Kustomization to fail.
pub(super) fn prepare_for_checks<'a>(
    proposal: &mut Proposal<'a>,
    analysis: &Analysis,
    unit: &'a Unit,
) {
    if retries_slowly(unit) {
        retry_sooner(proposal, analysis, unit);
    }
    if checks_for_long(unit) {
        let summary = format!("end each health check of {} after {TIMEOUT}", unit.name());
        set(proposal, analysis, unit, summary, "timeout", TIMEOUT);
    }
}

fn set<'a>(
    proposal: &mut Proposal<'a>,
    analysis: &Analysis,
    unit: &'a Unit,
    summary: String,
    key: &'static str,
    value: &'static str,
) {
    let is_editable = unit.placed.is_some() && is_its_own(analysis, unit, key);
    proposal.act(summary, span_of(unit), move |editor| {
        if !is_editable {
            let reason = format!(
                "{} is a root, or shares its `{key}` with others",
                unit.name()
            );
            return Err(Declined {
                reason,
                span: span_of(unit),
            });
        }
        editor.set(&unit.object.node, &["spec", key], &json!(value))
    });
}
