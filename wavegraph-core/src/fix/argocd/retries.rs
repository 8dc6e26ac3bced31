//! The last resort for a race that no waves can order, as between an ApplicationSet's Applications.

use indexmap::IndexMap;
use serde_json::json;

use crate::engine::argocd::{Application, Origin};
use crate::fix::{Proposal, Round};
use crate::graph::Outcome;

const CAUTION: &str = "No waves could order some races, so their Applications now retry until what they need is \
    there. A sync that keeps failing holds back newer commits until it is stopped, unless retry.refresh is set \
    (Argo CD 3.2 and later).";

pub(super) fn propose(round: &mut Round<'_>) {
    let analysis = round.analysis;
    let engine = &analysis.engines.argocd;
    // Generated Applications share their set's template, and so one edit.
    let mut races: IndexMap<_, (&Application, Vec<usize>)> = IndexMap::new();
    for (index, fault) in round.faults().filter(|(_, fault)| fault.outcome == Outcome::Race) {
        let application = fault.phase.and_then(|phase| engine.application(phase));
        if let Some(application) = application.filter(|application| application.is_automated()) {
            let owner = if let Origin::Generated(set) = application.origin { set } else { application.phase };
            races.entry(owner).or_insert((application, Vec::new())).1.push(index);
        }
    }
    for (owner, (application, faults)) in races {
        let spec = match engine.sets.iter().find(|set| set.phase == owner) {
            Some(set) => set.object.spec().at("template.spec"),
            None => application.object.spec(),
        };
        let whose = if owner == application.phase { "" } else { "the Applications of " };
        let summary = format!("let {whose}{} retry without limit", analysis.name(owner));
        let mut proposal = Proposal::mending(faults);
        proposal.act(summary, spec.field("syncPolicy").span, move |editor| {
            editor.set(spec, &["syncPolicy", "retry", "limit"], &json!(-1))
        });
        proposal.notes.push(CAUTION.to_owned());
        round.offer(proposal);
    }
}
