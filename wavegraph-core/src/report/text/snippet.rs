//! One cause in full, with the lines of source behind it.

use annotate_snippets::renderer::{AnsiColor, Style};
use annotate_snippets::{AnnotationKind, Element, Level, Origin, Renderer, Snippet};
use wavegraph_graph::Outcome;
use wavegraph_graph::text::escape::one_line;
use wavegraph_graph::verdicts::Hop;
use wavegraph_source::Span;

use super::secrets::Secrets;
use crate::analysis::Analysis;
use crate::check::{CycleHop, Readiness};
use crate::report::account::Told;
use crate::report::summary::Summary;

/// The most hops shown of one loop.
const MOST_HOPS: usize = 12;
/// The longest line that is shown.
const LONGEST_LINE: usize = 10_000;

fn colour_of(outcome: Outcome) -> Style {
    let colour = match outcome {
        Outcome::Blocked => AnsiColor::BrightRed,
        Outcome::Race | Outcome::Silent | Outcome::Fragile => AnsiColor::Yellow,
        _ => AnsiColor::BrightCyan,
    };
    colour.on_default().bold()
}

pub(super) fn paint(outcome: Outcome, text: &str, colour: bool) -> String {
    let style = if colour {
        colour_of(outcome)
    } else {
        Style::new()
    };
    format!("{style}{text}{style:#}")
}

pub(super) fn paint_verdict(verdict: Readiness, text: &str, colour: bool) -> String {
    let style = match verdict {
        _ if !colour => Style::new(),
        Readiness::Blocked => colour_of(Outcome::Blocked),
        Readiness::AtRisk => colour_of(Outcome::Race),
        Readiness::Likely => Style::new().bold(),
        Readiness::ComesUp => AnsiColor::Green.on_default().bold(),
    };
    format!("{style}{text}{style:#}")
}

pub(super) fn render(
    told: &Told<'_>,
    summary: &Summary<'_>,
    secrets: &mut Secrets,
    colour: bool,
) -> String {
    let (analysis, fault, finding) = (told.analysis, told.fault, told.finding);
    let mut group = annotate_snippets::Group::with_title(
        Level::ERROR
            .with_name(fault.outcome.as_str())
            .primary_title(one_line(&fault.message))
            .id(fault.rule),
    );
    let primary = analysis.shown_span(fault.span, fault.phase);
    group = group.elements(source_line(
        analysis,
        secrets,
        primary,
        AnnotationKind::Primary,
        &fault.label,
    ));
    for (span, label) in fault.related.iter().filter(|(span, _)| *span != primary) {
        group = group.elements(source_line(
            analysis,
            secrets,
            *span,
            AnnotationKind::Context,
            label,
        ));
    }
    let hop = |(hop, located): (&Hop, &CycleHop)| {
        one_line(&format!(
            "{} {} ({})",
            analysis.spoken_name(hop.from),
            hop.reason,
            located.location
        ))
    };
    let mut hops: Vec<_> = fault
        .cycle
        .iter()
        .zip(&finding.cycle)
        .take(MOST_HOPS)
        .map(hop)
        .collect();
    hops.extend(
        (fault.cycle.len() > MOST_HOPS)
            .then(|| format!("and {} more", fault.cycle.len() - MOST_HOPS)),
    );
    group = group.elements(
        (!hops.is_empty()).then(|| Level::NOTE.with_name("loop").message(hops.join("\n"))),
    );
    let heading = one_line(&told.heading(summary));
    group = group.element(Level::NOTE.no_name().message(heading));
    let notes = told.notes(summary);
    group = group.elements(notes.iter().map(|note| Level::NOTE.message(one_line(note))));
    group =
        group.elements((!told.help.is_empty()).then(|| Level::HELP.message(one_line(&told.help))));
    let renderer = if colour {
        Renderer::styled().error(colour_of(fault.outcome))
    } else {
        Renderer::plain()
    };
    renderer.render(&[group])
}

/// The first line of `span` with its label, or only its place if the line is vast or may hold a secret.
fn source_line(
    analysis: &Analysis,
    secrets: &mut Secrets,
    span: Span,
    kind: AnnotationKind,
    label: &str,
) -> Option<Element<'static>> {
    let (file, location) = (
        analysis.sources().file_of(span)?,
        analysis.sources().locate(span)?,
    );
    let at = file.text.floor_char_boundary(span.start as usize);
    let start = file.text[..at]
        .rfind('\n')
        .map_or(0, |previous| previous + 1);
    let end = file.text[at..]
        .find(['\r', '\n'])
        .map_or(file.text.len(), |next| at + next);
    let path = one_line(&location.file);
    if end - start > LONGEST_LINE || secrets.may_be_in(&file, start..end) {
        return Some(
            Origin::path(path)
                .line(location.line as usize)
                .char_column(location.column as usize)
                .into(),
        );
    }
    let marked_end = file
        .text
        .floor_char_boundary((span.end as usize).clamp(at, end));
    let [before, inside, after] =
        [start..at, at..marked_end, marked_end..end].map(|part| visible(&file.text[part]));
    let marked = before.len()..before.len() + inside.len();
    let annotation = kind
        .span(marked)
        .label(Some(one_line(label)).filter(|label| !label.is_empty()));
    Some(
        Snippet::source([before, inside, after].concat())
            .line_start(location.line as usize)
            .path(path)
            .annotation(annotation)
            .into(),
    )
}

/// Source text that a terminal takes for text. Tabs stay, since the renderer widens them.
fn visible(text: &str) -> String {
    Vec::from_iter(text.split('\t').map(one_line)).join("\t")
}
