//! The last resort for a race that no waves can order, as between an ApplicationSet's Applications.
//! It has a price on a running cluster, so it is written only on request.

use indexmap::IndexMap;
use serde_json::json;
use wavegraph_graph::Outcome;
use wavegraph_graph::events::PhaseIndex;

use crate::config::Release;
use crate::engines::argocd::model::ApplicationSetSpec;
use crate::engines::argocd::{Application, ArgoCd, Origin};
use crate::fix::requests::Request;
use crate::fix::{FaultIndex, Proposal, Round};

/// The first release whose Applications have `retry.refresh`.
const REFRESH_SINCE: Release = Release(3, 2);

const COST_WITH_REFRESH: &str = "A sync that keeps failing then never ends. With `retry.refresh` (Argo CD 3.2 and \
    later) each retry takes the newest commit, but not a change to the Application itself, such as its inline \
    values: for that, stop the sync with `argocd app terminate-op`.";

const COST_WITHOUT_REFRESH: &str = "A sync that keeps failing then never ends, and keeps out the commit that mends \
    it until you stop it with `argocd app terminate-op`. This Argo CD is older than 3.2, and has no \
    `retry.refresh` to prevent that.";

/// The races that one edit would end.
struct Races<'a> {
    /// The first of the Applications that may lose one.
    application: &'a Application,
    faults: Vec<FaultIndex>,
}

pub(super) fn propose(round: &mut Round<'_, '_>) {
    let analysis = round.analysis;
    let engine = analysis.engine::<ArgoCd>();
    for (
        owner,
        Races {
            application,
            faults,
        },
    ) in races(round)
    {
        let refreshes = engine
            .settings
            .of(application.phase)
            .release
            .is_none_or(|release| release >= REFRESH_SINCE);
        let cost = if refreshes {
            COST_WITH_REFRESH
        } else {
            COST_WITHOUT_REFRESH
        };
        if !round.options.unlimited_retries {
            round.notes.push(format!(
                "No order that is safe to write ends some of the races. `--unlimited-retries` lets their \
                 Applications retry until what they need is there. {cost}"
            ));
            continue;
        }
        let spec = match engine.sets.iter().find(|set| set.phase == owner) {
            Some(set) => ApplicationSetSpec::of_object(&set.object).template().spec(),
            None => application.spec(),
        };
        let whose = if owner == application.phase {
            ""
        } else {
            "the Applications of "
        };
        let summary = format!("let {whose}{} retry without limit", analysis.name(owner));
        let mut proposal = Proposal::fixing(faults);
        proposal.is_independent = true;
        proposal.act(summary, spec.sync_policy().node.span, move |editor| {
            editor.set(spec.node, &["syncPolicy", "retry", "limit"], &json!(-1))?;
            if refreshes {
                editor.set(spec.node, &["syncPolicy", "retry", "refresh"], &json!(true))?;
            }
            Ok(())
        });
        proposal
            .notes
            .push(format!("Some Applications now retry without limit. {cost}"));
        proposal.honours.push(Request::UnlimitedRetries);
        if !round.offer(proposal) {
            round
                .refusals
                .push((Request::UnlimitedRetries, round.last_obstacle.clone()));
        }
    }
}

/// The races that retrying would end, by the phase whose file sets the retries. Generated
/// Applications share their set's template, and so one edit.
fn races<'a>(round: &Round<'a, '_>) -> IndexMap<PhaseIndex, Races<'a>> {
    let engine = round.analysis.engine::<ArgoCd>();
    let mut races = IndexMap::new();
    for (index, fault) in round.faults() {
        let application = fault.phase.and_then(|phase| engine.application(phase));
        let is_late_need = fault.outcome == Outcome::Race && !fault.need_ids.is_empty();
        if let Some(application) =
            application.filter(|application| is_late_need && application.is_automated())
        {
            let owner = if let Origin::Generated(set) = application.origin {
                set
            } else {
                application.phase
            };
            races
                .entry(owner)
                .or_insert(Races {
                    application,
                    faults: Vec::new(),
                })
                .faults
                .push(index);
        }
    }
    races
}
