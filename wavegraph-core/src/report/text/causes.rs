//! The causes: the first with its source, the next in three lines each, and the harmless not at all.

use indexmap::IndexSet;
use wavegraph_graph::text::counted;
use wavegraph_graph::text::escape::one_line;

use super::TextStyle;
use super::secrets::Secrets;
use super::snippet;
use crate::report::account::{Account, Told};
use crate::report::summary::{Level, Summary};

/// With no more causes than this that fail the check, each is shown with its source.
const FEW: usize = 3;
/// The most causes that are told, unless more fail the check.
const MOST_TOLD: usize = 5;
const MOST_FAILING: usize = 10;
/// The most that are told of those that only cost time.
const MOST_SLOW: usize = 2;

/// The paragraphs that tell the causes.
pub(super) fn paragraphs(account: &Account<'_>, style: TextStyle) -> Vec<String> {
    let Account {
        summary, causes, ..
    } = account;
    let mut secrets = Secrets::default();
    let mut in_full = |told: &Told<'_>| snippet::render(told, summary, &mut secrets, style.colour);
    if style.verbose {
        let with_others = |told| format!("{}\n{}", in_full(told), other_findings(told));
        return causes.iter().map(with_others).collect();
    }
    let grave = causes.iter().take_while(|it| it.is_grave()).count();
    let failing = causes.iter().filter(|it| it.level == Level::Error).count();
    let full = if (1..=FEW).contains(&failing) {
        failing
    } else {
        grave.min(1)
    };
    let told = grave.min(failing.clamp(MOST_TOLD, MOST_FAILING));

    let mut paragraphs: Vec<String> = causes[..full].iter().map(in_full).collect();
    let slow = causes[grave..]
        .iter()
        .filter(|it| it.is_slow())
        .take(MOST_SLOW);
    let brief = |told| in_brief(told, summary, style.colour);
    let mut list: String = causes[full..told].iter().map(brief).collect();
    if grave > told {
        list += &format!(
            "and {}; -v shows them\n",
            counted(grave - told, "more cause")
        );
    }
    // Where much is wrong, what only costs time can wait.
    list.extend(slow.take(FEW.saturating_sub(grave)).map(brief));
    paragraphs.push(list);
    paragraphs
}

fn in_brief(told: &Told<'_>, summary: &Summary<'_>, colour: bool) -> String {
    let finding = told.finding;
    let label = format!("{}[{}]", finding.outcome, finding.rule);
    let label = snippet::paint(finding.outcome, &label, colour);
    let mut lines = vec![format!("{} ({})", told.heading(summary), finding.location)];
    let notes = told.notes(summary);
    lines.extend((!notes.is_empty()).then(|| notes.join("; ")));
    lines.extend((!told.help.is_empty()).then(|| format!("help: {}", told.help)));
    let lines: String = lines
        .iter()
        .map(|it| format!("  {}\n", one_line(it)))
        .collect();
    format!("{label}: {}\n{lines}", one_line(&finding.message))
}

/// A line for each of the cause's other findings. Environments that share a line have it once.
fn other_findings(told: &Told<'_>) -> String {
    let mut lines = IndexSet::new();
    for finding in std::iter::once(&told.finding).chain(&told.others) {
        let line = format!("  also: {} ({})", finding.message, finding.location);
        lines.insert(one_line(&line) + "\n");
    }
    lines.into_iter().skip(1).collect()
}
