//! Terraform's share of `object-order`: resources outside any cluster.

use wavegraph_graph::Outcome;
use wavegraph_graph::events::PhaseIndex;
use wavegraph_hcl::Kind;

use crate::analysis::Analysis;
use crate::check::rules::object_order;
use crate::check::{Fault, Rule};
use crate::engines::terraform::state::Race;
use crate::engines::terraform::{State, Terraform};

pub(crate) const RULE: Rule = Rule {
    find,
    ..object_order::RULE
};

fn find(analysis: &Analysis) -> Vec<Fault> {
    let mut faults = Vec::new();
    for (phase, state) in analysis.engine::<Terraform>().loaded() {
        let of_state = state
            .races()
            .open
            .iter()
            .map(|race| (race.user, fault(analysis, phase, state, race)));
        faults.extend(super::one_for_each_line(state, of_state));
    }
    faults
}

fn fault(analysis: &Analysis, phase: PhaseIndex, state: &State, race: &Race) -> Fault {
    let outline = &state.outline;
    let (user, maker) = (outline.address(race.user), outline.address(race.maker));
    let verb = match outline.declaration(race.user).kind {
        Kind::Data => "looks up",
        _ => "names",
    };
    let (outcome, order, note, help) = if race.is_loop {
        (
            Outcome::Blocked,
            "which in turn waits for it",
            "Terraform makes one attempt, and always before the other exists",
            format!("take away what makes {maker} wait, and refer to it instead"),
        )
    } else {
        (
            Outcome::Race,
            "and does not wait for it",
            "Terraform makes one attempt, and no reference or depends_on orders the two",
            format!("take the name from {maker}, or add a depends_on"),
        )
    };
    let message = format!(
        "{} applies {user}, which {verb} {maker}, {order}",
        analysis.name(phase)
    );
    let fault = Fault::new(outcome, phase, message, race.span)
        .need(&maker)
        .label(format!("{} must exist by then", race.name))
        .related(outline.declaration(race.maker).header, "is created here")
        .note(note)
        .help(help);
    Fault {
        providers: vec![phase],
        ..fault
    }
}
