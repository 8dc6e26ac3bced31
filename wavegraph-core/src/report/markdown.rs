//! A summary for a pull request.

use wavegraph_graph::BlindSpot;
use wavegraph_graph::text::escape::{markdown, with_code};
use wavegraph_graph::text::listed;

use super::account::{Account, Told};
use super::summary::{Level, Summary};
use super::verdict::Verdict;
use crate::check::since::{Shift, Shifted};
use crate::check::{Environment, Prerequisite, PrerequisiteClass, Skipped, Warning};

/// The most bytes in one list. All nine together then fit the 65,536 characters of a GitHub comment.
const LIST_SIZE: usize = 7_000;

/// The most roots of one environment that are named.
const MOST_ROOTS: usize = 5;

pub(crate) fn render(account: &Account<'_>) -> String {
    let summary = &account.summary;
    let fails = account.causes.iter().any(|it| it.level == Level::Error);
    let since = summary
        .since
        .map(|revision| format!("Compared with {}. ", markdown(revision)));
    let (grave, mild): (Vec<_>, Vec<_>) = account.causes.iter().partition(|it| it.is_grave());
    let causes =
        |causes: Vec<&Told<'_>>| Vec::from_iter(causes.iter().map(|it| cause(summary, it)));
    let warning = |it: &Warning| format!("> **Warning:** {}\n", markdown(&it.to_string()));
    let warnings: Vec<String> = summary.warnings.iter().map(warning).collect();
    let next = account.next.as_ref();
    let mut blocks = vec![
        format!(
            "### wavegraph: {}\n",
            if fails { "failed" } else { "passed" }
        ),
        list(account.verdicts.iter().map(verdict).collect()),
        format!(
            "**{}.** {}{}\n",
            summary.headline(),
            since.unwrap_or_default(),
            summary.coverage()
        ),
        warnings.join("\n"),
        list(causes(grave)),
        next.map_or(String::new(), |it| {
            format!("**Next:** {}\n", with_code(it, markdown))
        }),
        order_change(account),
    ];
    blocks.extend(doubts(account));
    blocks.extend([
        folded("Milder causes", causes(mild)),
        folded(
            "Environments, and the roots that were read",
            summary.environments.iter().map(environment).collect(),
        ),
        folded(
            "Roots that were skipped",
            summary.skipped.iter().map(skipped).collect(),
        ),
    ]);
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n")
}

fn verdict(verdict: &Verdict<'_>) -> String {
    let names = Vec::from_iter(verdict.first_names().iter().map(|it| markdown(it)));
    let (standing, comparison) = (&verdict.standing, verdict.comparison());
    format!("- **{}** {standing}{comparison}\n", names.join(", "))
}

fn cause(summary: &Summary<'_>, told: &Told<'_>) -> String {
    let finding = told.finding;
    let place = |location| format!("<code>{}</code>", markdown(&summary.place(location)));
    let mut item = format!(
        "- **{}** `{}`: {}\n",
        finding.outcome,
        finding.rule,
        markdown(&finding.message)
    );
    item += &format!(
        "  - At {}; {}\n",
        place(&finding.location),
        markdown(&told.heading(summary))
    );
    if summary.since.is_some() && told.annotated_at != finding.location {
        item += &format!("  - Changed at {}\n", place(&told.annotated_at));
    }
    let related = told.fault.related_places(told.analysis);
    for (location, label) in &related {
        item += &format!("  - See {}: {}\n", place(location), markdown(label));
    }
    for note in told.notes(summary) {
        item += &format!("  - Note: {}\n", with_code(&note, markdown));
    }
    if !told.help.is_empty() {
        item += &format!("  - Help: {}\n", with_code(&told.help, markdown));
    }
    item
}

