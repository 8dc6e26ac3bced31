//! Tells Terragrunt and Terramate of the states that a unit or stack reads.

use rustc_hash::FxHashMap;
use wavegraph_graph::events::PhaseIndex;
use wavegraph_source::{Span, path};

use super::lists::Place;
use crate::analysis::Analysis;
use crate::engines::terraform::rules::run_order::{self, Undeclared};
use crate::engines::terraform::split::quoted;
use crate::engines::terraform::terragrunt::FILE_NAME;
use crate::engines::terraform::{Runner, State, Terraform, Unit};
use crate::fix::{FaultIndex, Proposal, Round};

pub(super) fn offer_all(round: &mut Round<'_, '_>) {
    let analysis = round.analysis;
    let mut reported = FxHashMap::<Option<PhaseIndex>, Vec<FaultIndex>>::default();
    for (index, fault) in round.faults() {
        if fault.rule == run_order::RULE.id {
            reported.entry(fault.phase).or_default().push(index);
        }
    }
    if reported.is_empty() {
        return;
    }
    let all = run_order::undeclared(analysis.engine::<Terraform>());
    for of_state in all.chunk_by(|one, next| one.state.number == next.state.number) {
        let faults = reported.get(&of_state[0].state.phase);
        let mut wanted = Vec::new();
        for undeclared in of_state {
            let mut faults = faults.into_iter().flatten();
            let fault = faults.find(|&&it| undeclared.is_reported_by(&analysis.faults[it]));
            wanted.extend(fault.map(|&fault| (fault, undeclared)));
        }
        if !wanted.is_empty() && !round.offer(proposal(analysis, &wanted)) && wanted.len() > 1 {
            for one in wanted.chunks(1) {
                round.offer(proposal(analysis, one));
            }
        }
    }
}

/// `wanted` are of one state.
fn proposal<'a>(analysis: &'a Analysis, wanted: &[(FaultIndex, &Undeclared)]) -> Proposal<'a> {
    let state = wanted[0].1.state;
    let needed = wanted.iter().map(|(_, it)| &it.needed.directory);
    let paths = needed.map(|it| quoted(&path::relative(&state.directory, it)));
    let paths: Vec<String> = paths.collect();
    let (list, setting, place) = match &state.runner {
        Runner::Terragrunt(unit) => ("paths", "dependencies", in_unit(analysis, unit)),
        _ => ("after", "after", in_stack(analysis, state)),
    };
    let summary = format!(
        "add {} to the `{setting}` of {}",
        paths.join(", "),
        state.name()
    );
    let mut proposal = Proposal::default();
    match place {
        Some(place) => proposal.act(summary, place.span(), move |editor| {
            place.add(analysis.sources(), editor, list, &paths)
        }),
        None => {
            let obstacle = "its directory has no file of its own to write that in".to_owned();
            proposal = Proposal::impossible(summary, state.span(), obstacle);
        }
    }
    proposal.faults = wanted.iter().map(|(fault, _)| *fault).collect();
    proposal
}

/// In the unit's own file. Terragrunt adds the paths there to those that it includes.
fn in_unit(analysis: &Analysis, unit: &Unit) -> Option<Place> {
    let (file, body) = unit.bodies().next_back()?;
    if file != path::child(&unit.directory, FILE_NAME) || !analysis.sources().is_file(file) {
        return None;
    }
    Some(match body.blocks_named("dependencies").next() {
        Some(block) => Place::in_block(&block.body, "paths", block.header, block.span),
        None => Place::File(unit.span, "dependencies"),
    })
}

fn in_stack(analysis: &Analysis, state: &State) -> Option<Place> {
    let library = analysis.context.library();
    for entry in analysis.sources().list(&state.directory).iter() {
        let file = path::child(&state.directory, &entry.name);
        if (file.ends_with(".tm.hcl") || file.ends_with(".tm"))
            && let Ok(body) = library.file(&file, Span::NONE)
            && let Some(block) = body.blocks_named("stack").next()
        {
            return Some(Place::in_block(
                &block.body,
                "after",
                block.header,
                block.span,
            ));
        }
    }
    None
}
