//! Workflow commands that GitHub Actions shows as annotations.

use wavegraph_graph::text::escape::one_line;
use wavegraph_source::Location;

use super::account::{Account, Told};
use super::summary::{Level, Summary};
use crate::check::PrerequisiteClass;

pub(crate) fn render(account: &Account<'_>) -> String {
    let summary = &account.summary;
    let mut text = String::new();
    for warning in summary.warnings {
        text += &format!("::warning::{}\n", data(&warning.to_string()));
    }
    text.extend(account.causes.iter().map(|told| cause(summary, told)));
    if summary.since.is_some() {
        text += &new_doubts(account);
    }
    text + &format!("{}. {}\n", summary.headline(), summary.coverage())
}

fn cause(summary: &Summary<'_>, told: &Told<'_>) -> String {
    let finding = told.finding;
    let mut lines = vec![finding.message.clone(), told.heading(summary)];
    lines.extend(told.notes(summary).iter().map(|it| format!("note: {it}")));
    lines.extend((!told.help.is_empty()).then(|| format!("help: {}", told.help)));
    let mut places = told.fault.related_places(told.analysis);
    let is_told = |place: &Location| *place == finding.location;
    if !is_told(&told.annotated_at) && !places.iter().any(|(place, _)| is_told(place)) {
        places.insert(0, (finding.location.clone(), told.fault.label.clone()));
    }
    for (place, label) in places {
        lines.push(format!("{}: {label}", summary.place(&place)));
    }
    let title = format!("{}[{}]", finding.outcome, finding.rule);
    annotation(summary, told.level, &told.annotated_at, &title, &lines)
}

/// The suspect prerequisites and the blind spots that a change brings.
fn new_doubts(account: &Account<'_>) -> String {
    let summary = &account.summary;
    let mut text = String::new();
    let prerequisites = account.prerequisites.iter();
    for needed in prerequisites.filter(|it| it.class == PrerequisiteClass::Suspect) {
        let line = format!("nothing provides {}", account.prerequisite_sentence(needed));
        let title = "new prerequisite[suspect]";
        text += &annotation(summary, Level::Warning, &needed.location, title, &[line]);
    }
    // Environments that share a file have the same blind spot in it.
    let mut notices = indexmap::IndexSet::new();
    for spot in &account.blind_spots {
        let line = format!(
            "{} was not read in full: {}",
            summary.name(&spot.phase),
            spot.reason
        );
        notices.insert(annotation(
            summary,
            Level::Note,
            &spot.location,
            "new blind spot",
            &[line],
        ));
    }
    text.extend(notices);
    text
}

fn annotation(
    summary: &Summary<'_>,
    level: Level,
    place: &Location,
    title: &str,
    lines: &[String],
) -> String {
    let command = match level {
        Level::Error => "error",
        Level::Warning => "warning",
        Level::Note => "notice",
    };
    let file = data(&summary.file(place))
        .replace(':', "%3A")
        .replace(',', "%2C");
    let lines = Vec::from_iter(lines.iter().map(|line| one_line(line)));
    format!(
        "::{command} file={file},line={},col={},title={title}::{}\n",
        place.line,
        place.column,
        data(&lines.join("\n")),
    )
}

/// GitHub decodes these three alone, so other control characters get stand-ins.
fn data(text: &str) -> String {
    one_line(
        &text
            .replace('%', "%25")
            .replace('\r', "%0D")
            .replace('\n', "%0A"),
    )
}
