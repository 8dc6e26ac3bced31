//! Plans for people.

mod doubts;
mod fix;
mod remedy;
mod steps;

pub(crate) use doubts::Doubts;
pub(crate) use remedy::Remedy;
use wavegraph_graph::text::{Names, counted, plain, wrapped};
use wavegraph_graph::{Plan, RemedyKind, Wait};

/// How many lines a list has at most, unless the plan rests on it.
const LISTED: usize = 8;

/// Nothing without lines.
fn section(title: &str, lines: Vec<String>) -> Option<String> {
    (!lines.is_empty()).then(|| format!("{title}:\n  {}", lines.join("\n  ")))
}

/// The first lines, and the command that shows the rest.
fn shortened(mut lines: Vec<String>, command: &str) -> Vec<String> {
    if lines.len() > LISTED {
        let more = lines.len() - LISTED;
        lines.truncate(LISTED);
        lines.push(format!("and {more} more; see `{command}`"));
    }
    lines
}

fn remedy_sentence(names: &Names, remedy: &wavegraph_graph::Remedy) -> String {
    let (phase, new_phase) = (names.get(&remedy.phase), names.get(&remedy.new_phase));
    match remedy.kind {
        RemedyKind::SplitCrds => format!("{new_phase} installs the CRDs of {phase} earlier"),
        RemedyKind::MoveResources => {
            format!("{new_phase} applies custom resources of {phase} later")
        }
        _ => format!("{new_phase} takes over a part of {phase}"),
    }
}

/// The plan, with `states` as a section on the Terraform states that should be split, and `mending` as one on
/// how to end the deadlocks behind its cycles.
pub(crate) fn plan_text(
    plan: &Plan,
    doubts: &Doubts,
    states: Vec<String>,
    mending: Vec<String>,
) -> String {
    let names = Names::of(&plan.phases);
    let digits = plan.waves.len().to_string().len();
    let wave = |(index, ids): (usize, &Vec<String>)| {
        wrapped(
            &format!("Wave {:>digits$}  ", index + 1),
            ids.iter().map(|id| names.get(id)),
        )
    };
    let mut sections = vec![
        plan.waves
            .iter()
            .enumerate()
            .map(wave)
            .collect::<Vec<_>>()
            .join("\n"),
    ];
    let mut add = |title: &str, lines| sections.extend(section(title, lines));
    let sentences = |waits: &[Wait]| waits.iter().map(|wait| names.sentence(wait)).collect();
    add(
        "For what was read, no plan has fewer waves, because of this chain",
        sentences(&plan.proof),
    );
    let caveat = if plan.remedies_are_fewest {
        ""
    } else {
        " (the search was cut short, so fewer may do)"
    };
    add(
        &format!("To break cycles, the plan adds phases{caveat}"),
        plan.remedies
            .iter()
            .map(|remedy| remedy_sentence(&names, remedy))
            .collect(),
    );
    for cycle in &plan.cycles {
        add(
            "The plan cannot break this cycle, so the waves above cannot be followed",
            sentences(cycle),
        );
    }
    add("To end the deadlock in the repository", mending);
    add(
        "States that should be split; see `wavegraph split`",
        shortened(
            states.iter().map(|line| plain(line)).collect(),
            "wavegraph check",
        ),
    );
    add(
        "Declared order that the rest already implies",
        shortened(sentences(&plan.redundant), "wavegraph plan --format json"),
    );
    sections.extend(doubts.sections(plan, &names));
    let unread = match plan.blind_spots.len() {
        0 => String::new(),
        count => format!("; {} may hide further needs", counted(count, "blind spot")),
    };
    sections.push(format!(
        "{} in {}{unread}.\n",
        counted(plan.phases.len(), "phase"),
        counted(plan.waves.len(), "wave")
    ));
    sections.join("\n\n")
}
