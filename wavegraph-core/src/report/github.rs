//! Workflow commands that GitHub Actions shows as annotations.

use wavegraph_graph::text::escape::one_line;

use super::summary::{Entry, Level, Summary};

pub(crate) fn render(summary: &Summary) -> String {
    let annotations: String = summary
        .entries
        .iter()
        .map(|entry| annotation(summary, entry))
        .collect();
    let warnings = summary.warnings.iter();
    let warnings: String = warnings
        .map(|it| format!("::warning::{}\n", data(&it.to_string())))
        .collect();
    format!(
        "{warnings}{annotations}{}. {}\n",
        summary.headline(),
        summary.coverage()
    )
}

fn annotation(summary: &Summary, entry: &Entry) -> String {
    let finding = entry.finding;
    let command = match entry.level {
        Level::Error => "error",
        Level::Warning => "warning",
        Level::Note => "notice",
    };
    let related = entry
        .related
        .iter()
        .map(|(location, label)| format!("{}: {label}", summary.place(location)));
    let lines: Vec<_> = entry
        .lines()
        .chain(related)
        .map(|line| one_line(&line))
        .collect();
    format!(
        "::{command} file={},line={},col={},title={}[{}]::{}\n",
        data(&summary.file(&entry.local))
            .replace(':', "%3A")
            .replace(',', "%2C"),
        entry.local.line,
        entry.local.column,
        finding.outcome,
        finding.rule,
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
