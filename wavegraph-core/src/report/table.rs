//! Findings as an HTML table, for notebooks. It has no style sheet, so that it takes the notebook's.

use wavegraph_graph::text::escape::{markup, with_code};

use super::summary::{Entry, Summary};

const MOST_ROWS: usize = 200;
const LEFT: &str = r#"style="text-align: left; vertical-align: top""#;

pub(crate) fn render(summary: &Summary) -> String {
    let heading = format!(
        "<p><strong>{}.</strong> {}</p>\n",
        summary.headline(),
        summary.coverage()
    );
    if summary.entries.is_empty() {
        return heading;
    }
    let titles = row(
        "th",
        ["Outcome", "Rule", "Phase", "Finding", "Where"].map(String::from),
    );
    let rows: String = summary
        .entries
        .iter()
        .take(MOST_ROWS)
        .map(|entry| finding(summary, entry))
        .collect();
    let rest = match summary.entries.len().saturating_sub(MOST_ROWS) {
        0 => String::new(),
        count => format!("<p>… and {count} more.</p>\n"),
    };
    format!("{heading}<table>\n<thead>{titles}</thead>\n<tbody>\n{rows}</tbody>\n</table>\n{rest}")
}

fn finding(summary: &Summary, entry: &Entry) -> String {
    let finding = entry.finding;
    let cells = [
        format!("<strong>{}</strong>", finding.outcome),
        format!("<code>{}</code>", finding.rule),
        markup(finding.phase.as_ref().map_or("", |id| summary.name(id))),
        format!(
            "{}<br><small>{}</small>",
            markup(&finding.message),
            with_code(&finding.help, markup)
        ),
        format!("<code>{}</code>", markup(&finding.location.to_string())),
    ];
    row("td", cells)
}

fn row(tag: &str, cells: [String; 5]) -> String {
    format!(
        "<tr>{}</tr>\n",
        cells
            .map(|cell| format!("<{tag} {LEFT}>{cell}</{tag}>"))
            .concat()
    )
}