fn order_change(account: &Account<'_>) -> String {
    if account.summary.since.is_none() {
        return String::new();
    }
    if account.order.0.is_empty() {
        return "The order in which phases start has not changed.\n".into();
    }
    let row = |(shift, shifted): (&Shift, &Shifted)| {
        let mut phases = listed(&shifted.names);
        if account.summary.environments.len() > 1 {
            phases += &format!(" (in {})", listed(&shifted.environments));
        }
        let before = shift.before.as_deref().unwrap_or("absent");
        let now = shift.now.as_deref().unwrap_or("removed");
        format!("| {} |\n", [&phases, before, now].map(markdown).join(" | "))
    };
    format!(
        "#### How the order changed\n\nPhases of one round start together, once what they wait for is ready.\n\n\
         | Phases | Before | Now |\n|---|---|---|\n{}",
        list(account.order.0.iter().map(row).collect())
    )
}

/// The prerequisites and blind spots. Those that a change brings are in the open, unless all is as meant.
fn doubts(account: &Account<'_>) -> Vec<String> {
    let summary = &account.summary;
    let spots = account.blind_spots.iter().map(|it| blind_spot(summary, it));
    let mut prerequisites = account.prerequisites.clone();
    prerequisites.sort_by_key(|it| it.class);
    let has_suspect = prerequisites
        .first()
        .is_some_and(|it| it.class == PrerequisiteClass::Suspect);
    let prerequisites = prerequisites.iter().map(|it| prerequisite(summary, it));
    let (spots, prerequisites) = (spots.collect(), prerequisites.collect());
    match summary.since {
        None => vec![
            folded("Blind spots, which were not judged", spots),
            folded("Prerequisites, which nothing here provides", prerequisites),
        ],
        Some(_) => {
            let section = if has_suspect { titled } else { folded };
            vec![
                titled("New blind spots, which were not judged", spots),
                section(
                    "New prerequisites, which nothing here provides",
                    prerequisites,
                ),
            ]
        }
    }
}

fn environment(environment: &Environment) -> String {
    let roots: Vec<String> = environment.roots.iter().map(|it| markdown(it)).collect();
    format!(
        "- {}: {}\n",
        markdown(&environment.name),
        first_roots(&roots)
    )
}

fn first_roots(roots: &[String]) -> String {
    match roots.len().checked_sub(MOST_ROOTS) {
        _ if roots.is_empty() => "the config".into(),
        Some(more @ 1..) => format!("{} and {more} more", roots[..MOST_ROOTS].join(", ")),
        _ => roots.join(", "),
    }
}

fn skipped(root: &Skipped) -> String {
    format!("- {}: {}\n", markdown(&root.path), markdown(&root.reason))
}

fn blind_spot(summary: &Summary<'_>, spot: &BlindSpot) -> String {
    format!(
        "- <code>{}</code>: {}\n",
        markdown(summary.name(&spot.phase)),
        with_code(&spot.reason, markdown)
    )
}

fn prerequisite(summary: &Summary<'_>, needed: &Prerequisite) -> String {
    let hint = needed
        .hint
        .as_ref()
        .map(|hint| format!("; {}", with_code(hint, markdown)));
    let (need, place) = (
        markdown(&needed.need),
        markdown(&summary.place(&needed.location)),
    );
    format!(
        "- <code>{need}</code> ({}), at <code>{place}</code>{}\n",
        needed.class,
        hint.unwrap_or_default()
    )
}

/// As many of the items or rows as fit, and a count of the rest.
fn list(items: Vec<String>) -> String {
    let mut text = String::new();
    for (index, item) in items.iter().enumerate() {
        if text.len() + item.len() > LIST_SIZE {
            let rest = items.len() - index;
            return format!("{text}- … and {rest} more; they do not fit a comment\n");
        }
        text += item;
    }
    text
}

fn titled(title: &str, items: Vec<String>) -> String {
    match items.len() {
        0 => String::new(),
        _ => format!("#### {title}\n\n{}", list(items)),
    }
}

fn folded(title: &str, items: Vec<String>) -> String {
    match items.len() {
        0 => String::new(),
        count => format!(
            "<details><summary>{title} ({count})</summary>\n\n{}\n</details>\n",
            list(items)
        ),
    }
}
