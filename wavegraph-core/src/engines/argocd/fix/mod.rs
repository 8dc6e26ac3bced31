//! Edits for Argo CD, cheapest first: quote an annotation, change waves, add the health check, skip a
//! dry run, add an Application. Races that no waves can order get unlimited retries, on request.

mod advice;
mod annotations;
mod caution;
mod constraints;
mod crds;
mod extraction;
mod health;
mod hierarchy;
mod layout;
mod leads;
mod new_application;
mod numbering;
mod parent;
mod proposals;
mod relocation;
mod retries;
mod safety;
mod solver;
mod unfixable;
mod values;
mod waves;

pub(super) use hierarchy::Links;
use rustc_hash::FxHashMap;
use wavegraph_graph::{Minimize, PhaseKind};

use crate::check::Fault;
use crate::engines::argocd::ArgoCd;
use crate::fix::{Fixes, Proposal, Round};

pub(super) const FIXES: Fixes = Fixes {
    orders: &[PhaseKind::Application],
    advise: advice::advise,
    propose,
    add_holdups: safety::add_holdups,
    remove_own_edits: safety::remove_own_edits,
    makes_phase_of: super::is_definition,
    is_ready_early: |_, _| false,
};

const HOW_TO_RESUME: &str = "A cluster that has already stalled does not take these changes by itself. Stop each \
    sync that hangs, the root's first, with `argocd app terminate-op NAME`. Then run `argocd app sync NAME` for \
    the root, and for each Application that has spent its retries.";

fn propose(round: &mut Round<'_, '_>) {
    let engine = round.analysis.engine::<ArgoCd>();
    let has_faults = round.faults().any(|(_, fault)| may_concern(engine, fault));
    if engine.applications.is_empty() || !(has_faults || round.options.minimize == Minimize::Waves)
    {
        return;
    }
    let first_own = round.proposals.len();
    let taken_before = round.taken();
    quote_annotations(round);
    waves::propose(round);
    if round.taken() == taken_before {
        retries::propose(round);
    }
    round.tell_how_to_resume(first_own, HOW_TO_RESUME);
}

/// Waves may also meet a need of another engine's phase, if an Application creates that phase.
fn may_concern(engine: &ArgoCd, fault: &Fault) -> bool {
    let application = fault.phase.and_then(|phase| engine.application(phase));
    application.is_some() || !fault.need_ids.is_empty()
}

/// Proposes quotes around annotation values that YAML does not read as strings.
fn quote_annotations(round: &mut Round<'_, '_>) {
    let fault_at: FxHashMap<_, _> = round
        .faults()
        .map(|(index, fault)| ((fault.phase, fault.span), index))
        .collect();
    let analysis = round.analysis;
    for application in &analysis.engine::<ArgoCd>().applications {
        let mut proposal = Proposal::default();
        for (key, value) in &application.unquoted {
            proposal
                .faults
                .extend(fault_at.get(&(Some(application.phase), value.span)));
            proposal.act(
                format!("quote the value of {key}"),
                value.span,
                move |editor| editor.quote(value),
            );
        }
        if !proposal.faults.is_empty() {
            round.offer(proposal);
        }
    }
}
